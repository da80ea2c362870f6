import { sha256 } from "../../../gardener/hash";
import { sortedJson } from "../../../gardener/json-text";
import { isKeyKnown } from "../../../gardener/pool-key";
import type { HashVersion } from "../../../gardener/version-table";
import type { Pool } from "../../../objects/pool";
import { isDisruptive, type Judgement, type PoolForecast, type Reason } from "./forecast";
import type { LiveMachine } from "./inputs";
import { judge, type NextState, type PoolState } from "./judge";
import type { NodesBefore } from "./nodes-before";
import { type PoolView, poolField, writtenProviderInputs } from "./pool-view";
import { isOutsideSpec } from "./provider-hash";
import { keepsZones } from "./rejections";

/** A shoot's pools before and after one reconcile. */
export interface Transition {
  readonly shoot: string;
  readonly before: readonly NodesBefore[];
  readonly after: readonly NextState[];
  readonly machines: readonly LiveMachine[] | undefined;
  /** Has the last word on a pool that stays, for what no hash shows. */
  readonly amend?: (judgement: Judgement, after: NextState) => Judgement;
}

export function poolForecasts(transition: Transition): PoolForecast[] {
  const { before, after, amend } = transition;
  const removed = before.filter(({ name }) => !after.some(({ view }) => view.pool.name === name));
  const added = after.filter(({ view }) => !before.some(({ name }) => name === view.pool.name));
  const renames = pairRenames(removed, added);
  const present = after.map((next) => {
    const { name } = next.view.pool;
    const old = before.find((nodes) => nodes.name === name);
    if (old) {
      const judgement = explainDrain(judgeNodes(old, next), next.view.pool);
      return entry(transition, old, next, amend?.(judgement, next) ?? judgement);
    }
    const reason = renames.get(name) ?? { cause: "edit", field: poolField(name), before: null, after: name };
    return entry(transition, undefined, next, { verdict: "create", reasons: [reason] });
  });
  const gone = removed.map((old) => {
    const edit: Reason = { cause: "edit", field: poolField(old.name), before: old.name, after: null };
    const reason = renames.get(old.name) ?? (old.view ? edit : (old.doubt ?? edit));
    return entry(transition, old, undefined, { verdict: "remove", reasons: [reason] });
  });
  return [...present, ...gone];
}

/** The entry of a pool whose keys cannot be worked out. `covered` is what its id must change with. */
export function keylessForecast(
  { shoot, machines }: Pick<Transition, "shoot" | "machines">,
  pool: Pick<Pool, "name" | "minimum" | "maximum">,
  { verdict, reasons }: Judgement,
  covered: unknown,
): PoolForecast {
  const none = { before: null, after: null };
  const id = approvalId(shoot, pool.name, [verdict, covered]);
  return {
    shoot,
    pool: pool.name,
    verdict,
    id,
    key: none,
    hashVersion: none,
    reasons,
    nodes: nodeCounts(pool, machines),
  };
}

/** Where the nodes may be in one of several states, a verdict stands only if it holds for each. */
function judgeNodes({ states, doubt }: NodesBefore, next: NextState): Judgement {
  const judgements = states.map((state) => judge(state, next));
  const likely = judgements[states.findIndex(({ hashVersion }) => hashVersion === next.hashVersion)] ?? judgements[0];
  if (likely && judgements.every(({ verdict }) => verdict === likely.verdict)) return likely;
  return { verdict: "unknown", reasons: [...(doubt ? [doubt] : []), ...(likely?.reasons ?? [])] };
}

/** How many nodes an in-place update replaces, if any. */
function inPlaceSurge({ updateStrategy, maxSurge = 0 }: Pool): string | undefined {
  const surge = String(maxSurge);
  return updateStrategy === "AutoInPlaceUpdate" && Number.parseInt(surge, 10) > 0 ? surge : undefined;
}

function explainDrain(judgement: Judgement, pool: Pool): Judgement {
  const surge = inPlaceSurge(pool);
  if (judgement.verdict !== "drain" || surge === undefined) return judgement;
  const note = "With a surge, that many nodes are replaced and not updated in place.";
  const reason: Reason = { cause: "edit", field: poolField(pool.name, "maxSurge"), before: surge, after: surge, note };
  return { ...judgement, reasons: [...judgement.reasons, reason] };
}

/** A pool that goes while one with the same machine type comes, or the only one of each, by both of their names. */
function pairRenames(removed: readonly NodesBefore[], added: readonly NextState[]): Map<string, Reason> {
  const renames = new Map<string, Reason>();
  const alone = removed.length === 1 && added.length === 1;
  for (const { name, view } of removed.toSorted((left, right) => (left.name < right.name ? -1 : 1))) {
    const [successor] = added
      .map((next) => next.view.pool)
      .filter((pool) => !renames.has(pool.name) && (alone || pool.machine.type === view?.pool.machine.type))
      .map((pool) => pool.name)
      .sort();
    if (successor === undefined) continue;
    const reason: Reason = {
      cause: "rename",
      field: poolField(name, "name"),
      before: name,
      after: successor,
      note: "A rename is no rolling update: the old pool's nodes are all deleted, with no regard to maxSurge or maxUnavailable.",
      advice: "Add the new pool first, and remove the old one in a later change.",
    };
    renames.set(name, reason).set(successor, reason);
  }
  return renames;
}

function entry(
  transition: Transition,
  old: NodesBefore | undefined,
  next: NextState | undefined,
  judgement: Judgement,
): PoolForecast {
  const { shoot, machines } = transition;
  const { verdict, reasons } = judgement;
  const pool = next?.view.pool ?? old?.view?.pool ?? { name: old?.name ?? "" };
  const key = {
    before: old?.key ?? null,
    after: next && isKeyKnown(next.view.inputs, next.hashVersion) ? next.key : null,
  };
  const causes = reasons.filter(isBeyondInputs);
  // Only a disruption's id is ever approved, and a large fleet is mostly quiet.
  const covered = isDisruptive(verdict)
    ? [
        hashed(old?.view),
        hashed(next?.view),
        causes.map(({ field, before, after }) => [field, before, after]),
        ...aggravations(old?.view, next?.view),
      ]
    : [];
  return {
    shoot,
    pool: pool.name,
    verdict,
    id: approvalId(shoot, pool.name, [verdict, key.before, key.after, covered]),
    key,
    hashVersion: {
      before: shownVersion(old?.states.length === 1 ? old.states[0] : undefined),
      after: shownVersion(next),
    },
    reasons,
    nodes: nodeCounts(old?.view?.pool ?? pool, machines, pool),
  };
}

/** A cause that the pool's hash inputs and keys do not show, and that its id must therefore cover by itself. */
function isBeyondInputs({ cause, field }: Reason): boolean {
  if (isOutsideSpec(field)) return true;
  return cause === "operation" || cause === "drift" || cause === "unknown-provider" || field === "spec.seedName";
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

/** Patch versions are left out: maintenance moves them between an approval and its use, and no hash holds them. */
function hashed(view: PoolView | undefined): unknown {
  return view && [{ ...view.inputs, kubernetes: view.inputs.kubernetes.minor }, writtenProviderInputs(view)];
}

function approvalId(shoot: string, pool: string, covered: unknown): string {
  return `${shoot}/${pool}@${sha256(sortedJson(covered)).slice(0, 8)}`;
}

/** Null for in-place pools, and before Gardener had hash versions. */
export function shownVersion(state: PoolState | undefined): HashVersion | null {
  return state && !state.view.inputs.inPlace && state.view.behaviour.has("hashVersions") ? state.hashVersion : null;
}

type Sized = Pick<Pool, "name" | "minimum" | "maximum">;

/** The old bounds are those of the nodes that are hit. The record of an owned pool has none. */
function nodeCounts(
  pool: Sized,
  machines: readonly LiveMachine[] | undefined,
  fallback: Sized = pool,
): PoolForecast["nodes"] {
  return {
    current: machines?.filter((machine) => machine.pool === pool.name).length ?? null,
    minimum: pool.minimum ?? fallback.minimum ?? 0,
    maximum: pool.maximum ?? fallback.maximum ?? 0,
  };
}
