import { isKeyKnown } from "../../../gardener/pool-key";
import type { HashVersion } from "../../../gardener/version-table";
import type { Pool } from "../../../objects/pool";
import { approvalId, idOf, inPlaceSurge, type PoolChange, relatedIds } from "./approval-id";
import { isDisruptive, type Judgement, type PoolForecast, type Reason } from "./forecast";
import { impactOf } from "./impact";
import type { LiveMachine } from "./inputs";
import { judge, type NextState, type PoolState } from "./judge";
import type { NodesBefore } from "./nodes-before";
import { paceChanges } from "./pace";
import { poolField } from "./pool-view";
import { lossOf, withShrink } from "./shrink";

/** A shoot's pools before and after one reconcile. */
export interface Transition {
  readonly shoot: string;
  readonly before: readonly NodesBefore[];
  readonly after: readonly NextState[];
  readonly machines: readonly LiveMachine[] | undefined;
  /** Has the last word on a pool that stays, for what no hash shows. */
  readonly amend?: (judgement: Judgement, after: NextState) => Judgement;
  /** The size and pace that a pool had, which a record does not tell. @default those of its view */
  readonly settingsBefore?: (pool: Pool) => Pool;
  /** How often the stack has replaced or drained a pool's nodes. @default nobody counts */
  readonly rollsOf?: (pool: string) => number;
  /** Leaves the ids empty, which are a third of the work, for a caller that gives its own or none. @default false */
  readonly withoutIds?: boolean;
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
  { shoot, machines, provider }: Pick<Transition, "shoot" | "machines"> & { readonly provider: string },
  pool: Sized,
  { verdict, reasons }: Judgement,
  covered: unknown,
): PoolForecast {
  const none = { before: null, after: null };
  const id = approvalId(shoot, pool.name, [verdict, covered]);
  const own = machinesOf(pool.name, machines);
  return {
    shoot,
    pool: pool.name,
    verdict,
    id,
    key: none,
    hashVersion: none,
    reasons,
    nodes: nodeCounts(pool, own),
    underway: false,
    impact: impactOf(verdict, { provider, before: pool, after: pool, machines: own }),
  };
}

/** Where the nodes may be in one of several states, a verdict stands only if it holds for each. */
function judgeNodes({ states, doubt }: NodesBefore, next: NextState): Judgement {
  const judgements = states.map((state) => judge(state, next));
  const likely = judgements[states.findIndex(({ hashVersion }) => hashVersion === next.hashVersion)] ?? judgements[0];
  if (likely && judgements.every(({ verdict }) => verdict === likely.verdict)) return likely;
  return { verdict: "unknown", reasons: [...(doubt ? [doubt] : []), ...(likely?.reasons ?? [])] };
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

/** Adds what no hash shows: the nodes that a lower maximum takes, and the edits that set a disruption's pace. */
function withSettings(
  judgement: Judgement,
  before: Pool | undefined,
  after: Pool | undefined,
  machines: readonly LiveMachine[] | undefined,
): Judgement & { shrinks: boolean } {
  if (!before || !after) return { ...judgement, shrinks: false };
  const loss = lossOf(before, after, machines);
  const { verdict, reasons } = withShrink(judgement, after.name, [before, after], loss);
  const pace = isDisruptive(verdict) ? paceChanges(before, after) : [];
  return { verdict, reasons: [...reasons, ...pace], shrinks: loss.least > 0 };
}

function entry(
  transition: Transition,
  old: NodesBefore | undefined,
  next: NextState | undefined,
  judgement: Judgement,
): PoolForecast {
  const { shoot, settingsBefore, rollsOf, withoutIds } = transition;
  const after = next?.view.pool;
  const pool: Sized = after ?? old?.view?.pool ?? { name: old?.name ?? "" };
  const before = old?.view && (settingsBefore?.(after ?? old.view.pool) ?? old.view.pool);
  const machines = machinesOf(pool.name, transition.machines);
  const key = {
    before: old?.key ?? null,
    after: next && isKeyKnown(next.view.inputs, next.hashVersion) ? next.key : null,
  };
  const change: PoolChange = {
    shoot,
    pool: pool.name,
    ...withSettings(judgement, before, after, machines),
    before: { view: old?.view, settings: before, key: key.before },
    after: { view: next?.view, settings: after, key: key.after },
    rolls: rollsOf?.(pool.name),
  };
  const provider = next?.view.providerInputs.provider;
  return {
    shoot,
    pool: pool.name,
    verdict: change.verdict,
    id: withoutIds ? "" : idOf(change),
    key,
    hashVersion: {
      before: shownVersion(old?.states.length === 1 ? old.states[0] : undefined),
      after: shownVersion(next),
    },
    reasons: change.reasons,
    nodes: nodeCounts(old?.view?.pool ?? pool, machines, pool),
    underway: false,
    impact: impactOf(change.verdict, { provider, before: before ?? pool, after: pool, machines }),
    related: withoutIds ? undefined : relatedIds(change),
  };
}

function machinesOf(name: string, machines: Transition["machines"]): LiveMachine[] | undefined {
  return machines?.filter(({ pool }) => pool === name);
}

/** Null for in-place pools, and before Gardener had hash versions. */
export function shownVersion(state: PoolState | undefined): HashVersion | null {
  return state && !state.view.inputs.inPlace && state.view.behaviour.has("hashVersions") ? state.hashVersion : null;
}

type Sized = Pick<Pool, "name" | "minimum" | "maximum" | "zones">;

/** The old bounds are those of the nodes that are hit. The record of an owned pool has none. */
function nodeCounts(
  pool: Sized,
  machines: readonly LiveMachine[] | undefined,
  fallback: Sized = pool,
): PoolForecast["nodes"] {
  return {
    current: machines?.length ?? null,
    minimum: pool.minimum ?? fallback.minimum ?? 0,
    maximum: pool.maximum ?? fallback.maximum ?? 0,
  };
}
