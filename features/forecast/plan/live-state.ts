import type { Checked } from "../../../findings/finding";
import { isFatal } from "../../../findings/problem";
import { decodePoolHashes, NO_POOL_HASHES, type PoolHashes } from "../../../gardener/pool-hashes";
import { parseVersion, type Version, version } from "../../../gardener/version";
import { type Behaviour, behaviourOf } from "../../../gardener/version-table";
import { jsonAs } from "../../../input/json-as";
import { poolsOf, type Shoot, shootSchema } from "../../../objects/shoot";
import { admit } from "./admission";
import type { LiveShoot, Target } from "./inputs";
import { manifestFinding } from "./manifest-findings";
import { candidateStates, workerKey } from "./nodes-before";
import { isPartial } from "./offered-versions";
import { shootName, viewsOf } from "./pool-view";
import { corruptSecret } from "./reconcile";
import { admissionContext } from "./review-manifest";

/** A Shoot that names no version is taken to run the target's, unless it has a secret that the target never writes. */
export function runningVersion(live: LiveShoot, { gardenerVersion }: Target): Version {
  const named = parseVersion(live.shoot.status?.gardener?.version ?? "");
  const outlived = live.poolHashes !== undefined && behaviourOf(gardenerVersion)?.has("hashVersion1") === false;
  return named ?? (outlived ? version("1.145.0") : gardenerVersion);
}

/**
 * Whether the Shoot has passed a Gardener API server, which always fills in these fields. In a test rig, a Cluster may
 * hold a manifest as it was written.
 */
function isDefaulted(shoot: Shoot): boolean {
  const { failSwapOn, imageGCHighThresholdPercent } = shoot.spec.kubernetes?.kubelet ?? {};
  const filled = failSwapOn !== undefined && imageGCHighThresholdPercent !== undefined;
  return hasVersions(shoot) && (filled || poolsOf(shoot).length === 0);
}

function hasVersions(shoot: Shoot): boolean {
  const versions = [
    shoot.spec.kubernetes?.version,
    ...poolsOf(shoot).flatMap((pool) => pool.kubernetes?.version ?? []),
  ];
  return !versions.some(isPartial) && poolsOf(shoot).every(({ machine }) => machine.image?.version !== undefined);
}

/** The Cluster's Shoot as the nodes were made from it: as it is, unless only its defaulted form gives their keys. */
export function storedShoot(live: LiveShoot, target: Target, behaviour: Behaviour): Checked<Shoot> {
  const asItIs = { value: live.shoot, findings: [] };
  if (isDefaulted(live.shoot)) return asItIs;
  if (!hasVersions(live.shoot) || live.noSeed) return defaultedShoot(live, target, behaviour);
  const seen = [...(live.poolHashes?.split(/\s+/) ?? []), ...(live.worker?.spec.pools?.map(workerKey) ?? [])];
  const matches = (shoot: Shoot): number =>
    viewsOf(shoot, behaviour)
      .flatMap(candidateStates)
      .filter(({ key }) => seen.includes(key)).length;
  const asWritten = matches(live.shoot);
  if (asWritten === new Set(seen.filter((word) => word?.startsWith("gardener-node-agent-"))).size) return asItIs;
  const completed = defaultedShoot(live, target, behaviour);
  return completed.value && matches(completed.value) > asWritten ? completed : asItIs;
}

/** The Cluster's Shoot, completed if no Gardener API server has done so. */
export function defaultedShoot(live: LiveShoot, target: Target, behaviour: Behaviour): Checked<Shoot> {
  if (isDefaulted(live.shoot)) return { value: live.shoot, findings: [] };
  const context = admissionContext(live.shoot, { cloudProfile: live.cloudProfile }, target, behaviour);
  const copy = live.cloudProfile && { spec: live.cloudProfile.spec, current: false };
  const { shoot, problems } = admit(live.shoot, { ...context, profile: copy ?? context.profile });
  const file = live.noSeed ? "before the change" : `Cluster ${live.namespace}`;
  const inCluster = { shoot, locate: () => ({ file }) };
  const findings = problems.filter(isFatal).map((problem) => manifestFinding(inCluster, problem));
  return { value: findings.length > 0 ? undefined : { ...shoot, status: live.shoot.status }, findings };
}

/** What may be concluded from a live shoot about its garden's admission. */
export function asWitness({ shoot, cloudProfile }: LiveShoot): Partial<LiveShoot> {
  return isDefaulted(shoot) ? { shoot, cloudProfile } : { cloudProfile };
}

/** A version that does not read the secret does not mind a corrupt one. */
export function readSecret(live: LiveShoot, behaviour: Behaviour): Checked<PoolHashes> {
  const decoded = decodePoolHashes(live.poolHashes ?? "");
  if (!("problem" in decoded)) return { value: decoded, findings: [] };
  if (!behaviour.has("poolHashesSecret")) return { value: NO_POOL_HASHES, findings: [] };
  const owner = { shoot: shootName(live.shoot), namespace: live.namespace };
  return { value: undefined, findings: [corruptSecret(owner, decoded.problem)] };
}

/**
 * A hibernated shoot has none, whether or not they were read. A running one with a minimum has some, so if a file has
 * only those of other shoots, its own were not read.
 */
export function machinesOf({ machines, shoot }: LiveShoot): LiveShoot["machines"] {
  const { hibernated, lastOperation } = shoot.status ?? {};
  if (hibernated) return machines ?? [];
  const hasNodes = lastOperation?.state === "Succeeded" && poolsOf(shoot).some(({ minimum = 0 }) => minimum > 0);
  return hasNodes && machines?.length === 0 ? undefined : machines;
}

export function lastApplied({ metadata }: Shoot): Shoot | undefined {
  const text = metadata.annotations?.["kubectl.kubernetes.io/last-applied-configuration"];
  return text === undefined ? undefined : jsonAs(shootSchema, text);
}

/** The Cluster is written early in a shoot's creation, long before the secret and the Worker. */
export function isBeingCreated({ shoot, poolHashes, worker, machines, noSeed }: LiveShoot): boolean {
  const { type, state } = shoot.status?.lastOperation ?? {};
  return (
    !noSeed && type === "Create" && state !== "Succeeded" && poolHashes === undefined && !worker && !machines?.length
  );
}
