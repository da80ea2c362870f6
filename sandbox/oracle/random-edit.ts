import { Dice } from "./dice";
import { type Knob, poolKnobs, shootKnobs } from "./knobs";
import type { Admission } from "./oracle";
import { kubernetesVersions, type Provider, profileOf, providers } from "./random-profile";
import type { Rotation, Rotations } from "./stored-shoot";

type Fields = Record<string, unknown>;
type Pool = Fields & { name: string };

export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Fields;
  readonly spec: Fields & {
    readonly kubernetes: { readonly version?: string };
    readonly provider: { readonly type: Provider; readonly workers: Pool[] };
  };
}

/** A Shoot that is applied and reconciled, and the manifest that is applied over it. Gardener may refuse either. */
export interface RandomEdit {
  readonly cloudProfile: object;
  readonly admission: Admission;
  readonly before: Manifest;
  /** Earlier credentials rotations, as the status shows them. */
  readonly rotations: Rotations;
  readonly after: Manifest;
  /** Whether the forecast is told the previous manifest, as in a pull request. */
  readonly withBase: boolean;
}

const operations = [
  ...["ca", "serviceaccount-key", "credentials"].flatMap((subject) =>
    ["start", "start-without-workers-rollout"].map((step) => `rotate-${subject}-${step}`),
  ),
  "rotate-ca-complete",
  "rotate-rollout-workers=web",
  "rotate-rollout-workers=web,db",
  "rotate-ssh-keypair",
  "rotate-observability-credentials",
  "rotate-ca-start;rotate-ssh-keypair",
  "rollout-workers=web",
  "rollout-workers=*",
  "reconcile",
];

export function randomEdit(seed: number): RandomEdit {
  const dice = new Dice(seed);
  const provider = dice.pick(providers);
  const admission = {
    resourceReservation: dice.pick(["static", "static", "gke", "off"] as const),
    nodeLocalDnsByDefault: dice.chance(20),
  };
  const before = randomShoot(dice, provider);
  const after = structuredClone(before);
  for (let count = dice.pick([1, 1, 1, 2, 3]); count > 0; count--) editOnce(dice, after);
  const rotations = {
    certificateAuthorities: randomRotation(dice, before),
    serviceAccountKey: randomRotation(dice, before),
  };
  return { cloudProfile: profileOf(provider), admission, before, rotations, after, withBase: dice.chance(70) };
}

function randomShoot(dice: Dice, type: Provider): Manifest {
  const workers = ["web", "db", "batch"].slice(0, dice.pick([1, 2, 2, 3])).map((name) => randomPool(dice, type, name));
  const spec = {
    cloudProfile: { name: type },
    credentialsBindingName: "cloud",
    region: "region",
    kubernetes: { version: dice.pick(["1.33.4", "1.33.9", "1.34.2", "1.35.1"]) },
    networking: { type: "calico", nodes: "10.250.0.0/16", pods: "100.96.0.0/11", services: "100.64.0.0/13" },
    maintenance: { timeWindow: { begin: "220000+0000", end: "230000+0000" } },
    provider: { type, workers },
  };
  for (const knob of shootKnobs) if (dice.chance(20)) turn(dice, spec, knob);
  return {
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "Shoot",
    metadata: { namespace: "garden-dev", name: "shop" },
    spec,
  };
}

function randomPool(dice: Dice, provider: Provider, name: string): Pool {
  const pool = {
    name,
    machine: { type: "small" },
    volume: { type: "fast", size: "50Gi" },
    minimum: 3,
    maximum: 6,
    zones: ["a"],
  };
  // A pool with any kubelet setting of its own takes none from the Shoot, and both kinds are wanted.
  const knobs = poolKnobs[provider].filter(([path]) => !path.startsWith("kubernetes.kubelet"));
  for (const knob of dice.chance(40) ? poolKnobs[provider] : knobs) if (dice.chance(15)) turn(dice, pool, knob);
  if (dice.chance(15)) Object.assign(pool, { updateStrategy: dice.pick(["AutoInPlaceUpdate", "ManualInPlaceUpdate"]) });
  return withTypedConfig(pool, provider);
}

/** Changes the manifest in one place. */
function editOnce(dice: Dice, manifest: Manifest): void {
  const { type, workers } = manifest.spec.provider;
  const pool = dice.pick(workers);
  const turnShoot = (): void => turn(dice, manifest.spec, dice.pick(shootKnobs));
  const turnPool = (): void => {
    turn(dice, pool, dice.pick(poolKnobs[type]));
    withTypedConfig(pool, type);
  };
  const upgrade = (): void => turn(dice, manifest.spec, upgradeKnob(manifest));
  const operate = (): void =>
    setAt(manifest.metadata, ["annotations", "gardener.cloud/operation"], dice.pick(operations));
  const reshape = dice.pick([
    () => workers.push(randomPool(dice, type, `new${workers.length}`)),
    () => workers.length > 1 && workers.splice(workers.indexOf(pool), 1),
    () => workers.reverse(),
    () => Object.assign(pool, { name: `${pool.name}2` }),
  ]);
  const edits = [
    turnPool,
    turnPool,
    turnPool,
    turnPool,
    turnPool,
    turnShoot,
    turnShoot,
    turnShoot,
    upgrade,
    operate,
    reshape,
  ];
  const text = JSON.stringify(manifest);
  dice.pick(edits)();
  if (JSON.stringify(manifest) === text) editOnce(dice, manifest);
}

/** Any other version would nearly always be refused, as a downgrade or for skipping a minor. */
function upgradeKnob({ spec }: Manifest): Knob {
  const now = Math.max(kubernetesVersions.indexOf(spec.kubernetes.version ?? ""), 0);
  return ["kubernetes.version", kubernetesVersions.slice(now, now + 3)];
}

function randomRotation(dice: Dice, { spec }: Manifest): Rotation | undefined {
  const [earlier, lastInitiationTime] = [
    "2026-03-01T08:00:00Z",
    dice.pick(["2026-09-01T10:20:30Z", "2026-10-05T00:00:00Z"]),
  ];
  const waiting = spec.provider.workers.filter((_, index) => index === 0 || dice.chance(60));
  const pendingWorkersRollouts = waiting.map(({ name }) => ({
    name,
    lastInitiationTime: dice.pick([earlier, undefined]),
  }));
  return dice.pick([
    undefined,
    undefined,
    { phase: "Completed", lastInitiationTime },
    { phase: dice.pick(["Completed", "Prepared"]), lastInitiationTime },
    { phase: "WaitingForWorkersRollout", lastInitiationTime, pendingWorkersRollouts },
  ]);
}

function withTypedConfig(pool: Pool, provider: Provider): Pool {
  const type = { apiVersion: `${provider}.provider.extensions.gardener.cloud/v1alpha1`, kind: "WorkerConfig" };
  return pool.providerConfig ? Object.assign(pool, { providerConfig: { ...type, ...pool.providerConfig } }) : pool;
}

function turn(dice: Dice, target: Fields, [path, values]: Knob): void {
  setAt(target, path.split("."), structuredClone(dice.pick(values)));
}

/** Undefined removes the field, and leaves the mappings around it as they are. */
function setAt(target: Fields, [field = "", ...rest]: readonly string[], value: unknown): void {
  if (rest.length > 0) {
    if (value !== undefined) target[field] ??= {};
    if (target[field]) setAt(target[field] as Fields, rest, value);
  } else if (value === undefined) delete target[field];
  else target[field] = value;
}
