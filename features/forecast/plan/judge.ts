import type { HashVersionChoice } from "../../../gardener/hash-versions";
import { sortedJson } from "../../../gardener/json-text";
import { POOL_HASHES_SECRET } from "../../../gardener/pool-hashes";
import { poolKey } from "../../../gardener/pool-key";
import type { HashVersion } from "../../../gardener/version-table";
import { inputReasons } from "./edit-reasons";
import type { Judgement, Reason } from "./forecast";
import { changedLeaves, liveChanges } from "./live-changes";
import { changedInputs, type Hashed } from "./machine-class";
import { type PoolView, poolField, viewOf } from "./pool-view";
import { doubted, providerEffect } from "./provider-hash";
import { keepsZones } from "./rejections";

/** A pool with the hash version that its nodes are on. */
export interface PoolState {
  readonly view: PoolView;
  readonly hashVersion: HashVersion;
  readonly key: string;
}

export interface NextState extends PoolState, HashVersionChoice {}

export const SECRET_FIELD = `secret ${POOL_HASHES_SECRET}`;

/** Whether the pool gets a new machine class, or a new in-place hash. */
export function disrupts(before: PoolState, after: PoolState): boolean {
  // The key is part of every class hash but that of version 1, and the two formulas never agree. A version 1 key that
  // the old settings do not give was made for another minor or runtime, which are hashed.
  if (before.key !== after.key && (before.hashVersion === 2 || after.hashVersion === 2 || isStale(before))) return true;
  const [old, next] = [hashed(before), hashed(after)];
  return changedInputs(old, next).length > 0 || providerEffect(old, next).changes.length > 0;
}

function hashed({ view, hashVersion }: PoolState): Hashed {
  return [view, hashVersion];
}

/** What happens to nodes in the first state when their pool is reconciled to the second. */
export function judge(before: PoolState, after: NextState): Judgement {
  const zones = keepsZones(before.view, after.view) ? [] : [zonesReason(before.view, after.view)];
  if (disrupts(before, after)) {
    const reasons = [...disruptionReasons(before, after), ...zones];
    return { verdict: after.view.inputs.inPlace ? "drain" : "roll", reasons };
  }
  const doubts = [...providerEffect(hashed(before), hashed(after)).doubts, ...doubted(after.view, zones)];
  if (doubts.length > 0) return { verdict: "unknown", reasons: doubts };
  const live = [...liveChanges(before.view, after.view), ...upgradeUpdate(before, after)];
  return { verdict: live.length > 0 ? "live" : "none", reasons: [...live, ...laterNodesOnly(before.view, after.view)] };
}

function disruptionReasons(before: PoolState, after: NextState): Reason[] {
  // The old settings as the new Gardener sees them: what differs from here on is the edit, and up to here the upgrade.
  const upgraded = viewOf(before.view.shoot, before.view.pool, after.view.behaviour);
  const edits = [...new Set([after.hashVersion, before.hashVersion])].flatMap((hashVersion) => {
    const old: Hashed = [upgraded, hashVersion];
    const next: Hashed = [after.view, hashVersion];
    return [
      ...changedInputs(old, next).flatMap((input) => inputReasons(input, upgraded, after.view)),
      ...providerEffect([before.view, hashVersion], next).changes,
    ];
  });
  // A mismatch of either stored key moves a pool to the latest version, so the formulas of both count.
  const judged = after.because === "mismatch" ? 2 : before.hashVersion;
  const rehashed = changedInputs([before.view, judged], [upgraded, judged]);
  const reasons = [
    ...new Map(edits.map((reason) => [reason.field, reason])).values(),
    ...(rehashed.length > 0
      ? [upgradeReason(before, after, `This version hashes ${rehashed.join(" and ")} differently.`)]
      : []),
  ];
  const outside = switchReason(before, after) ?? (reasons.length === 0 ? staleReason(before, after) : undefined);
  return outside ? [...reasons, outside] : reasons;
}

/** Why the hash version changes, where an edit does not explain it. */
function switchReason(before: PoolState, after: NextState): Reason | undefined {
  const [old, next] = [before.view.behaviour, after.view.behaviour];
  const change = { before: `hash version ${before.hashVersion}`, after: `hash version ${after.hashVersion}` };
  if (after.view.inputs.inPlace && old.has("inPlaceConstantKey") !== next.has("inPlaceConstantKey")) {
    return upgradeReason(before, after, "From 1.120 an in-place pool has a constant key, and so a new machine class.");
  }
  if (before.hashVersion === after.hashVersion) return undefined;
  if (after.because === "fixed") {
    return upgradeReason(
      before,
      after,
      `This version has no hash version ${before.hashVersion}, which the pool is still on.`,
    );
  }
  if (after.because === "no-entry" && !old.has("poolHashesSecret")) {
    const note = `Without a pool-hashes secret, pools start at hash version ${after.hashVersion}.`;
    return { ...upgradeReason(before, after, note), advice: "Upgrade one minor at a time." };
  }
  if (after.because === "mismatch") {
    if (after.hashVersion === 2) return undefined;
    const note = "With the gate off, a pool whose hashes change drops back to hash version 1.";
    return { cause: "feature-gate", field: "NewWorkerPoolHash", before: null, after: "false", note };
  }
  const note = {
    "no-entry": "The secret has lost this pool's entry, so the pool starts again at the latest hash version.",
    placeholder: "The secret is only the migration placeholder, which does not keep this pool's hash version.",
    match: "The secret names another hash version than the nodes are on.",
  }[after.because];
  const advice = `Before the next reconcile, give the pool an entry with currentVersion: ${before.hashVersion} in the secret.`;
  return {
    cause: after.because === "match" ? "stale-secret" : "lost-secret",
    field: SECRET_FIELD,
    ...change,
    note,
    advice,
  };
}

function isStale({ view, hashVersion, key }: PoolState): boolean {
  return key !== poolKey(view.inputs, hashVersion, view.behaviour);
}

function staleReason(before: PoolState, after: NextState): Reason {
  const note = !isStale(before)
    ? "The secret holds a second key for this pool that its settings do not give, so it moves to the latest hash version."
    : "The live Shoot does not give the key in the secret: a reconcile of an earlier change is still to come.";
  return { cause: "stale-secret", field: SECRET_FIELD, before: before.key, after: after.key, note };
}

function upgradeReason(before: PoolState, after: PoolState, note: string): Reason {
  const [old, next] = [before.view.behaviour.version.text, after.view.behaviour.version.text];
  return { cause: "upgrade", field: "gardenerVersion", before: old, after: next, note };
}

function upgradeUpdate(before: PoolState, after: PoolState): Reason[] {
  if (before.view.behaviour.version.text !== after.view.behaviour.version.text) {
    return [
      upgradeReason(
        before,
        after,
        after.view.extension
          ? "Files and units are updated on the running nodes."
          : "Files and units are updated on the running nodes. A new release of the provider extension may still roll them.",
      ),
    ];
  }
  if (before.view.behaviour.nodeAgent === after.view.behaviour.nodeAgent) return [];
  const [old, next] = [String(before.view.behaviour.nodeAgent), String(after.view.behaviour.nodeAgent)];
  return [{ cause: "feature-gate", field: "UseGardenerNodeAgent", before: old, after: next }];
}

function zonesReason({ pool: old }: PoolView, { pool: next }: PoolView): Reason {
  return {
    cause: "edit",
    field: poolField(next.name, "zones"),
    before: sortedJson(old.zones),
    after: sortedJson(next.zones ?? []),
  };
}

function laterNodesOnly(before: PoolView, after: PoolView): Reason[] {
  const volumes = ({ providerInputs: { dataVolumes, encrypted } }: PoolView): object => ({
    dataVolumes,
    volume: { encrypted },
  });
  if (before.pool === after.pool) return [];
  const note = "The provider does not hash this, so only nodes that are created later get it.";
  return changedLeaves(poolField(after.pool.name), volumes(before), volumes(after)).map((reason) => ({
    ...reason,
    note,
  }));
}
