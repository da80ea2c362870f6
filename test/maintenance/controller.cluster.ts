import assert from "node:assert/strict";
import { ApiError } from "../../cluster/api-error";
import { eventually } from "../../sandbox/eventually";
import { startGarden } from "../../sandbox/garden/garden";
import { applyAs, gardenKinds } from "../../sandbox/garden/kinds";
import { pinnedGardener } from "../../sandbox/tools/gardener-programs";
import { run, seedOf } from "./example-garden";
import { canaryCase, namespace, randomCases } from "./random-cases";

const count = Number(process.env.SHOOTWRIGHT_MAINTENANCE_CASES ?? 20);
const seed = Number(process.env.SHOOTWRIGHT_MAINTENANCE_SEED ?? 1);
const operation = "gardener.cloud/operation";

describe("maintenance of random Shoots, against the real gardener-controller-manager", function () {
  this.timeout(300_000 + count * 1000);
  let garden;
  before(async () => {
    garden = await startGarden({ controllerManager: true });
  });
  after(() => garden?.stop());

  const get = (kind, name) =>
    garden.client.get(kind, kind === gardenKinds.cloudProfile ? { name } : { name, namespace });
  const patchShoot = (name, patch, part) =>
    garden.client.mergePatch(gardenKinds.shoot, { name, namespace }, patch, part);

  /** Eight at a time. A case that the garden refuses is left out. */
  async function accepted(cases, step) {
    const kept = [];
    for (let at = 0; at < cases.length; at += 8) {
      const attempts = cases.slice(at, at + 8).map((each) =>
        step(each).then(
          () => kept.push(each),
          (error) => {
            if (!(error instanceof ApiError)) throw error;
          },
        ),
      );
      await Promise.all(attempts);
    }
    return kept;
  }

  async function adoptNamespacedProfile({ name, namespacedProfile }) {
    if (!namespacedProfile) return;
    await garden.apply([namespacedProfile]);
    const merged = async () => (await get(gardenKinds.namespacedCloudProfile, name)).status?.observedGeneration > 0;
    await eventually(`the merged profile ${name}`, merged);
    await patchShoot(name, { spec: { cloudProfile: { kind: "NamespacedCloudProfile", name } } });
  }

  /** The Shoot before and after one run. */
  async function maintained(name) {
    const lastOperation = { type: "Reconcile", state: "Succeeded", progress: 100, description: "" };
    const status = { lastOperation: { ...lastOperation, lastUpdateTime: new Date() }, lastMaintenance: null };
    const before = await patchShoot(name, { status }, "status");
    await patchShoot(name, { metadata: { annotations: { [operation]: "maintain" } } });
    const after = await eventually(`the maintenance of ${name}`, async () => {
      const shoot = await get(gardenKinds.shoot, name);
      const hasEnded = ["Succeeded", "Failed"].includes(shoot.status.lastMaintenance?.state);
      return hasEnded && shoot.metadata.annotations?.[operation] !== "maintain" && shoot;
    });
    return { before, after };
  }

  const outcomeOf = ({ spec, status }) => [
    status.lastMaintenance.state,
    spec.kubernetes.version,
    ...spec.provider.workers.map((it) => [it.machine.image.version, it.kubernetes?.version ?? spec.kubernetes.version]),
  ];

  async function forecastOf(runs) {
    const items = runs.flatMap(({ before, profile }) => seedOf([before], profile, pinnedGardener).items);
    const result = await run("maintenance", { kind: "List", apiVersion: "v1", items }, [
      ...["--at", new Date().toISOString(), "--gardener-version", pinnedGardener, "-o", "json"],
    ]);
    assert.equal(result.status, 0, result.stderr);
    return new Map(
      result.json().windows.map(({ shoot, state, kubernetesVersion, pools }) => {
        const versions = pools.map((pool) => [pool.imageVersion.after, pool.kubernetesVersion.after]);
        return [shoot, [state, kubernetesVersion.after, ...versions]];
      }),
    );
  }

  it(`agrees in versions and state on ${count} Shoots, and on the next run of those that changed`, async () => {
    const canary = canaryCase();
    const create = async ({ lenient, shoot }) => {
      await applyAs(garden.client, "git", lenient);
      await garden.apply([shoot]);
    };
    const tighten = ({ profile }) => applyAs(garden.client, "git", profile);
    await garden.apply([canary.lenient, canary.shoot]);
    const cases = await accepted(await accepted(randomCases(Math.ceil(count * 1.6) + 10, seed), create), tighten);
    // Watches keep their order. Once the last profile has had its effect, both programs have seen all the others.
    await tighten(canary);
    const isRaised = ({ after }) => after.spec.provider.workers[0].machine.image.version === "1.0.2";
    await eventually("the last profile", async () => isRaised(await maintained(canary.name)));
    await accepted(cases, adoptNamespacedProfile);

    const runs = [];
    async function play(round, players) {
      const ofRound = [];
      // The garden refuses even the annotation on a Shoot whose image no longer fits its machines.
      const answered = await accepted(players, async ({ name }) => {
        const { before, after } = await maintained(name);
        const isNamespaced = before.spec.cloudProfile.kind === "NamespacedCloudProfile";
        const profile = await get(isNamespaced ? gardenKinds.namespacedCloudProfile : gardenKinds.cloudProfile, name);
        ofRound.push({ name, round, before, after, profile });
      });
      const ours = ofRound.length > 0 && (await forecastOf(ofRound));
      runs.push(...ofRound.map((each) => ({ ...each, ours: ours.get(`${namespace}/${each.name}`) })));
      return answered;
    }
    const played = [];
    while (played.length < count && cases.length > 0) {
      played.push(...(await play(1, cases.splice(0, count - played.length))));
    }
    const hasChanged = ({ before, after }) => JSON.stringify(before.spec) !== JSON.stringify(after.spec);
    await play(2, runs.filter(hasChanged));

    const differing = runs.filter(({ after, ours }) => JSON.stringify(ours) !== JSON.stringify(outcomeOf(after)));
    const changing = runs.filter(hasChanged);
    const failing = runs.filter(({ after }) => after.status.lastMaintenance.state === "Failed");
    console.log(
      `      ${runs.length} runs: ${changing.length} change the Shoot, ${failing.length} fail, ${differing.length} differ`,
    );
    const described = differing.slice(0, 5).map(({ name, round, before, after, profile, ours }) => {
      const [spec, controller] = [before.spec, [outcomeOf(after), after.status.lastMaintenance]];
      const given = [spec.kubernetes.version, spec.maintenance.autoUpdate, spec.provider.workers, profile.spec];
      return JSON.stringify({ name, round, ours, controller, given });
    });
    assert.deepEqual(described, []);
    assert.equal(played.length, count);
    assert.ok(changing.length > count / 5 && failing.length > 0, "the cases are too tame to tell anything");
  });
});
