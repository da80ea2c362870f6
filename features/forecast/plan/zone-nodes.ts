import { type Zone, zoneShare } from "../../../gardener/zone-shares";
import type { Pool } from "../../../objects/pool";
import type { LiveMachine } from "./inputs";

/** What decides how many nodes each zone of a pool has. */
export type Size = Pick<Pool, "minimum" | "maximum" | "zones">;

/** A pool without zones is one MachineDeployment, as a pool with one zone is. */
export function zonesOf({ zones }: Size): Zone[] {
  const count = zones?.length || 1;
  return Array.from({ length: count }, (_, index) => ({ index, count }));
}

export function zoneMaxima(size: Size): number[] {
  return zonesOf(size).map((zone) => zoneShare(size.maximum ?? 0, zone));
}

/** The number of Machines in each zone. Undefined if there is one whose zone cannot be told. */
export function machinesByZone(size: Size, machines: readonly LiveMachine[]): number[] | undefined {
  const { zones = [] } = size;
  if (zones.length <= 1) return [machines.length];
  const indices = machines.map((machine) => zoneIndex(machine, zones));
  return indices.includes(-1) ? undefined : zones.map((_, index) => indices.filter((it) => it === index).length);
}

/** After the pool's name, Azure puts `z` and the zone, Alibaba Cloud the zone, and the others `z` and its place. */
function zoneIndex({ name = "", pool, zone }: LiveMachine, zones: readonly string[]): number {
  if (zone !== undefined && zones.includes(zone)) return zones.indexOf(zone);
  const by = (text: (zone: string, index: number) => string): number =>
    zones.findIndex((each, index) => name.includes(`-${pool}-${text(each, index)}-`));
  const found = [by((each) => `z${each}`), by((each) => each), by((_, index) => `z${index + 1}`)];
  return found.find((index) => index >= 0) ?? -1;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
