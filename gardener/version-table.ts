import type { Version } from "./version";

export const FIRST_MINOR = 47;
export const LAST_MINOR = 155;

/** The first and last minor of Gardener 1.x in which each behaviour holds. */
const TABLE = {
  /** The runtime `docker` is hashed like no runtime. */
  dockerUnhashed: [47, 87],
  /** Gate `UseGardenerNodeAgent` chooses between the downloader's names and the node agent's. */
  nodeAgentGate: [85, 89],
  nodeAgentByDefault: [89, LAST_MINOR],
  /** A pool without an image gets no OperatingSystemConfig. */
  skipsPoolWithoutImage: [47, 115],

  hashVersions: [97, LAST_MINOR],
  poolHashesSecret: [97, 145],
  /** `migrated: true` in the secret starts pools at hash version 1. */
  migratedPlaceholder: [97, 100],
  /** A control plane move does not restore the secret. */
  moveLosesSecret: [97, 129],
  hashVersion1: [47, 145],
  hashVersion2: [98, LAST_MINOR],
  /** Gate `NewWorkerPoolHash` chooses the latest hash version. */
  newHashGate: [98, 140],
  newHashByDefault: [126, LAST_MINOR],

  classHashesServiceAccountRotation: [48, LAST_MINOR],
  classHashesNodeLocalDns: [49, LAST_MINOR],
  /** node-local-dns is hashed only below Kubernetes 1.34, or with IPVS. */
  nodeLocalDnsRule: [126, LAST_MINOR],
  sumsSystemReserved: [102, 140],
  pendingWorkersRollouts: [112, LAST_MINOR],
  rolloutWorkersOperation: [132, LAST_MINOR],

  inPlaceUpdates: [113, LAST_MINOR],
  /** The version 1 key of an in-place pool leaves out the Kubernetes version. */
  inPlaceShortKey1: [119, 119],
  inPlaceImageNeverDowngrades: [136, LAST_MINOR],
  /** An in-place pool has a constant key and no entry in the secret. */
  inPlaceConstantKey: [120, LAST_MINOR],

  /** containerd is the default runtime only from Kubernetes 1.22. */
  containerdDefaultByKubernetes: [47, 73],
  /** `kubeReserved` is filled by an admission plugin, which can be switched off, and not by an API default. */
  reservationPlugin: [93, LAST_MINOR],
  /** A pool may be three minors behind a control plane on Kubernetes 1.28 or later, and not just two. */
  skewOfThreeMinors: [79, LAST_MINOR],
  poolMaySkipMinors: [89, LAST_MINOR],
  imagePrefixOnCreate: [111, LAST_MINOR],
  /** An edit to nothing but an image's `providerConfig` is discarded. 1.146.5 and 1.147.1 mend that. */
  discardsImageConfigEdit: [134, 147],
  imagePrefixOnUpdate: [122, LAST_MINOR],
  /** A partial Kubernetes version resolves to `supported` versions only, and no longer to deprecated ones. */
  kubernetesPrefixSupportedOnly: [121, LAST_MINOR],
} as const satisfies Record<string, readonly [first: number, last: number]>;

export type Trait = keyof typeof TABLE;
export type HashVersion = 1 | 2;
export type FeatureGates = Readonly<Record<string, boolean>>;

/** What one Gardener version does under one set of gardenlet feature gates. */
export interface Behaviour {
  readonly version: Version;
  readonly has: (trait: Trait) => boolean;
  /** Nodes run gardener-node-agent, and not the cloud-config downloader. */
  readonly nodeAgent: boolean;
  /** The hash version of new pools, and of pools whose stored hashes no longer match. */
  readonly latestHashVersion: HashVersion;
}

/** Undefined outside the table. A gate that the version lacks, or has locked, has no effect. */
export function behaviourOf(version: Version, gates: FeatureGates = {}): Behaviour | undefined {
  const { major, minor } = version;
  if (major !== 1 || minor < FIRST_MINOR || minor > LAST_MINOR) return undefined;
  const has = (trait: Trait): boolean => minor >= TABLE[trait][0] && minor <= TABLE[trait][1];
  const nodeAgent = (has("nodeAgentGate") ? gates.UseGardenerNodeAgent : undefined) ?? has("nodeAgentByDefault");
  const newHash = (has("newHashGate") ? gates.NewWorkerPoolHash : undefined) ?? has("newHashByDefault");
  return { version, has, nodeAgent, latestHashVersion: newHash ? 2 : 1 };
}

/** The gates that decide a key, each with the way to tell whether it is in effect. */
export const KEY_GATES: ReadonlyMap<string, (behaviour: Behaviour) => boolean> = new Map([
  ["NewWorkerPoolHash", ({ latestHashVersion }: Behaviour) => latestHashVersion === 2],
  ["UseGardenerNodeAgent", ({ nodeAgent }: Behaviour) => nodeAgent],
]);

const TURNING_POINTS = [...new Set(Object.values(TABLE).flatMap(([first, last]) => [first, last + 1]))].sort(
  (left, right) => left - right,
);

/** The minors after `from` and before `to` in which some behaviour starts or has just ended, in order. */
export function turningPoints(from: number, to: number): number[] {
  return TURNING_POINTS.filter((minor) => minor > from && minor < to);
}
