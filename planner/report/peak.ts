import type { PoolForecast } from "../../features/forecast/plan/forecast";
import { sum } from "../../features/forecast/plan/zone-nodes";
import { counted } from "../../features/shared/plan/counted";
import { groupBy } from "../../input/group-by";
import { poolsOf, type Shoot } from "../../objects/shoot";

/** What the change asks of one quota, if all its shoots roll at once. */
export interface Peak {
  readonly provider: string;
  readonly region: string | null;
  readonly machineType: string;
  /** The most machines above the pools' present sizes. */
  readonly surge: number;
  /** Machines that come to this type and stay: those of pools that change to it, and the minimum of new pools. */
  readonly added: number;
}

function peakOf({ pool, verdict, impact, nodes, sides }: PoolForecast): Peak[] {
  const typeIn = (shoot: Shoot | undefined): string | undefined =>
    shoot && poolsOf(shoot).find(({ name }) => name === pool)?.machine.type;
  const machineType = typeIn(sides?.next);
  if (!sides || !impact || machineType === undefined) return [];
  const { provider, region = sides.stored?.spec.region ?? null } = sides.next.spec;
  const changesType = verdict === "roll" && typeIn(sides.stored) !== machineType;
  const created = verdict === "create" && !sides.next.spec.hibernation?.enabled;
  const added = changesType ? impact.nodes : created ? nodes.minimum : 0;
  return impact.surge + added > 0 ? [{ provider: provider.type, region, machineType, surge: impact.surge, added }] : [];
}

/** For each provider, region and machine type; the largest first. */
export function peaksOf(pools: readonly PoolForecast[]): Peak[] {
  const quotas = groupBy(pools.flatMap(peakOf), (it) => JSON.stringify([it.provider, it.region, it.machineType]));
  return [...quotas.values()]
    .map((all) => ({ ...all[0], surge: sum(all.map((it) => it.surge)), added: sum(all.map((it) => it.added)) }))
    .sort((left, right) => right.surge + right.added - left.surge - left.added);
}

export function peakText({ region, machineType, surge, added }: Peak): string {
  const stay = added > 0 ? ` (and ${counted(added, "node")} new to this type)` : "";
  return `${surge} ${machineType}${region === null ? "" : ` in ${region}`}${stay}`;
}
