import { atLeast, majorMinor, type Version, version as versionOf } from "./version";

export const FIRST_MINOR = 47;
export const LAST_MINOR = 155;
export const NEWEST_KNOWN = versionOf(`1.${LAST_MINOR}.0`);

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
  imagePrefixOnUpdate: [122, LAST_MINOR],
  /** A partial Kubernetes version resolves to `supported` versions only, and no longer to deprecated ones. */
  kubernetesPrefixSupportedOnly: [121, LAST_MINOR],
  /** A Shoot without a Kubernetes version gets the highest supported one. Before, it was refused. */
  defaultsKubernetesVersion: [75, LAST_MINOR],
  /** The default image version may be one that has expired or is not available yet. */
  defaultImageMayBeInactive: [121, LAST_MINOR],
  /** An image without flavors counts as fit for any machine when the default image is chosen. */
  defaultImageByFlavors: [125, LAST_MINOR],
  /** Self-hosted shoots without credentials get no default image, and their pools are updated in place. */
  selfHostedDefaults: [153, LAST_MINOR],
  /** `workersSettings.sysctls`, for the pools that have none of their own. */
  sharedSysctls: [155, LAST_MINOR],
  nodeRangeImmutable: [47, 95],
  exposureClassImmutable: [47, 138],
  /** `cloudProfileName` and `secretBindingName` end at Kubernetes 1.34. */
  retiresNamesAtKubernetes134: [130, LAST_MINOR],

  /** The annotation `gardener.cloud/timestamp` is in RFC 3339, and not in Go's own format. */
  rfc3339Timestamps: [70, LAST_MINOR],
  /** The operator needs an Extension for the garden's BackupEntry, beside that for its bucket. */
  gardenBackupEntry: [142, Number.POSITIVE_INFINITY],
  /** The operator encrypts with the provider that a key's Secret names, and not always with `aescbc`. */
  gardenEncryptionProviders: [141, Number.POSITIVE_INFINITY],
  /** Under gate `RemoveHTTPProxyLegacyPort`, gardenlet starts only if every shoot uses the unified proxy port. */
  proxyPortGate: [148, LAST_MINOR],
  proxyPortRemovedByDefault: [154, LAST_MINOR],

  /** Maintenance chooses versions by the rules that we know. */
  maintenanceRules: [89, LAST_MINOR],
  /** At Kubernetes 1.31, maintenance adds `systemReserved` to `kubeReserved`. */
  maintenanceMergesReservations: [106, 140],
  /** Maintenance stops updating images at a pool whose machine type has left the CloudProfile. */
  maintenanceNeedsMachineType: [125, LAST_MINOR],
  maintenanceByCapabilities: [128, LAST_MINOR],
  maintenanceOfInPlacePools: [128, LAST_MINOR],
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

/** For the rules that go on past the table, where there is no `Behaviour`. */
export function hasTrait({ minor }: Version, trait: Trait): boolean {
  return minor >= TABLE[trait][0] && minor <= TABLE[trait][1];
}

/** Faults that patch releases mended: the first release with each, and the first without it in each line. */
const FAULTS = {
  /** An edit to nothing but an image's `providerConfig` is discarded. */
  discardsImageConfigEdit: { since: "1.134.0", mended: ["1.146.5", "1.147.1"] },
  /** A control plane move restores the pool-hashes secret as immutable. */
  moveFreezesSecret: { since: "1.130.0", mended: ["1.130.1"] },
} as const satisfies Record<string, { since: string; mended: readonly string[] }>;

export function hasFault(release: Version, fault: keyof typeof FAULTS): boolean {
  const { since, mended } = FAULTS[fault];
  const mends = (fix: string, index: number): boolean =>
    atLeast(release, fix) && (index === mended.length - 1 || fix.startsWith(`${majorMinor(release)}.`));
  return atLeast(release, since) && !mended.some(mends);
}

/** Undefined outside the table. A gate that the version lacks, or has locked, has no effect. */
export function behaviourOf(version: Version, gates: FeatureGates = {}): Behaviour | undefined {
  const { major, minor } = version;
  if (major !== 1 || minor < FIRST_MINOR || minor > LAST_MINOR) return undefined;
  const has = (trait: Trait): boolean => hasTrait(version, trait);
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
