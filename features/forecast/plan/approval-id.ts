import { sha256 } from "../../../gardener/hash";
import { sortedJson, WrittenJson } from "../../../gardener/json-text";
import type { Pool } from "../../../objects/pool";
import { isDisruptive, type Reason, type RelatedIds, replacesNodes, type Verdict } from "./forecast";
import { paceChanges } from "./pace";
import { type PoolView, writtenProviderInputs } from "./pool-view";
import { doubtedEdits, isOutsideSpec } from "./provider-hash";
import { keepsZones } from "./rejections";
import { lossOf } from "./shrink";

/** A pool before or after a change. A record's view lacks what is not hashed, so `settings` has that. */
export interface Side {
  readonly view: PoolView | undefined;
  readonly settings: Pool | undefined;
  readonly key: string | null;
}

/** All that an id covers. Users keep ids in files, so what is added here may enter the digest only where it is set. */
export interface PoolChange {
  readonly shoot: string;
  readonly pool: string;
  readonly verdict: Verdict;
  readonly before: Side;
  readonly after: Side;
  readonly reasons: readonly Reason[];
  /** A lower maximum takes nodes. */
  readonly shrinks: boolean;
  /** How often the stack has replaced or drained the pool's nodes. Undefined where gardenlet does, and nobody counts. */
  readonly rolls: number | undefined;
}

export function approvalId(shoot: string, pool: string, covered: unknown): string {
  return `${shoot}/${pool}@${sha256(sortedJson(covered)).slice(0, 8)}`;
}

export function idOf(change: PoolChange): string {
  const { shoot, pool, verdict, before, after, reasons, rolls } = change;
  // Only a disruption's id is ever approved, and a large fleet is mostly quiet.
  const covered = isDisruptive(verdict)
    ? [
        hashed(before.view),
        hashed(after.view),
        reasons.filter(isBeyondInputs).map((reason) => [reason.field, reason.before, reason.after]),
        ...aggravations(before.view, after.view),
        ...settingChanges(change),
        ...reasons.flatMap((reason) => (reason.cause === "rename" ? { renamedTo: reason.after } : [])),
        ...(rolls ? [{ rolls }] : []),
      ]
    : [];
  return approvalId(shoot, pool, [verdict, before.key, after.key, covered]);
}

/** Undefined for most pools, which stay as they are. */
export function relatedIds(change: PoolChange): RelatedIds | undefined {
  const graver = replacesNodes(change.verdict) && !change.shrinks && mayShrink(change);
  const undoing = waysBack(change).map(idOf);
  const doubted = doubtedId(change);
  if (!graver && !doubted && undoing.length === 0) return undefined;
  return { graver: graver ? idOf({ ...change, shrinks: true }) : undefined, doubted, undoing };
}

/** Whoever approved an edit while its provider's hash was not known has approved the roll that it turns out to be. */
function doubtedId(change: PoolChange): string | undefined {
  const { verdict, before, after } = change;
  if (verdict !== "roll" || !before.view || !after.view || change.reasons.some(isBeyondInputs)) return undefined;
  const reasons = doubtedEdits(before.view, { ...after.view, providerInputs: writtenProviderInputs(after.view) });
  return reasons.length > 0 ? idOf({ ...change, verdict: "unknown", reasons }) : undefined;
}

/** The disruptions that would take the pool from where this change leaves it to where it is now. */
function waysBack(change: PoolChange): PoolChange[] {
  const { verdict, before, after, rolls } = change;
  const reasons = change.reasons.map((reason) => ({ ...reason, before: reason.after, after: reason.before }));
  const back = { ...change, before: after, after: before, reasons, shrinks: false };
  if (verdict === "create") return [{ ...back, verdict: "remove" }];
  const shrinking = mayShrink(back) ? [{ ...back, shrinks: true }] : [];
  if (!replacesNodes(verdict)) return shrinking.map((each) => ({ ...each, verdict: "shrink" }));
  return rolls === undefined ? [back, ...shrinking] : [];
}

function mayShrink({ before, after }: PoolChange): boolean {
  return !!before.settings && !!after.settings && lossOf(before.settings, after.settings, undefined).most > 0;
}

/** A cause that the pool's hash inputs and keys do not show, and that its id must therefore cover by itself. */
function isBeyondInputs({ cause, field }: Reason): boolean {
  if (isOutsideSpec(field)) return true;
  return cause === "operation" || cause === "drift" || cause === "unknown-provider" || field === "spec.seedName";
}

/** How many nodes an in-place update replaces, if any. */
export function inPlaceSurge({ updateStrategy, maxSurge = 0 }: Pool): string | undefined {
  const surge = String(maxSurge);
  return updateStrategy === "AutoInPlaceUpdate" && Number.parseInt(surge, 10) > 0 ? surge : undefined;
}

/** Settings that no hash holds, and that make a disruption graver. Most changes have none. */
function aggravations(old: PoolView | undefined, next: PoolView | undefined): object[] {
  if (!old || !next) return [];
  const maxSurge = inPlaceSurge(next.pool);
  const unattended =
    old.pool.updateStrategy === "ManualInPlaceUpdate" && next.pool.updateStrategy === "AutoInPlaceUpdate";
  return [
    ...(maxSurge === undefined ? [] : [{ maxSurge }]),
    ...(unattended ? [{ updateStrategy: next.pool.updateStrategy }] : []),
    ...(keepsZones(old, next) ? [] : [{ zones: [old.pool.zones, next.pool.zones] }]),
  ];
}

/** The number of nodes is left out: the autoscaler moves it between an approval and its use. */
function settingChanges({ before: { settings: old }, after: { settings: next }, shrinks }: PoolChange): unknown[] {
  if (!old || !next) return [];
  return [
    ...paceChanges(old, next).map(({ field, before, after }) => [field, before, after]),
    ...(shrinks ? [[old, next].map(({ maximum, zones }) => ({ maximum, zones }))] : []),
  ];
}

/** A view is part of several ids of its shoot, and of none of the next shoot's. */
const written = new Map<PoolView, WrittenJson>();
const MOST_WRITTEN = 100;

/** Patch versions are left out: maintenance moves them between an approval and its use, and no hash holds them. */
function hashed(view: PoolView | undefined): unknown {
  if (!view) return undefined;
  if (written.size >= MOST_WRITTEN) written.clear();
  const json =
    written.get(view) ??
    new WrittenJson([{ ...view.inputs, kubernetes: view.inputs.kubernetes.minor }, writtenProviderInputs(view)]);
  written.set(view, json);
  return json;
}
