import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { secretsFromEnvironment } from "../../config/secret-ref";
import { openLandscape } from "../../planner/open-landscape";
import { planLandscape } from "../../planner/plan-landscape";
import { eventually } from "../../sandbox/eventually";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startSeed } from "../../sandbox/seed/seed";
import { addMachine, furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { startRelay } from "../snapshot/faulty-relay";
import { writeFiles } from "../support/scratch";
import { realCrds } from "../support/shared";
import { cloudProfile, owned, shoot, TestLandscape } from "./fixtures";
import { seedView } from "./seed-view";

const up = ["up", "--yes", "--skip-preview"];

// From 1.146 on there is no pool-hashes secret, whose own precondition would catch a race.
describe("an owned shoot of Gardener 1.146 under interrupts, flags and other stacks", function () {
  this.timeout(240_000);
  const [landscape, second] = [new TestLandscape(), new TestLandscape()];
  const started = [];
  let [seed, relay, stack, view, writes] = [];
  let fault;

  const uids = async () => [...(await view.configs()), await view.resource()].map(({ metadata }) => metadata.uid);
  async function newStack({ file }, name) {
    started.push(await Workspace.create({ landscape: file, stack: name }));
    return started.at(-1);
  }

  /** Holds the first request that matches, and gives the function that lets it go. */
  function hold(pattern) {
    return new Promise((held) => {
      fault = (request) => {
        if (!pattern.test(request)) return undefined;
        fault = undefined;
        return (_response, pass) => held(pass);
      };
    });
  }

  async function approve(file, name) {
    const context = openLandscape(file.file, secretsFromEnvironment({}), new Date()).value;
    const { forecast, sections } = await planLandscape({ ...context, stack: `shootwright/${name}` });
    await context.clusters.close();
    const asked = [...forecast.pools.filter(({ verdict }) => verdict === "roll"), ...sections.seeds.consents];
    file.write({ rolls: { approved: asked.map(({ id }) => id) } });
  }

  before(async () => {
    [seed, stack] = await Promise.all([startSeed({ crds: realCrds() }), newStack(landscape, "dev")]);
    await furnishShoot(seed.client, { shoot: shoot(), cloudProfile });
    [view, relay] = [seedView(seed), await startRelay(seed.kubeconfig)];
    relay.fault = (url, _isLaterPage, method) => {
      if (method !== "GET") writes.push(`${method} ${url}`);
      return fault?.(`${method} ${url}`);
    };
    const seeds = [{ cluster: "eu", shoots: [owned(["shop"], { errorGraceSeconds: 0.5 })] }];
    for (const each of [landscape, second]) {
      writeFiles(each.folder, { kubeconfig: relay.kubeconfig });
      each.write({ gardenerVersion: "1.146.0", clusters: { eu: { kubeconfig: "kubeconfig" } }, seeds }, shoot());
    }
  });
  beforeEach(() => {
    [writes, fault] = [[], undefined];
  });
  after(() => Promise.all([relay?.stop(), seed?.stop(), ...started.map((each) => each.remove())]));

  it("makes no write after SIGINT, in a step that never waits", async () => {
    const held = hold(/^POST \S+\/secrets/);
    const running = stack.spawn(up);
    const release = await held;
    const before = [...writes];
    const ended = running.kill("SIGINT");
    await eventually("the plugin's notice", () => running.output().includes("no further write begins")).catch(() =>
      assert.fail(running.output()),
    );
    await release();
    const { status, output } = await ended;
    assert.notEqual(status, 0);
    assert.match(output, /cancelled before POST \S+\/secrets/);
    assert.deepEqual(writes, before);
    await stack.up();
    assert.ok(await view.resource());
  });

  it("previews an unchanged shoot without a request that names it", async () => {
    const requests = [];
    fault = (request) => void requests.push(request);
    await stack.must("preview", "--expect-no-changes");
    assert.ok(requests.some((request) => request.includes("/managedresources?")));
    assert.deepEqual(
      requests.filter((request) => request.includes("shop") || request.includes("osc-result")),
      [],
    );
  });

  it("deletes nothing under --replace, also when another process of the plugin is asked to", async () => {
    const before = await uids();
    const steps = ["**:nodes:OperatingSystemConfig::**", "**:nodes:Delivery::**"];
    for (const patterns of [steps, [...steps, "**pulumi:providers:shootwright**"]]) {
      const { output } = await stack.up(...patterns.flatMap((pattern) => ["--replace", pattern]));
      assert.match(output, /OperatingSystemConfig .* deleted original/);
      assert.match(output, /Delivery .* deleted original/);
      assert.deepEqual(await uids(), before);
    }
  });

  it("keeps the old configs and a sound state when a roll fails under --continue-on-error", async () => {
    const before = await uids();
    landscape.write({}, shoot("shop", { type: "m5.xlarge" }));
    // A run that the gate refuses declares nothing, which must not read as a wish to delete everything.
    const refused = await stack.tryUp("--continue-on-error");
    assert.match(refused.output, /Nothing was written/);
    assert.deepEqual(writes, []);
    await approve(landscape, "dev");
    seed.extension.failWith("no such flavour");
    const { status, output } = await stack.tryUp("--continue-on-error");
    seed.extension.recover();
    assert.notEqual(status, 0);
    assert.match(output, /no such flavour/);
    assert.doesNotMatch(output, /integrity/);
    const after = await uids();
    assert.deepEqual(
      before.filter((uid) => !after.includes(uid)),
      [],
    );
    await stack.up();
    assert.equal((await view.names()).length, 2);
  });

  it("refuses a plan that was made before another stack's roll, even under the same name", async () => {
    const twin = await newStack(second.write({}, shoot("shop", { type: "m5.xlarge" })), "dev");
    // The plan lists Clusters, and only a step gets one.
    const held = hold(/^GET \S+\/clusters\/shoot--/);
    const running = twin.spawn([...up, "--parallel", "1"]);
    const release = await held;
    await approve(landscape.write({}, shoot()), "dev");
    await stack.up();
    writes = [];
    await release();
    const { status, output } = await running.done;
    assert.notEqual(status, 0);
    assert.match(output, /changed after the keys were computed/);
    assert.deepEqual(writes, []);
  });

  it("deletes nothing when a proxy answers for the Machines with a plain 404", async () => {
    const key = (await view.names())[0].replace(/-init$/, "");
    const machine = await addMachine(seed.client, { namespace: view.namespace, pool: "cpu", key });
    fault = (request) =>
      request.includes("machine.sapcloud.io") && ((response) => response.writeHead(404).end("404 page not found\n"));
    const { status, output } = await stack.run("destroy", "--yes", "--skip-preview");
    assert.notEqual(status, 0);
    assert.match(output, /machines failed with status 404/);
    assert.deepEqual(writes, []);
    await seed.client.delete(kinds.machine, view.ref(machine));
  });

  it("goes to another stack only with an approval, after which the first one's destroy leaves it alone", async () => {
    const other = await newStack(second.write({}, shoot()), "other");
    const before = await uids();
    const refused = await other.tryUp();
    assert.match(refused.output, /take-over:garden-dev\/shop@/);
    assert.deepEqual(writes, []);
    second.approve(refused.output);
    await other.up();
    const named = (await view.configs()).map(({ metadata }) => metadata.annotations["shootwright/stack"]);
    assert.deepEqual(named, ["shootwright/other", "shootwright/other"]);
    writes = [];
    await stack.destroy();
    assert.deepEqual([writes, await uids()], [[], before]);
  });
});
