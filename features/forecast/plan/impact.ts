import { rollLimits, type Zone, zoneAmount, zoneShare } from "../../../gardener/zone-shares";
import type { Pool } from "../../../objects/pool";
import type { Impact, PoolForecast, Verdict } from "./forecast";
import type { LiveMachine } from "./inputs";
import { type Pace, rollAmounts } from "./pace";
import { lossOf } from "./shrink";
import { machinesByZone, type Size, sum, zoneMaxima, zonesOf } from "./zone-nodes";

export interface HitPool {
  readonly provider: string | undefined;
  readonly before: Size;
  readonly after: Size & Pace & Pick<Pool, "updateStrategy">;
  /** The pool's own. Where none were read, it is taken to be at its maximum. */
  readonly machines: readonly LiveMachine[] | undefined;
}

/** An `unknown` pool is counted as if it rolled. */
export function impactOf(verdict: Verdict, pool: HitPool): Impact {
  switch (verdict) {
    case "roll":
    case "drain":
    case "unknown":
      return rollImpact(pool);
    case "remove":
      return atOnce(pool.machines?.length ?? pool.before.maximum ?? 0);
    case "shrink":
      return atOnce(lossOf(pool.before, pool.after, pool.machines).most);
    case "create":
    case "live":
    case "none":
      return atOnce(0);
  }
}

/** The nodes that the disruptions of these pools take. */
export function nodesHit(pools: readonly Pick<PoolForecast, "impact" | "nodes">[]): number {
  return sum(pools.map(({ impact, nodes }) => impact?.nodes ?? nodes.current ?? nodes.maximum));
}

function atOnce(nodes: number): Impact {
  return { nodes, surge: 0, unavailable: nodes, rounds: Math.min(nodes, 1) };
}

/** One zone's share of a roll. */
export interface ZoneImpact extends Impact {
  /** A node goes before its replacement exists. */
  readonly drainsFirst: boolean;
}

/** Each zone is a MachineDeployment of its own, and all of them roll at the same time. */
function rollImpact(pool: HitPool): Impact {
  const zones = zoneImpacts(pool);
  return {
    nodes: sum(zones.map(({ nodes }) => nodes)),
    surge: sum(zones.map(({ surge }) => surge)),
    unavailable: sum(zones.map(({ unavailable }) => unavailable)),
    rounds: Math.max(...zones.map(({ rounds }) => rounds)),
  };
}

export function zoneImpacts(pool: HitPool): ZoneImpact[] {
  const { before, after, machines } = pool;
  const present = machines
    ? (machinesByZone(before, machines) ?? zonesOf(before).map((zone) => zoneShare(machines.length, zone)))
    : zoneMaxima(before);
  const count = Math.max(present.length, zonesOf(after).length);
  return present.map((nodes, index) => zoneImpact(pool, nodes, { index, count }));
}

/** Nodes above the zone's maximum go at once, and the rest are replaced. */
function zoneImpact({ provider, after }: HitPool, nodes: number, zone: Zone): ZoneImpact {
  const replaced = after.maximum === undefined ? nodes : Math.min(nodes, zoneShare(after.maximum, zone));
  const replicas = Math.max(replaced, zoneShare(after.minimum ?? 0, zone));
  const { maxSurge, maxUnavailable } = rollAmounts(after, after.updateStrategy);
  // Provider local alone gives each zone the whole of both.
  const among = provider === "local" ? { index: 0, count: 1 } : zone;
  const { surge, unavailable } = rollLimits(
    zoneAmount(maxSurge, after.maximum ?? 0, among),
    zoneAmount(maxUnavailable, after.minimum ?? 0, among),
    replicas,
  );
  return {
    nodes,
    surge: Math.min(surge, replaced),
    unavailable: Math.min(unavailable, replaced) + nodes - replaced,
    rounds: Math.max(Math.ceil(replaced / (surge + unavailable)), Math.min(nodes, 1)),
    drainsFirst: Math.min(unavailable, replaced) > 0,
  };
}
