import assert from "node:assert/strict";
import { KubeClient } from "../../cluster/kube-client";
import { eventually } from "../../sandbox/eventually";
import { NEW, OLD, Project, profileNamed } from "./project";

const OPERATION = "gardener.cloud/operation";
const set = (field, value) => [{ op: "add", path: `/spec/provider/workers/0/${field}`, value }];
const imageOf = async (project, name) => (await project.stored(name)).machine.image.version;

async function maintain(project, name) {
  await project.annotate(name, { [OPERATION]: "maintain" });
  await eventually("the maintenance", async () => (await imageOf(project, name)) === NEW);
  await project.world.seed.settled();
}

/** Runs `meddle` once, after the step's dry run and just before it sends its apply of this Shoot. */
async function justBeforeApply(name, meddle, work) {
  const { request } = KubeClient.prototype;
  let pending = meddle;
  KubeClient.prototype.request = async function (method, url, body, options) {
    const due =
      url.includes(`/shoots/${name}?fieldManager=shootwright&force`) && !options?.dryRun ? pending : undefined;
    if (due) pending = undefined;
    await due?.();
    return request.call(this, method, url, body, options);
  };
  try {
    await work();
  } finally {
    delete KubeClient.prototype.request;
    assert.equal(pending, undefined, "the step sent no apply");
  }
}

export function describeApproved(world) {
  it("writes no shoot whose outcome an edit has changed since the plan, and holds the next wave", async () => {
    const project = new Project(world, "edit", ["c1", "c2", "c3", "p"]);
    project.fleet = { waves: [{ name: "canary", match: { purpose: "development" } }] };
    await project.adopted();
    project.bump("c1", "c2", "p");
    project.shoots.c3.metadata.labels = { team: "shop" };
    await project.approve();
    const plan = await project.plan();

    // The apply would undo both edits: a larger roll than was approved, and a roll where none was.
    for (const name of ["c1", "c3"]) await project.edit(name, set("volume/size", "80Gi"));
    const labelled = () => project.edit("c2", { metadata: { labels: { harmless: "true" } } });
    await justBeforeApply("c2", labelled, () =>
      assert.rejects(project.apply(plan), ({ findings }) => {
        assert.deepEqual(findings.map(({ subject }) => subject).sort(), [project.id("c1"), project.id("c3")]);
        for (const { message } of findings) assert.match(message, /needs another approval: .*\/web@\w+ \(roll/);
        return true;
      }),
    );
    const pools = await Promise.all(["c1", "c2", "c3", "p"].map(project.stored));
    assert.deepEqual(
      pools.map(({ machine, volume }) => `${machine.image.version} ${volume.size}`),
      [`${OLD} 80Gi`, `${NEW} 50Gi`, `${OLD} 80Gi`, `${OLD} 50Gi`],
    );
  });

  it("starts over after an edit between its dry run and its write", async () => {
    const project = await new Project(world, "race", ["a"]).adopted();
    project.bump();
    await project.approve();
    const enlarge = () => project.edit("a", set("volume/size", "80Gi"));
    await justBeforeApply("a", enlarge, () => assert.rejects(project.up(), /needs another approval/));
    assert.equal(await imageOf(project, "a"), OLD);
  });

  it("honours a standing approval for another outcome, but not beyond its nodes", async () => {
    const project = new Project(world, "rule", ["c1", "c2"]);
    project.rolls.allow = [{ match: { purpose: "development" }, maxNodes: 4 }];
    await project.adopted();
    project.bump();
    const plan = await project.plan();
    await project.edit("c1", set("volume/size", "80Gi"));
    await project.edit("c2", set("maximum", 9));
    await assert.rejects(project.apply(plan), /garden-rule\/c2: it was not written/);
    assert.deepEqual([await imageOf(project, "c1"), await imageOf(project, "c2")], [NEW, OLD]);
  });

  it("leaves what maintenance raised between plan and write, until the manifest asks for the way back", async () => {
    const project = new Project(world, "night", ["a"]);
    project.shoots.a.spec.maintenance.autoUpdate = { kubernetesVersion: true, machineImageVersion: true };
    project.shoots.a.spec.kubernetes.version = "1.33.5";
    await project.adopted();
    project.pool("a").maximum = 3;
    const plan = await project.plan();
    await maintain(project, "a");
    await project.apply(plan);
    assert.deepEqual([await imageOf(project, "a"), (await project.stored("a")).maximum], [NEW, 3]);
    assert.equal((await project.read("a")).spec.kubernetes.version, "1.33.7");
    await world.seed.settled();

    const behind = await project.plan();
    assert.deepEqual([behind.work.pending, behind.gate.unapproved], [undefined, []]);
    assert.match(behind.said("maintenance-kept"), /objects.yaml:\d+.*is 1877.8.0.*\n.*Write version: "1877.9.0"/);
    project.bump();
    await project.up();
    assert.deepEqual(await project.rolled(), ["a"]);

    project.pool("a").machine.image.version = OLD;
    assert.equal((await project.approve()).length, 1);
    await project.up();
    assert.equal(await imageOf(project, "a"), OLD);
  });

  it("stores no version that a changed profile has put in the approved one's place", async () => {
    const project = new Project(world, "offer", ["a", "b"]);
    const profile = profileNamed("offer");
    await world.garden.apply([profile]);
    for (const shoot of Object.values(project.shoots)) shoot.spec.cloudProfile.name = "offer";
    project.fleet = { waves: [{ name: "all", maxShoots: 1 }] };
    await project.adopted();
    for (const name of ["a", "b"]) project.pool(name).machine.image.version = "1877";
    await project.approve();

    const offerNewer = async () => {
      const { versions } = profile.spec.machineImages[0];
      versions.unshift({ ...versions[0], version: "1877.10.0" });
      versions[1].classification = "deprecated";
      await world.garden.apply([profile]);
      const url = `/apis/core.gardener.cloud/v1beta1/namespaces/garden-offer/shoots/b`;
      const options = { dryRun: true, contentType: "application/json-patch+json" };
      const tried = () => world.garden.client.request("PATCH", url, set("machine/image/version", "1877"), options);
      await eventually("admission", async () => JSON.stringify((await tried()).spec).includes("1877.10.0"));
    };
    await justBeforeApply("a", offerNewer, () =>
      assert.rejects(project.up(), /garden-offer\/b: .*1877.8.0 => 1877.10.0/),
    );
    assert.deepEqual([await imageOf(project, "a"), await imageOf(project, "b")], [NEW, OLD]);
  });

  it("writes nothing if the manifests, or a profile that it edits, have changed since the plan", async () => {
    const project = new Project(world, "moved", ["a"]);
    Object.assign(project, { user: "operator", stack: "shootwright/moved", profiles: [profileNamed("moved")] });
    project.shoots.a.spec.cloudProfile.name = "moved";
    await project.exist();
    project.profiles[0].spec.volumeTypes.push({ name: "io2", class: "premium" });
    const plan = await project.plan();
    project.bump();
    project.save();
    await assert.rejects(project.apply(plan), /Shoot garden-moved\/a: its manifest has changed since this run's plan/);

    project.pool("a").machine.image.version = OLD;
    project.save();
    const other = profileNamed("moved");
    other.spec.regions[0].zones.push({ name: "eu-central-1c" });
    await world.garden.apply([other], "kubectl");
    await assert.rejects(
      project.apply(plan),
      /CloudProfile moved: it was not written, since somebody else has edited it/,
    );
    assert.equal((await project.read("a")).metadata.annotations?.["shootwright/stack"], undefined);
  });

  it("fires an operation once, and again only after the manifest was without it", async () => {
    const project = await new Project(world, "once", ["a"]).adopted();
    const generation = async () => (await project.read("a")).metadata.generation;
    const first = await generation();
    project.shoots.a.metadata.annotations = { [OPERATION]: "rollout-workers=web" };
    assert.equal((await project.approve()).length, 1);
    await project.up();
    assert.equal(await generation(), first + 1);

    project.shoots.a.metadata.labels = { team: "shop" };
    assert.deepEqual(await project.approve(), []);
    await project.up();
    assert.deepEqual([await generation(), (await project.read("a")).metadata.labels.team], [first + 1, "shop"]);

    project.shoots.a.metadata.annotations = {};
    await project.up();
    project.shoots.a.metadata.annotations = { [OPERATION]: "rollout-workers=web" };
    assert.equal((await project.approve()).length, 1);
  });
}
