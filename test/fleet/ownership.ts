import assert from "node:assert/strict";
import { eventually } from "../../sandbox/eventually";
import { applyAs, gardenKinds } from "../../sandbox/garden/kinds";
import { Project, profileNamed } from "./project";

const poolNames = async (project, name) => (await project.read(name)).spec.provider.workers.map((it) => it.name);

export function describeOwnership(world) {
  it("adopts a Shoot that was made with POST unchanged, and then really removes a pool", async () => {
    const project = new Project(world, "adopt", ["a"]);
    const { workers } = project.shoots.a.spec.provider;
    workers.push({ ...structuredClone(workers[0]), name: "db" });
    await world.garden.prepare([project.shoots.a]);
    const url = "/apis/core.gardener.cloud/v1beta1/namespaces/garden-adopt/shoots?fieldManager=dashboard";
    const byHand = structuredClone(project.shoots.a);
    byHand.spec.kubernetes.kubelet = { kubeReserved: { cpu: "200m" } };
    await eventually("admission", () => world.garden.client.request("POST", url, byHand).catch(() => false));
    await world.seed.settled();
    const before = await project.read("a");

    await project.up();
    const adopted = await project.read("a");
    assert.deepEqual([adopted.spec, adopted.metadata.generation], [before.spec, before.metadata.generation]);

    workers.pop();
    const [id] = await project.approve();
    assert.match(id, /^garden-adopt\/a\/db@/);
    await project.up();
    assert.deepEqual(await poolNames(project, "a"), ["web"]);
    assert.deepEqual((await project.read("a")).spec.kubernetes, before.spec.kubernetes);
  });

  it("creates a Shoot, asks nothing about an unchanged one however it is spelled, and mends a hand edit", async () => {
    const project = new Project(world, "same", ["a"]);
    project.shoots.a.spec.kubernetes = { version: "1.34", kubelet: { kubeReserved: { cpu: "0.1", memory: "1024Mi" } } };
    await project.add("b");
    await world.garden.apply([project.shoots.b]);
    await world.seed.settled();
    assert.equal((await project.plan()).entries.a.action, "create");
    await project.up();
    await world.seed.settled();

    await world.garden.audit.clear();
    const { work, entries } = await project.plan();
    assert.deepEqual([work.pending, work.writes, work.changes], [undefined, {}, {}]);
    assert.deepEqual([entries.a.action, entries.a.state], ["none", "done"]);
    const requests = await world.garden.audit.requests("member");
    assert.deepEqual([...new Set(requests.filter((it) => it.resource).map(({ verb }) => verb))], ["list"]);
    const snapshots = `${project.folder}/snapshots`;
    assert.equal((await project.cli("snapshot", "--to", snapshots)).stderr.includes("error"), false);
    const { shoots } = (await project.cli("plan", "--snapshot", snapshots, "-o", "json")).json().fleet;
    assert.deepEqual(
      shoots.map(({ action, state }) => `${action} ${state}`),
      ["none done", "none done"],
    );

    await project.edit("a", [
      { op: "replace", path: "/spec/provider/workers/0/maximum", value: 1 },
      { op: "replace", path: "/spec/provider/workers/0/minimum", value: 1 },
    ]);
    assert.ok(
      (await project.plan()).work.changes["Shoot garden-same/a"].includes("spec.provider.workers[web].maximum: 1 => 2"),
    );
    await project.up();
    assert.equal((await project.stored("a")).maximum, 2);
  });

  it("refuses another stack's Shoot until that has released it, and a release changes no spec", async () => {
    const project = await new Project(world, "stacks", ["a", "b"]).adopted();
    const refused = await project.plan("shootwright/other");
    assert.match(refused.said("other-stack"), /objects.yaml:\d+.*garden-stacks\/a: stack shootwright\/dev applies it/);
    assert.equal(refused.work, undefined);

    const [{ a, b }, before] = [project.shoots, await project.read("b")];
    project.shoots = { a };
    const { shoots } = (await project.cli("plan", "-o", "json")).json().fleet;
    assert.deepEqual(
      shoots.map(({ action }) => action),
      ["none", "release"],
    );
    await project.up();
    const released = await project.read("b");
    assert.deepEqual([released.spec, released.metadata.deletionTimestamp], [before.spec, undefined]);
    assert.doesNotMatch(JSON.stringify([released.metadata.labels, released.metadata.annotations]), /shootwright/);

    project.shoots = { b };
    await project.up("shootwright/other");
    const holder = async () => (await project.read("b")).metadata.annotations?.["shootwright/stack"];
    assert.equal(await holder(), "shootwright/other");

    // A member's plan does not see a project that no manifest names any more.
    const elsewhere = await new Project(world, "stacks2", ["a"]).exist();
    const outputs = { cluster: "garden", namespaces: [project.namespace] };
    await elsewhere.apply(await elsewhere.plan("shootwright/other"), { outputs });
    assert.equal(await holder(), undefined);
  });

  it("names Flux at adoption, and writes over it again only with an approval", async () => {
    const project = new Project(world, "flux", ["a"]);
    const labels = {
      "kustomize.toolkit.fluxcd.io/name": "fleet",
      "kustomize.toolkit.fluxcd.io/namespace": "flux-system",
    };
    const inGit = structuredClone({ ...project.shoots.a, metadata: { ...project.ref("a"), labels } });
    await world.garden.apply([inGit], "kustomize-controller");
    await world.seed.settled();
    assert.match(
      (await project.plan()).said("applied-by-gitops"),
      /Flux \(Kustomization flux-system\/fleet, as kustomize-controller\)/,
    );
    project.pool("a").maximum = 3;
    await project.up();
    assert.equal((await project.plan()).said("applied-by-gitops"), "");

    await applyAs(world.garden.client, "kustomize-controller", inGit);
    assert.match((await project.plan()).said("applied-by-gitops"), /still manages/);
    assert.match(String(await project.approve()), /^take-over:garden-flux\/a@\w+$/);
    await project.up();
    assert.equal((await project.stored("a")).maximum, 3);
  });

  it("deletes a Shoot only with the setting and its approval", async () => {
    const project = await new Project(world, "gone", ["a", "b"]).adopted();
    project.fleet = { delete: ["garden-gone/b"] };
    assert.match((await project.plan()).said("delete-refused"), /still has a manifest/);
    delete project.shoots.b;
    const unapproved = await project.plan();
    assert.deepEqual([unapproved.entries.b.action, unapproved.gate.openConsents.length], ["delete", 1]);
    const pastTheGate = { ...unapproved, gate: { unapproved: [] } };
    await assert.rejects(project.apply(pastTheGate), /its deletion needs the approval delete:garden-gone\/b@/);
    assert.equal((await project.read("b")).metadata.deletionTimestamp, undefined);

    await project.approve();
    await project.up();
    assert.equal(await project.read("b"), undefined);
    const after = await project.plan();
    assert.deepEqual([after.work.pending, after.errors], [undefined, []]);
    assert.match(after.said("delete-done"), /garden-gone\/b/);
  });

  it("applies profiles before the Shoot that needs them", async () => {
    const project = new Project(world, "own", ["a"]);
    Object.assign(project, { user: "operator", stack: "shootwright/own" });
    project.profiles = [profileNamed("own")];
    project.shoots.a.spec.cloudProfile.name = "own";
    await project.adopted();

    const type = { name: "m7i.large", cpu: "2", gpu: "0", memory: "8Gi", architecture: "amd64" };
    const spec = { parent: { kind: "CloudProfile", name: "own" }, machineTypes: [type] };
    const { apiVersion, kind } = gardenKinds.namespacedCloudProfile;
    project.profiles.push({ apiVersion, kind, metadata: project.ref("more"), spec });
    project.profiles[0].spec.volumeTypes.push({ name: "io2", class: "premium" });
    project.shoots.a.spec.cloudProfile = { kind, name: "more" };
    Object.assign(project.pool("a"), { volume: { type: "io2", size: "50Gi" } }).machine.type = type.name;
    await project.approve();
    const plan = await project.plan();
    assert.ok(plan.work.changes["CloudProfile own"].includes("spec.volumeTypes[io2].class: (unset) => premium"));
    await project.apply(plan);
    assert.equal((await project.stored("a")).machine.type, type.name);
    assert.equal((await project.plan()).work.pending, undefined);

    project.profiles[0].spec.regons = [];
    assert.match((await project.plan()).said("garden-refuses"), /CloudProfile own: .*regons/);
  });

  it("says before any write that a wave is empty, a bound is 0, or the garden refuses a manifest", async () => {
    const project = await new Project(world, "faults", ["a"]).exist();
    await world.garden.audit.clear();
    project.fleet = { waves: [{ name: "canary", match: { purpose: "development" } }] };
    const empty = await project.cli("plan");
    assert.match(empty.stderr, /landscape.yaml:\d+:\d+: wave canary: it matches no shoot of the fleet/);
    project.fleet = { waves: [{ name: "all", maxShoots: 0 }] };
    const zero = await project.cli("plan");
    assert.match(zero.stderr, /maxShoots.*must be at least 1/);
    project.fleet = {};
    project.pool("a").maxSurg = 3;
    const refused = await project.cli("plan");
    assert.match(refused.stderr, /objects.yaml:.*the garden refuses it in a dry run.*maxSurg/);
    assert.deepEqual([empty.status, zero.status, refused.status], [1, 1, 1]);
    assert.deepEqual(await world.garden.audit.writes("member"), []);
  });
}
