import type { Diagnosis } from "../../../findings/finding";
import { valueAt } from "../../../input/document";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { type Rewrite, usesSharedToken } from "./cluster-ties";
import { isForDownloader, keyOf, liveKeyUsers } from "./keys-in-use";
import type { LiveNamespace } from "./live-namespace";
import { annotation, DIGEST_ANNOTATION } from "./marks";
import { isMigrated } from "./readiness";
import type { History } from "./shoot-history";
import type { PoolNodes, ShootNodes } from "./shoot-nodes";
import { writtenAt } from "./timestamps";
import { specDigest } from "./wanted-objects";

export interface PoolRewrite extends Rewrite {
  readonly pool: string;
}

/** What the nodes of this key run on: a node knows its key, and not its config's name, which a new image changes. */
export function configOnNodes({ key }: PoolNodes, configs: readonly LiveConfig[]): LiveConfig | undefined {
  return configs
    .filter((config) => config.spec.purpose === "reconcile" && keyOf(config) === key)
    .sort(
      (left, right) => Number(isMigrated(left)) - Number(isMigrated(right)) || writtenAt(right) - writtenAt(left),
    )[0];
}

/** Whether running nodes get other files is known exactly, from the digest of what was last sent. */
export function rewrites(pools: readonly PoolNodes[], configs: readonly LiveConfig[]): PoolRewrite[] {
  return pools.flatMap((pool) => {
    const [live, wanted] = [configOnNodes(pool, configs), pool.reconcile.spec];
    return live && annotation(live, DIGEST_ANNOTATION) !== specDigest(wanted) ? { pool: pool.name, live, wanted } : [];
  });
}

/** Why what is about to be written will not reach the nodes. */
export function stalenessWarnings(
  { layout, pools, agentRights }: ShootNodes,
  changed: readonly PoolRewrite[],
  { cluster, configs }: LiveNamespace,
): Diagnosis[] {
  const isNew = pools.some((pool) => !configOnNodes(pool, configs));
  const stuck = layout === "downloader" ? changed.length > 0 : isNew && configs.some(isForDownloader);
  const failed = valueAt(cluster, ["spec", "shoot", "status", "lastOperation", "state"]) === "Failed";
  const unauthorized =
    !agentRights && configs.some((config) => config.spec.purpose === "reconcile" && usesSharedToken(config.spec.files));
  return [
    ...(stuck ? [notDelivered] : []),
    ...(unauthorized ? [tokenDropped] : []),
    ...(failed && pools.length > 0 ? [shootFailed] : []),
  ];
}

/** Only the wanted configs move, so a key that is on its way out has none on the new seed. */
export function leftBehindWarnings({ origin, pools }: ShootNodes, { live }: History, here: LiveNamespace): Diagnosis[] {
  const present = [...pools.map(({ key }) => key), ...here.configs.map(keyOf)];
  const keys = liveKeyUsers(live).flatMap(({ key }) => (typeof key === "string" && !present.includes(key) ? key : []));
  if (!origin || keys.length === 0) return [];
  const message = `its Machines or Worker use ${[...new Set(keys)].sort().join(", ")}, for which the new seed gets neither config nor user data`;
  const fix = "Let the rollout end before the move, and make edits that roll a pool after it.";
  return [{ code: "old-key-left-behind", message, fix }];
}

const notDelivered = {
  code: "not-delivered",
  message:
    "its running nodes use the cloud-config downloader, to which the stack delivers nothing: they stay as they are",
  fix: "Replace these nodes, or leave the shoot to gardenlet until it runs the node agent.",
} as const;

const tokenDropped = {
  code: "agent-loses-access",
  message:
    "its node agents use the shared token, whose roles end with Gardener 1.123: they will fetch no configuration again",
  fix: "First apply a version from 1.109 to 1.123 with gate NodeAgentAuthorizer on, so that they get certificates.",
} as const;

const shootFailed = {
  code: "extension-skips-shoot",
  message: "its last operation in the Cluster is Failed, so the OS extension will not answer a write",
  fix: "Let gardenlet retry the operation first, or correct status.lastOperation.state of the Shoot in the Cluster.",
} as const;
