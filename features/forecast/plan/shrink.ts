import { zoneShare } from "../../../gardener/zone-shares";
import { counted } from "../../shared/plan/counted";
import { isDisruptive, type Judgement, type Reason } from "./forecast";
import type { LiveMachine } from "./inputs";
import { poolField } from "./pool-view";
import { machinesByZone, type Size, sum, zoneMaxima, zonesOf } from "./zone-nodes";

/** How many running nodes a lower maximum takes. The two differ where the Machines do not tell. */
export interface Loss {
  readonly least: number;
  readonly most: number;
}

const NO_LOSS: Loss = { least: 0, most: 0 };

/**
 * Each zone is cut to its share of the maximum at once, whatever the other zones gain. `machines` are the pool's own.
 * Those above the old maximum are the surge of a roll, and would go anyway.
 */
export function lossOf(before: Size, after: Size, machines: readonly LiveMachine[] | undefined): Loss {
  if (before === after || before.maximum === undefined || after.maximum === undefined) return NO_LOSS;
  const [old, next] = [zoneMaxima(before), zoneMaxima(after)];
  // A zone that is dropped is refused or `unknown`, and is not counted here.
  const kept = old.map((maximum, index) => {
    const name = before.zones?.[index];
    return Math.min(maximum, next[name === undefined ? index : (after.zones?.indexOf(name) ?? 0)] ?? maximum);
  });
  const lost = (nodes: readonly number[]): number =>
    sum(kept.map((maximum, index) => Math.max(0, Math.min(nodes[index] ?? 0, old[index] ?? 0) - maximum)));

  const minima = zonesOf(before).map((zone) => zoneShare(before.minimum ?? 0, zone));
  if (!machines) return { least: lost(minima), most: lost(old) };
  const byZone = machinesByZone(before, machines);
  if (byZone) return { least: lost(byZone), most: lost(byZone) };
  const total = Math.min(machines.length, before.maximum);
  const least = Math.max(total - sum(kept), total >= sum(minima) ? lost(minima) : 0);
  return { least, most: lost(old.map(() => total)) };
}

/** Nodes that certainly go make a quiet pool `shrink`, and are a further reason of a disrupted one. */
export function withShrink(
  judgement: Judgement,
  pool: string,
  [before, after]: readonly [Size, Size],
  loss: Loss,
): Judgement {
  if (loss.least === 0) return judgement;
  const nodes = `${loss.least < loss.most ? "At least " : ""}${counted(loss.least, "running node")}`;
  const shares = `The maximum of each zone goes from ${zoneMaxima(before).join(", ")} to ${zoneMaxima(after).join(", ")}. `;
  const note = `${zonesOf(after).length > 1 ? shares : ""}${nodes} will be drained and deleted at once.`;
  const edit = (field: keyof Size): Reason => ({
    cause: "edit",
    field: poolField(pool, field),
    before: String(before[field] ?? ""),
    after: String(after[field] ?? ""),
  });
  const advice = "Raise the maximum so that each zone keeps its share, and lower it once the new zones have nodes.";
  const maximum = before.maximum === after.maximum ? [] : [edit("maximum")];
  const reasons =
    zonesOf(after).length > zonesOf(before).length
      ? [...maximum, { ...edit("zones"), note, advice }]
      : [{ ...edit("maximum"), note }];
  return isDisruptive(judgement.verdict)
    ? { ...judgement, reasons: [...judgement.reasons, ...reasons] }
    : { verdict: "shrink", reasons: [...reasons, ...judgement.reasons] };
}
