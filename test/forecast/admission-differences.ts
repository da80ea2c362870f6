import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { kinds } from "../../cluster/kinds";
import { applyManifest } from "../../features/forecast/plan/apply-manifest";
import { gardenShootOf } from "../../features/forecast/plan/live-garden";
import { ownershipOf } from "../../features/forecast/plan/ownership";
import { viewsOf } from "../../features/forecast/plan/pool-view";
import { admissionContext } from "../../features/forecast/plan/review-manifest";
import { dryRunShoot } from "../../features/forecast/read/dry-run";
import { isFatal } from "../../findings/problem";
import { behaviourOf, NEWEST_KNOWN } from "../../gardener/version-table";
import { cloudProfileSchema } from "../../objects/cloud-profile";
import { shootSchema } from "../../objects/shoot";
import { manifestOf } from "./garden-objects";

const inShoot = (field, ...values) => [(shoot) => shoot.spec, field, values];
const inKubernetes = (field, ...values) => [(shoot) => shoot.spec.kubernetes, field, values];
const inPool = (field, ...values) => [(_, pool) => pool, field, values];
const inMachine = (field, ...values) => [(_, pool) => pool.machine, field, values];
const image = (version) => ({ name: "alpha", version });

/** Where a field is, its name, and what it may be set to. The model leaves out the rules that bear on no node. */
const knobs = [
  inKubernetes("version", undefined, "1", "1.34", "1.35", "1.33.3", "1.34.1", "1.34.3", "1.34.9", "1.35.0", "1.36.0"),
  inKubernetes(
    "kubelet",
    undefined,
    { kubeReserved: { cpu: "0.1" } },
    { kubeReserved: { memory: "2048Mi" } },
    { maxParallelImagePulls: 3 },
    { evictionHard: { memoryAvailable: "5%" } },
  ),
  inKubernetes("kubeProxy", { mode: "IPVS" }, { enabled: false }),
  inShoot("systemComponents", undefined, { nodeLocalDNS: { enabled: true } }),
  inMachine("type", "large", "arm", "absent"),
  inMachine("architecture", "amd64", "arm64"),
  inMachine(
    "image",
    undefined,
    ...[undefined, "1", "1.1", "2", "1.0.0", "1.1.0", "1.1.2", "2.1.0", "3.0.0"].map(image),
  ),
  inPool("name", "b"),
  inPool(
    "kubernetes",
    undefined,
    { version: "1.33.3" },
    { version: "1.34" },
    { version: "1.36.0" },
    { kubelet: { cpuManagerPolicy: "static" } },
  ),
  inPool("volume", undefined, { size: "50Gi" }, { size: "51200Mi" }),
  inPool("cri", { name: "containerd" }),
  inPool("updateStrategy", "AutoRollingUpdate", "AutoInPlaceUpdate"),
  inPool("minimum", 0, 3),
  inPool("maxSurge", 2, "50%"),
];

const turn = fc
  .constantFrom(...knobs)
  .chain(([place, field, values]) => fc.constantFrom(...values).map((value) => [place, field, value]));

/** The manifests before the edits. `unborn` is not stored. */
const starts = {
  plain: undefined,
  unborn: undefined,
  rich(shoot, pool) {
    shoot.spec.kubernetes = { version: "1.34.1", kubelet: { kubeReserved: { cpu: "200m" } } };
    shoot.spec.systemComponents = { nodeLocalDNS: { enabled: true } };
    Object.assign(pool, { volume: { size: "50Gi" }, kubernetes: { version: "1.33.3" } });
  },
};

/** Sets the model of admission against the garden's dry run, on all that a pool's key and machine class are made from. */
export async function compareAdmission(garden, runs) {
  await garden.apply(["plain", "rich"].map((name) => manifestOf(name, starts[name])));
  const profile = cloudProfileSchema.parse(await garden.client.get(kinds.cloudProfile, { name: "main" }));
  const behaviour = behaviourOf(NEWEST_KNOWN);
  const target = { gardenerVersion: NEWEST_KNOWN, cloudProfiles: [profile], now: new Date() };
  const hashed = (shoot) =>
    Object.fromEntries(
      viewsOf(shoot, behaviour).map(({ pool, inputs }) => [pool.name, JSON.parse(JSON.stringify(inputs))]),
    );
  const cases = fc.sample(
    fc.tuple(fc.constantFrom(...Object.keys(starts)), fc.array(turn, { minLength: 1, maxLength: 3 })),
    { seed: 18, numRuns: runs },
  );
  const result = { differences: [], admitted: 0, refused: 0 };
  for (const [name, turns] of cases) {
    const written = manifestOf(name, (shoot, pool) => {
      starts[name]?.(shoot, pool);
      for (const [place, field, value] of turns) place(shoot, pool)[field] = value;
    });
    const value = JSON.parse(JSON.stringify(written));
    const manifest = { shoot: shootSchema.parse(value), document: { value } };
    const object = await garden.client.get(kinds.shoot, value.metadata);
    const stored = object && gardenShootOf(object).value;
    const context = admissionContext(manifest.shoot, stored, target, behaviour);
    const model = applyManifest(
      stored?.shoot,
      manifest.shoot,
      stored && ownershipOf(stored.shoot, manifest.shoot),
      context,
    );
    const server = await dryRunShoot(garden.client, manifest, stored);
    result[server.outcome]++;
    const errors = model.problems.filter(isFatal).map(({ message }) => message);
    const agree =
      server.outcome === "refused"
        ? errors.length > 0
        : errors.length === 0 && isDeepStrictEqual(hashed(model.shoot), hashed(server.shoot));
    if (agree) continue;
    const sides = { model: errors[0] ?? hashed(model.shoot), server: server.message ?? hashed(server.shoot) };
    result.differences.push(JSON.stringify({ name, edits: turns.map(([, field, to]) => [field, to]), ...sides }));
  }
  return result;
}
