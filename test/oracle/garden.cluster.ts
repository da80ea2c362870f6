import assert from "node:assert/strict";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { forecastFleet } from "../../features/forecast/plan/forecast-fleet";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { version } from "../../gardener/version";
import { readManifests } from "../../sandbox/cluster/crds";
import { eventually } from "../../sandbox/eventually";
import { startGarden } from "../../sandbox/garden/garden";
import { gardenKinds } from "../../sandbox/garden/kinds";
import { devLandscape } from "../../sandbox/seed/dev-seed";

const [profile] = readManifests(path.join(devLandscape, "cloudprofile.yaml"));
const [shop] = readManifests(path.join(devLandscape, "shoots", "shop.yaml"));

/** The example Shoot with one pool of four Machines in one zone. */
function shootOf(name, pool = {}, spec = {}) {
  const { provider } = shop.spec;
  const workers = [{ ...provider.workers[0], zones: ["eu-central-1a"], ...pool }];
  const maintenance = { timeWindow: { begin: hourFromNow(6), end: hourFromNow(7) } };
  const metadata = { namespace: "garden-dev", name };
  return { ...shop, metadata, spec: { ...shop.spec, maintenance, ...spec, provider: { ...provider, workers } } };
}

const hourFromNow = (hours) => `${String((new Date().getUTCHours() + hours) % 24).padStart(2, "0")}0000+0000`;
const larger = { volume: { type: "gp3", size: "80Gi" } };
const keyOf = (machine) =>
  machine.spec.nodeTemplate.metadata.labels["worker.gardener.cloud/gardener-node-agent-secret-name"];

describe("the sandbox's garden", () => {
  let garden;
  let first;
  let second;
  const ref = (name) => ({ namespace: "garden-dev", name });
  const read = (name) => garden.client.get(gardenKinds.shoot, ref(name));
  const annotate = (name, annotations) =>
    garden.client.mergePatch(gardenKinds.shoot, ref(name), { metadata: { annotations } });
  const machinesOf = (name, seed = first) =>
    listAll(seed.cluster.client, kinds.machine, { namespace: `shoot--dev--${name}` });
  const settle = async (...objects) => {
    await garden.apply(objects);
    await first.settled();
  };

  before(async () => {
    garden = await startGarden({ audit: true, controllerManager: true });
    first = await garden.addSeed("first", { cluster: "garden" });
    second = await garden.addSeed("second", { gardenerVersion: "1.145.1" });
    await garden.apply([profile]);
  });
  after(() => garden?.stop());

  it("admits a Shoot with Gardener's defaults, and reports it as reconciled", async () => {
    await settle(shootOf("plain"));
    const { metadata, spec, status } = await read("plain");
    assert.deepEqual(spec.kubernetes.kubelet.kubeReserved, { cpu: "80m", memory: "1Gi", pid: "20k" });
    assert.deepEqual([spec.seedName, status.observedGeneration], ["first", metadata.generation]);
    assert.deepEqual([status.lastOperation.type, status.lastOperation.state], ["Create", "Succeeded"]);
    assert.deepEqual([...new Set(status.conditions.map((it) => it.status))], ["True"]);
    assert.equal((await machinesOf("plain")).length, 4);
  });

  it("makes what a Shoot refers to, and fails one that its seed cannot take", async () => {
    const credentialsRef = { apiVersion: "v1", kind: "Secret", name: "route53" };
    const dns = { domain: "refers.example.com", providers: [{ type: "aws-route53", credentialsRef }] };
    const kubernetes = { version: "1.33.7", kubeAPIServer: { structuredAuthentication: { configMapName: "login" } } };
    const accessRestrictions = [{ name: "eu-only" }];
    const regions = profile.spec.regions.map((region) => ({ ...region, accessRestrictions }));
    await settle(
      { ...profile, spec: { ...profile.spec, regions } },
      shootOf("refers", {}, { dns, kubernetes, networking: { type: "calico", nodes: "10.250.0.0/16" } }),
      shootOf("restricted", {}, { accessRestrictions }),
    );
    assert.equal((await read("refers")).status.lastOperation.state, "Succeeded");
    const { state, description } = (await read("restricted")).status.lastOperation;
    assert.equal(state, "Failed");
    assert.match(description, /access restrictions/);
  });

  it("gives a member and a viewer the rights of Gardener's roles, and logs their requests", async () => {
    await settle(shootOf("rights"));
    await garden.audit.clear();
    const [member, viewer] = await Promise.all(
      ["member", "viewer"].map((user) => KubeClient.open(user, { path: garden.kubeconfigs[user] })),
    );
    const label = (client) => client.mergePatch(gardenKinds.shoot, ref("rights"), { metadata: { labels: { a: "b" } } });
    assert.ok(await viewer.get(gardenKinds.shoot, ref("rights")));
    assert.equal((await listAll(viewer, gardenKinds.cloudProfile)).length, 1);
    await assert.rejects(label(viewer), { status: 403 });
    await assert.rejects(listAll(member, gardenKinds.shoot), { status: 403 });
    assert.equal((await label(member)).metadata.labels.a, "b");
    assert.deepEqual(
      (await garden.audit.writes("member")).map((it) => [it.resource, it.status]),
      [["shoots", 200]],
    );
    for (const client of [member, viewer]) client.close();
  });

  it("rolls Machines by maxSurge, and not for an edit that no hash reads", async () => {
    await settle(shootOf("roll"));
    const names = async () => (await machinesOf("roll")).map(({ metadata }) => metadata.name);
    const before = await names();
    await settle(shootOf("roll", { labels: { tier: "web" } }));
    assert.deepEqual(await names(), before);

    await garden.audit.clear();
    first.stall("garden-dev/roll");
    await garden.apply([shootOf("roll", larger)]);
    await eventually("the first round", async () => (await names()).length === 6);
    assert.equal((await read("roll")).status.lastOperation.state, "Processing");
    await first.recover("garden-dev/roll");
    await first.settled();
    const writes = (await garden.audit.writes("sandbox")).filter(
      (it) => it.resource === "machines" && it.verb !== "patch",
    );
    const rounds = "create create delete delete create create delete delete";
    assert.equal(writes.map(({ verb }) => verb).join(" "), rounds);
    assert.deepEqual(
      (await names()).filter((name) => before.includes(name)),
      [],
    );
  });

  it("fills a second seed with objects that the forecast reads as settled", async () => {
    await garden.apply([shootOf("other", {}, { seedName: "second" })]);
    await second.settled();
    assert.deepEqual(await machinesOf("other"), []);
    const wanted = [kinds.cluster, kinds.secret, kinds.worker, kinds.machine];
    const live = liveFleetOf((await Promise.all(wanted.map((kind) => listAll(second.cluster.client, kind)))).flat());
    const { pools, shoots, findings } = forecastFleet(
      { live, manifests: [] },
      { gardenerVersion: version("1.145.1"), now: new Date() },
    );
    assert.deepEqual(
      findings.filter(({ severity }) => severity !== "info"),
      [],
    );
    assert.deepEqual(
      pools.map(({ verdict, nodes }) => [verdict, nodes.current]),
      [["none", 4]],
    );
    assert.equal(shoots[0].poolHashes, live.shoots[0].poolHashes);
  });

  it("can be paused, and can fail a shoot until it is retried", async () => {
    await settle(shootOf("knobs"));
    const [key] = (await machinesOf("knobs")).map(keyOf);
    first.pause();
    first.fail("garden-dev/knobs", { description: "out of quota" });
    const [{ metadata }] = await garden.apply([shootOf("knobs", larger)]);
    assert.equal((await read("knobs")).status.observedGeneration, metadata.generation - 1);
    first.resume();
    await first.settled();
    const { state, description } = (await read("knobs")).status.lastOperation;
    assert.deepEqual(
      [state, description, (await machinesOf("knobs")).map(keyOf)],
      ["Failed", "out of quota", Array(4).fill(key)],
    );

    await first.recover("garden-dev/knobs");
    first.sicken("garden-dev/knobs");
    await annotate("knobs", { "gardener.cloud/operation": "retry" });
    await first.settled();
    const failing = async () =>
      (await read("knobs")).status.conditions.filter((it) => it.status !== "True").map((it) => it.type);
    assert.deepEqual(await failing(), ["EveryNodeReady"]);
    await first.recover("garden-dev/knobs");
    assert.deepEqual(await failing(), []);
    const states = first.events.filter(({ shoot }) => shoot === "garden-dev/knobs").map((it) => it.state);
    assert.deepEqual(
      states.filter((it) => it !== "Processing"),
      ["Succeeded", "Failed", "Succeeded"],
    );
  });

  it("replaces Machines for a rollout with the same key, and for a rotation with another", async () => {
    await settle(shootOf("rotate"));
    const operate = async (operation) => {
      await annotate("rotate", { "gardener.cloud/operation": operation });
      await first.settled();
      return machinesOf("rotate");
    };
    const created = await machinesOf("rotate");
    const rolled = await operate("rollout-workers=web");
    assert.deepEqual(rolled.map(keyOf), created.map(keyOf));
    assert.equal(new Set([...created, ...rolled].map(({ metadata }) => metadata.name)).size, 8);
    assert.ok(!(await operate("rotate-ca-start")).map(keyOf).includes(keyOf(created[0])));
    const { metadata, status } = await read("rotate");
    assert.equal(status.credentials.rotation.certificateAuthorities.phase, "Prepared");
    assert.equal(metadata.annotations["gardener.cloud/operation"], undefined);
  });

  it("maintains a Shoot with the real controller", async () => {
    await settle(
      shootOf("old", { machine: { type: "m6i.large", image: { name: "gardenlinux", version: "1877.8.0" } } }),
    );
    await annotate("old", { "gardener.cloud/operation": "maintain" });
    await eventually("the maintenance", async () => (await read("old")).status.lastMaintenance?.state === "Succeeded");
    assert.equal((await read("old")).spec.provider.workers[0].machine.image.version, "1877.9.0");
  });

  it("deletes a confirmed Shoot with its objects in the seed", async () => {
    await settle(shootOf("gone"));
    await annotate("gone", { "confirmation.gardener.cloud/deletion": "true" });
    await garden.client.delete(gardenKinds.shoot, ref("gone"));
    await eventually("the deletion", async () => (await read("gone")) === undefined);
    assert.deepEqual(await machinesOf("gone"), []);
    assert.equal(await garden.client.get(kinds.cluster, { name: "shoot--dev--gone" }), undefined);
  });
});
