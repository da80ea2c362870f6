import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { dump, load } from "js-yaml";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { startGarden } from "../../sandbox/garden/garden";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { findTool } from "../../sandbox/tools/find-tool";
import { listOf, runCli } from "../cli/run-cli";
import { scratchFolder, writeFiles } from "../support/scratch";
import { compareAdmission } from "./admission-differences";
import { all, codesIn, larger, manifestOf, outcomes, profile } from "./garden-objects";

const kubernetes = (version) => (shoot) => Object.assign(shoot.spec.kubernetes, { version });
const pool = (settings) => (_, it) => Object.assign(it, settings);
const secondPool = (shoot, first) => shoot.spec.provider.workers.push({ ...structuredClone(first), name: "b" });
const inProject = (namespace) => (shoot) => Object.assign(shoot.metadata, { namespace });

/** By Shoot, its manifest before and after. `client` is applied by kubectl without `--server-side`. */
const edits = {
  type: [undefined, larger],
  label: [undefined, pool({ labels: { tier: "web" } })],
  unpinned: [kubernetes("1.35.0"), kubernetes(undefined)],
  partial: [undefined, (_, it) => Object.assign(it.machine.image, { version: "2" })],
  reserved: [undefined, pool({ kubernetes: { kubelet: { kubeReserved: { cpu: 0.2 } } } })],
  added: [undefined, secondPool],
  removed: [secondPool, undefined],
  patch: [kubernetes("1.34.1"), undefined],
  scaled: [undefined, pool({ maximum: 5 })],
  client: [pool({ kubernetes: { kubelet: { cpuManagerPolicy: "static" } } }), undefined],
};

describe("a forecast from Gardener's real API server", () => {
  let garden;
  let seed;
  let kubectl;

  async function forecast(user, manifests, ...flags) {
    const args = [
      ...(manifests.length > 0 ? ["new.json"] : []),
      "--garden-kubeconfig",
      garden.kubeconfigs[user] ?? user,
    ];
    const result = await runCli(["forecast", ...args, ...flags, "--check", "-o", "json"], {
      "new.json": listOf(manifests),
    });
    return { status: result.status, stderr: result.stderr, ...result.json() };
  }
  const only = (result, name) => outcomes(result).filter((outcome) => outcome.startsWith(`${name}/`));
  const dryRuns = async (user) => (await garden.audit.requests(user)).filter(({ verb }) => verb === "patch");
  async function settle(manifests) {
    await garden.apply(manifests.filter(({ metadata }) => metadata.name !== "client"));
    const byClient = manifests.find(({ metadata }) => metadata.name === "client");
    if (byClient) {
      const folder = scratchFolder({ "shoot.json": JSON.stringify(byClient) });
      const access = ["--kubeconfig", garden.kubeconfigs.member, "--cache-dir", folder];
      await promisify(execFile)(kubectl, [
        ...access,
        "apply",
        "--validate=false",
        "-f",
        path.join(folder, "shoot.json"),
      ]);
    }
    await seed.settled();
  }

  before(async () => {
    garden = await startGarden({ audit: true, gardener: { sizeReservationsOf: { sized: "true" } } });
    [seed, kubectl] = await Promise.all([garden.addSeed("eu"), findTool("kubectl")]);
    await settle([profile, manifestOf("quiet"), manifestOf("other", inProject("garden-prod"))]);
  });
  after(() => garden?.stop());

  it("agrees on ten edits with what follows their apply, for a viewer and for a member", async () => {
    const manifests = (side) => Object.entries(edits).map(([name, sides]) => manifestOf(name, sides[side]));
    const next = [...manifests(1), manifestOf("quiet", kubernetes("1.34"))];
    await settle(manifests(0));
    await garden.audit.clear();
    const [viewer, member] = [await forecast("viewer", next), await forecast("member", next)];
    const edited = Object.keys(edits)
      .map((name) => `garden-dev/${name}`)
      .sort();
    assert.deepEqual(viewer.admission, { dryRun: [], model: edited }, viewer.stderr);
    assert.deepEqual(member.admission, { dryRun: edited, model: [] }, member.stderr);
    assert.deepEqual([(await dryRuns("member")).length, await garden.audit.writes("member")], [10, []]);
    assert.match(member.findings.find(({ code }) => code === "admission-dry-run").message, /last applier \(git\)$/);
    assert.deepEqual(viewer.pools, member.pools);
    assert.deepEqual(outcomes(member), [
      ...["added/a none", "added/b create", "client/a roll", "label/a live", "partial/a roll", "patch/a live"],
      ...["quiet/a none", "removed/a none", "removed/b remove", "reserved/a roll", "scaled/a none", "type/a roll"],
      "unpinned/a roll",
    ]);

    const labelsOf = ({ spec }) => spec.nodeTemplate.metadata.labels;
    const nodesOf = (machines, { shoot, pool }) =>
      machines.filter(
        (it) =>
          it.metadata.namespace === `shoot--dev--${shoot.split("/")[1]}` &&
          labelsOf(it)["worker.gardener.cloud/pool"] === pool,
      );
    const old = await listAll(seed.cluster.client, kinds.machine);
    await settle(next);
    const now = await listAll(seed.cluster.client, kinds.machine);
    for (const entry of member.pools) {
      const keys = [old, now].map(
        (it) =>
          nodesOf(it, entry).map(
            (machine) => labelsOf(machine)["worker.gardener.cloud/gardener-node-agent-secret-name"],
          )[0] ?? null,
      );
      const stays = nodesOf(old, entry).some((before) =>
        now.some((after) => after.metadata.uid === before.metadata.uid),
      );
      assert.deepEqual(
        [entry.id, keys, stays],
        [entry.id, [entry.key.before, entry.key.after], ["none", "live"].includes(entry.verdict)],
      );
    }

    await garden.audit.clear();
    const again = await forecast("member", next);
    assert.deepEqual(
      [again.status, [...new Set(again.pools.map(({ verdict }) => verdict))], await dryRuns("member")],
      [0, ["none"], []],
    );
  });

  it("counts a plugin that the model cannot know of", async () => {
    const sized = manifestOf("sized", (shoot) => Object.assign(shoot.metadata, { labels: { sized: "true" } }));
    const keyOf = ({ pools }) => pools.find(({ shoot }) => shoot === "garden-dev/sized").key.after;
    const [viewer, member] = [await forecast("viewer", [sized]), await forecast("member", [sized])];
    await settle([sized]);
    const [worker] = await listAll(seed.cluster.client, kinds.worker, { namespace: "shoot--dev--sized" });
    assert.equal(keyOf(member), worker.spec.pools[0].nodeAgentSecretName);
    assert.notEqual(keyOf(viewer), keyOf(member));
  });

  for (const [status, edit, words] of [
    [422, kubernetes("1.33.3"), /downgrade/],
    [403, kubernetes("1.35"), /couldn't find a suitable version/],
    [500, pool({ colour: "red" }), /colour: field not declared in schema/],
  ]) {
    it(`gives a refusal with status ${status} in the server's words, and asks once`, async () => {
      await garden.audit.clear();
      const result = await forecast("member", [manifestOf("quiet", edit)]);
      const { message, location } = result.findings.find(({ code }) => code === "garden-refuses");
      assert.match(message, words);
      assert.ok(message.includes(`status ${status}`), message);
      assert.deepEqual(
        [result.status, location.file, only(result, "quiet"), (await dryRuns("member")).length],
        [1, "new.json", [], 1],
      );
    });
  }

  it("leaves to the model a Shoot that needs the same change's CloudProfile, and no other", async () => {
    const wider = structuredClone(profile);
    wider.spec.machineTypes.push({ ...wider.spec.machineTypes[0], name: "huge" });
    const huge = manifestOf("quiet", (_, it) => Object.assign(it.machine, { type: "huge" }));
    const result = await forecast("member", [wider, huge, manifestOf("fresh")]);
    assert.deepEqual(result.admission, { dryRun: ["garden-dev/fresh"], model: ["garden-dev/quiet"] });
    assert.deepEqual(
      [result.status, only(result, "quiet"), only(result, "fresh")],
      [2, ["quiet/a roll"], ["fresh/a create"]],
    );
    const unedited = await forecast("member", [profile, huge]);
    assert.deepEqual([unedited.status, codesIn(unedited).includes("garden-refuses")], [1, true]);
  });

  it("admits random edits as the model does", async () => {
    const { differences, admitted, refused } = await compareAdmission(garden, Number(process.env.PROPERTY_RUNS ?? 150));
    assert.ok(differences.length === 0, differences.join("\n"));
    assert.ok(admitted > 40 && refused > 20, `${admitted} admitted, ${refused} refused`);
  });

  it("says which right is missing, and which source would do", async () => {
    const unscoped = await forecast("viewer", []);
    assert.match(
      unscoped.stderr,
      /"viewer" cannot list resource "shoots"[\s\S]*with -n[\s\S]*--kubeconfig[\s\S]*--base/,
    );
    const stranger = seed.cluster.kubeconfigFor("stranger");
    const ofSeed = await runCli(["forecast", "--kubeconfig", stranger]);
    assert.match(ofSeed.stderr, /"stranger" cannot list resource "clusters"[\s\S]*--garden-kubeconfig/);
    assert.deepEqual([unscoped.status, ofSeed.status], [1, 1]);
  });

  it("tells a garden's kubeconfig from a seed's, with any rights", async () => {
    for (const kubeconfig of [garden.kubeconfigs.admin, garden.kubeconfigs.viewer]) {
      const { status, stderr } = await runCli(["forecast", "--kubeconfig", kubeconfig]);
      assert.match(stderr, /it is a garden's kubeconfig, but was given as a seed's[\s\S]*--garden-kubeconfig/);
      assert.equal(status, 1);
    }
    for (const kubeconfig of [seed.cluster.kubeconfig, seed.cluster.kubeconfigFor("stranger")]) {
      const { status, stderr } = await forecast(kubeconfig, [manifestOf("quiet")]);
      assert.match(stderr, /it is a seed's kubeconfig, but was given as a garden's[\s\S]*--kubeconfig/);
      assert.equal(status, 1);
    }
  });

  it("takes the project from the kubeconfig's context, also for a snapshot and for maintenance", async () => {
    const config = load(readFileSync(garden.kubeconfigs.viewer, "utf8"));
    config.contexts[0].context.namespace = "garden-prod";
    const folder = scratchFolder({ kubeconfig: dump(config) });
    const [kubeconfig, file] = [path.join(folder, "kubeconfig"), path.join(folder, "garden.json")];
    const live = await forecast(kubeconfig, [manifestOf("other", all(larger, inProject(undefined)))]);
    assert.deepEqual([outcomes(live), codesIn(live)], [["other/a roll"], ["projects-not-read", "admission-modelled"]]);

    assert.equal((await runCli(["snapshot", "--garden-kubeconfig", kubeconfig, "--to", file])).status, 0);
    const edited = { "new.json": manifestOf("other", all(larger, inProject("garden-prod"))) };
    assert.deepEqual(
      (await runCli(["forecast", "new.json", "--live", file, "-o", "json"], edited)).json().pools,
      live.pools,
    );
    for (const source of [
      ["--garden-kubeconfig", kubeconfig],
      ["--live", file],
    ]) {
      const { windows } = (
        await runCli(["maintenance", ...source, "--at", "2027-01-03T22:10:00Z", "-o", "json"])
      ).json();
      assert.deepEqual(
        windows.map(({ shoot, state }) => [shoot, state]),
        [["garden-prod/other", "Succeeded"]],
      );
    }
  });

  it("keeps sight of a held edit, and with the seed shows it as a roll under way", async () => {
    const confined = (shoot) => Object.assign(shoot.spec.maintenance, { confineSpecUpdateRollout: true });
    await settle([manifestOf("held", confined)]);
    // The garden notes times to the second.
    const lastOperation = { lastUpdateTime: "2026-01-01T00:00:00Z" };
    await garden.client.mergePatch(
      kinds.shoot,
      { namespace: "garden-dev", name: "held" },
      { status: { lastOperation } },
      "status",
    );
    const held = manifestOf("held", all(confined, larger));
    await settle([held]);
    const [alone, both] = [
      await forecast("viewer", [held]),
      await forecast("viewer", [held], "--kubeconfig", seed.cluster.kubeconfig),
    ];
    assert.deepEqual([alone.status, only(alone, "held")], [0, ["held/a unknown underway"]]);
    assert.deepEqual(
      [both.status, only(both, "held"), only(both, "quiet")],
      [0, ["held/a roll underway"], ["quiet/a none"]],
    );
  });

  it("gates a kustomized fleet alike in plan, from snapshots and under Pulumi, and writes nothing", async () => {
    const patch = dump([{ op: "replace", path: "/spec/provider/workers/0/machine/type", value: "large" }]);
    const landscape = {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      clusters: { garden: { kubeconfig: garden.kubeconfigs.member }, west: { kubeconfig: seed.cluster.kubeconfig } },
      seeds: [{ cluster: "west" }],
      fleet: { cluster: "garden", manifests: [{ kustomize: "fleet" }], apply: false },
    };
    const folder = scratchFolder({
      "landscape.yaml": dump(landscape),
      "fleet/quiet.yaml": dump(manifestOf("quiet")),
      "fleet/kustomization.yaml": dump({ resources: ["quiet.yaml"], patches: [{ target: { kind: "Shoot" }, patch }] }),
    });
    const file = path.join(folder, "landscape.yaml");
    const { PATH } = process.env;
    process.env.PATH = `${path.dirname(kubectl)}${path.delimiter}${PATH}`;
    const stack = await Workspace.create({ landscape: file });
    try {
      await garden.audit.clear();
      const plan = async (...flags) => (await runCli(["plan", "--landscape", file, "-o", "json", ...flags])).json();
      const live = await plan();
      assert.deepEqual([only(live, "quiet"), live.admission.dryRun], [["quiet/a roll"], ["garden-dev/quiet"]]);
      assert.equal(live.approvals.unapproved.length, 1);
      const saved = await runCli(["snapshot", "--landscape", file, "--to", path.join(folder, "saved")]);
      assert.deepEqual([saved.status, saved.stderr], [0, ""]);
      assert.deepEqual((await plan("--snapshot", path.join(folder, "saved"))).approvals, live.approvals);

      const refused = await stack.tryUp();
      assert.notEqual(refused.status, 0);
      assert.ok((refused.stdout + refused.stderr).includes(live.approvals.unapproved[0]));
      writeFiles(folder, { "landscape.yaml": dump({ ...landscape, rolls: { approved: live.approvals.unapproved } }) });
      await stack.must("up", "--yes");
      assert.deepEqual(await garden.audit.writes("member"), []);

      writeFiles(folder, { "fleet/kustomization.yaml": dump({ resources: ["absent.yaml"] }) });
      const { code, message } = (await plan()).findings.find(({ severity }) => severity === "error");
      assert.deepEqual([code, message.includes("absent.yaml")], ["kustomize-failed", true]);
    } finally {
      process.env.PATH = PATH;
      await stack.remove();
    }
  });
});
