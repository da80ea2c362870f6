// What a garden has stored and the nodes may not have yet.
import { type Finding, info, warning } from "../../../findings/finding";
import { sortedJson } from "../../../gardener/json-text";
import type { Shoot } from "../../../objects/shoot";
import { approvalId } from "./approval-id";
import { digestedSpec } from "./digested-spec";
import { type Forecast, isDisruptive, type PoolForecast, type Reason } from "./forecast";
import type { LiveShoot } from "./inputs";
import { type Operation, touchesNodes } from "./operations";
import { shootName } from "./pool-view";

const READ_SEED =
  "Read the seed too, with --kubeconfig or under seeds in the landscape file, to see what the nodes run.";

function isConfined({ spec }: Shoot): boolean {
  return spec.maintenance?.confineSpecUpdateRollout === true;
}

/** Whether the garden has a spec, or a rotation, that the seed has not been given. */
export function isAheadOfSeed({ shoot, reconciled }: LiveShoot): boolean {
  // A rotation's phase may move on after gardenlet has written the Cluster, and no key holds it.
  const applied = ({ spec, status }: Shoot): string => {
    const { certificateAuthorities, serviceAccountKey } = status?.credentials?.rotation ?? {};
    const rotations = [certificateAuthorities, serviceAccountKey];
    return sortedJson([spec, rotations.map((it) => [it?.lastInitiationTime, it?.pendingWorkersRollouts])]);
  };
  return reconciled !== undefined && applied(shoot) !== applied(reconciled);
}

/** Whether the change starts a reconcile of a confined shoot, which takes every held edit along. */
function releasesHeld(stored: Shoot, next: Shoot, asked: readonly Operation[]): boolean {
  const sleeps = ({ spec }: Shoot): boolean => spec.hibernation?.enabled === true;
  const starts = (operation: Operation): boolean =>
    operation.annotation === "gardener.cloud/operation" &&
    (touchesNodes(operation) || /^(reconcile$|maintain$|rotate-)/.test(operation.name));
  return !isConfined(next) || sleeps(stored) !== sleeps(next) || asked.some(starts);
}

/** Adds what the garden has accepted and gardenlet is yet to carry out. `asked` are the manifest's operations. */
export function withUnreconciled(
  forecast: Forecast,
  live: LiveShoot,
  next: Shoot,
  asked: readonly Operation[],
): Forecast {
  const { shoot, noSeed } = live;
  if (forecast.pools.length === 0 || (!noSeed && !live.reconciled)) return forecast;
  if (!isConfined(shoot)) return noSeed && isStarting(shoot) ? withStarting(forecast, shoot) : forecast;
  const released = releasesHeld(shoot, next, asked);
  if (!noSeed) {
    const held = isAheadOfSeed(live) && forecast.pools.some(({ underway }) => underway);
    return held ? { ...forecast, findings: [...forecast.findings, heldNotice(shoot, released)] } : forecast;
  }
  const reconciledAt = shoot.status?.lastOperation?.lastUpdateTime;
  const written = Date.parse(noSeed.specWrittenAt ?? "") > Date.parse(reconciledAt ?? "");
  // Without both times, nothing shows that no edit is held.
  const mayHold = written || (released && (!noSeed.specWrittenAt || !reconciledAt));
  const notice = written ? heldNotice(shoot, released) : confinedNotice(shoot);
  const pools = mayHold ? forecast.pools.map((pool) => heldPool(pool, shoot, released)) : forecast.pools;
  return { ...forecast, pools, findings: [...forecast.findings, notice] };
}

function heldPool(pool: PoolForecast, stored: Shoot, released: boolean): PoolForecast {
  if (isDisruptive(pool.verdict) || pool.verdict === "create") return pool;
  const reason: Reason = {
    cause: "no-seed",
    field: "spec.maintenance.confineSpecUpdateRollout",
    before: null,
    after: null,
    note: `Earlier edits may be held, and ${released ? "this change releases them" : "take effect in the next maintenance window"}. The garden does not tell which.`,
    advice: READ_SEED,
  };
  const id = approvalId(pool.shoot, pool.pool, ["unknown", "held", digestedSpec(stored)]);
  const key = { ...pool.key, before: null };
  return { ...pool, verdict: "unknown", id, key, reasons: [reason, ...pool.reasons], underway: !released };
}

function heldNotice(shoot: Shoot, released: boolean): Finding {
  const held = "confineSpecUpdateRollout holds edits that the garden has accepted since the last reconcile";
  return released
    ? warning("edits-held", shootName(shoot), `${held}, and this change releases them`, "Expect their effect at once.")
    : info("edits-held", shootName(shoot), held, "Expect their effect in the next maintenance window.");
}

function confinedNotice(shoot: Shoot): Finding {
  const message = "with confineSpecUpdateRollout, earlier edits may be held that the verdicts do not include";
  return info("edits-may-be-held", shootName(shoot), message, READ_SEED);
}

/** gardenlet has not taken up the last edit, or is still giving the nodes new credentials. */
function isStarting({ metadata, status }: Shoot): boolean {
  const rotations = Object.values(status?.credentials?.rotation ?? {});
  const observed = status?.observedGeneration ?? Number.POSITIVE_INFINITY;
  return (metadata.generation ?? 0) > observed || rotations.some((rotation) => rotation?.phase === "Preparing");
}

function withStarting(forecast: Forecast, shoot: Shoot): Forecast {
  const message = "an earlier change is not reconciled yet, and the garden does not tell what it does to the nodes";
  const isQuiet = ({ verdict }: PoolForecast): boolean => verdict === "none" || verdict === "live";
  return {
    ...forecast,
    pools: forecast.pools.map((pool) => (isQuiet(pool) ? { ...pool, underway: true } : pool)),
    findings: [...forecast.findings, info("reconcile-pending", shootName(shoot), message, READ_SEED)],
  };
}
