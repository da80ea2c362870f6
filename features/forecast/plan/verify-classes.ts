import type { CloudNames } from "../../../gardener/providers/provider";
import type { Worker, WorkerPool } from "../../../objects/worker";
import type { LiveShoot } from "./inputs";
import type { PoolState } from "./judge";
import { classHash, parseClassName } from "./machine-class";
import type { PoolView } from "./pool-view";
import { rulesFor } from "./provider-hash";

/** One thing that we compute, beside what the seed holds in its place. Null where either has none. */
export interface Comparison {
  readonly what: string;
  readonly computed: string | null;
  readonly held: string | null;
}

/** Those that the pool's Machines use. A pool without Machines has only names to go by. */
function classNames({ pool }: PoolView, live: LiveShoot): string[] {
  const inUse = live.machines?.flatMap((it) => (it.pool === pool.name ? (it.className ?? []) : [])) ?? [];
  const zones = (pool.zones ?? []).flatMap((zone, index) => [`-z${index + 1}`, `-${zone}`]);
  const deployments = ["", ...zones].map((zone) => `${live.namespace}-${pool.name}${zone}`);
  const named = live.classNames?.filter((name) => deployments.includes(parseClassName(name)?.stem ?? "")) ?? [];
  return [...new Set(inUse.length > 0 ? inUse : named)].sort();
}

/** Whether one zone of the pool has two classes. */
export function isRolling(view: PoolView, live: LiveShoot): boolean {
  const places = classNames(view, live).flatMap((name) => parseClassName(name) ?? []);
  return new Set(places.map(({ stem, zone }) => `${stem}/${zone}`)).size < places.length;
}

/** `note` says why there is no comparison. */
export function compareClasses(
  { view, hashVersion, key }: PoolState,
  live: LiveShoot,
  inWorker: WorkerPool | undefined,
): { comparisons: Comparison[]; note?: string } {
  const { provider } = view.providerInputs;
  const rules = rulesFor(view, view);
  if (rules.length === 0)
    return { comparisons: [], note: `the machine class hash of provider ${provider} is not known` };
  // The extension hashes the Worker's bytes, in which a null may have been dropped or kept.
  const providerConfig = inWorker?.providerConfig ?? view.providerInputs.providerConfig;
  const hashed = { ...view, providerInputs: { ...view.providerInputs, providerConfig } };
  const names = classNames(view, live);
  const comparisons = names.flatMap((name) => {
    const { hash: held = null, zone } = parseClassName(name) ?? {};
    const cloud = cloudNames(provider, live.worker, view.pool.name, zone);
    const hashes = cloud ? rules.map((each) => classHash([hashed, hashVersion], key, each, cloud)) : [];
    // Where the release is not known, any that fits may be the one.
    const computed = hashes.find((hash) => hash === held) ?? (hashes.includes(undefined) ? undefined : hashes.at(-1));
    return computed === undefined ? [] : { what: `hash of MachineClass ${name}`, computed, held };
  });
  if (comparisons.length > 0) return { comparisons };
  const note =
    names.length > 0
      ? "its machine class hash holds a value that the Worker does not tell"
      : "no machine class of it was read";
  return { comparisons, note };
}

/** Undefined where the hash may hold a name that the Worker does not report. */
function cloudNames(
  provider: string,
  worker: Worker | undefined,
  pool: string,
  zone: string | undefined,
): CloudNames | undefined {
  const reported = worker?.status?.providerStatus;
  const ofPool = <T extends { poolName: string }>(list: T[] | undefined): T | undefined =>
    list?.find(({ poolName }) => poolName === pool);
  if (provider !== "azure") return { serverGroup: ofPool(reported?.serverGroupDependencies)?.id };
  const infrastructure = worker?.spec.infrastructureProviderStatus;
  if (!infrastructure) return undefined;
  const { layout, subnets } = infrastructure.networks ?? {};
  const subnet = subnets?.find((it) => layout === "MultipleSubnet" && it.purpose === "nodes" && it.zone === zone);
  return {
    identity: infrastructure.identity?.id,
    scaleSet: ofPool(reported?.vmoDependencies)?.name,
    subnet: subnet?.migrated ? undefined : subnet?.name,
  };
}
