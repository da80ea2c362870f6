import { type Checked, error, type Finding, isError } from "../../../findings/finding";
import { NO_POOL_HASHES } from "../../../gardener/pool-hashes";
import { configNames } from "../../../gardener/pool-key";
import { type Behaviour, behaviourOf, FIRST_MINOR, LAST_MINOR } from "../../../gardener/version-table";
import {
  type Forecast,
  failedForecast,
  type Judgement,
  type PoolForecast,
  type Reason,
  replacesNodes,
} from "../../forecast/plan/forecast";
import type { Manifest, OwnedInput, Target } from "../../forecast/plan/inputs";
import type { NextState } from "../../forecast/plan/judge";
import { asWitness, defaultedShoot, readSecret, runningVersion } from "../../forecast/plan/live-state";
import { manifestFinding } from "../../forecast/plan/manifest-findings";
import { poolForecasts, shownVersion } from "../../forecast/plan/pool-forecasts";
import { type PoolView, shootName, viewsOf } from "../../forecast/plan/pool-view";
import { reconcile, shootSummaryOf } from "../../forecast/plan/reconcile";
import { admissionContext } from "../../forecast/plan/review-manifest";
import { admitOwned, ownedRejections } from "./admit-owned";
import { ownedNodes, showsNodes, trustedSecret } from "./owned-nodes";
import type { OwnedPlan, OwnedPool } from "./owned-plan";
import { settingsBefore } from "./owned-settings";
import { decodeRecord, encodeRecord, type PoolRecord } from "./record";

/**
 * What to write for a shoot with `owner: stack`, and what that does to its nodes. A record holds only what is hashed,
 * so a recorded pool is never `live` here: see `withLiveUpdates`.
 */
export function planOwnedShoot(input: OwnedInput, target: Target): OwnedPlan {
  const { live, manifest } = input;
  const shoot = shootName(manifest.shoot);
  const behaviour = behaviourOf(target.gardenerVersion, target.featureGates);
  if (!behaviour)
    return { forecast: failedForecast([unknownVersion(manifest, target.gardenerVersion.text)]), wanted: undefined };

  const records = readRecords(input, shoot);
  const inCluster = clusterViews(input, target);
  const stored = readSecret(live, behaviour);
  const mendable = Object.keys(input.records).length > 0;
  const secret = stored.value ?? (mendable ? NO_POOL_HASHES : undefined);
  const unreadable = [...records.findings, ...inCluster.findings, ...(secret ? [] : stored.findings)];

  const context = { ...admissionContext(manifest.shoot, asWitness(live), target, behaviour), advisory: true };
  const next = admitOwned(input, [records.value?.map(({ view }) => view) ?? [], inCluster.value ?? []], context);
  const admission = next.problems.map((problem) => manifestFinding(manifest, problem));
  const refuse = (findings: readonly Finding[]): OwnedPlan => ({
    forecast: failedForecast(findings),
    wanted: undefined,
    refused: next,
  });
  if (!records.value || !inCluster.value || !secret || admission.some(isError))
    return refuse([...admission, ...unreadable]);

  const wanted = viewsOf(next.shoot, behaviour, target.extensions);
  const evidence = { input, records: records.value, secret, inCluster: inCluster.value, wanted };
  const before = ownedNodes(evidence);
  const after = reconcile(wanted, trustedSecret(evidence, before), { shoot, namespace: live.namespace });
  const refused = ownedRejections(manifest, before, next.shoot, wanted);
  const findings = [...admission, ...refused, ...after.findings];
  if (!after.value || findings.some(isError)) return refuse(findings);

  const amend = (judgement: Judgement, { view }: NextState): Judgement =>
    Object.hasOwn(input.records, view.pool.name) ? hashedOnly(judgement) : judgement;
  const rollsOf = (pool: string): number => records.value?.find(({ view }) => view.pool.name === pool)?.rolls ?? 0;
  const pools = poolForecasts({
    shoot,
    before,
    after: after.value,
    machines: live.machines,
    amend,
    rollsOf,
    settingsBefore: (pool) => settingsBefore(live, pool),
  });
  const rollsAfter = (name: string): number =>
    rollsOf(name) + Number(pools.some(({ pool, verdict }) => pool === name && replacesNodes(verdict)));
  const summary = shootSummaryOf(shoot, after.value, behaviour);
  return {
    forecast: { pools, shoots: [summary], findings },
    wanted: {
      shoot: next.shoot,
      cloudProfile: context.profile?.spec,
      behaviour,
      pools: after.value.map((state) => ownedPool(state, behaviour, rollsAfter(state.view.pool.name))),
      poolHashes: summary.poolHashes,
    },
  };
}

/** Makes `live` the quiet pools whose node configuration differs from the one last written, and names their edits. */
export function withLiveUpdates(
  forecast: Forecast,
  changedPools: readonly string[],
  editsOf: (pool: string) => readonly Reason[] = () => [],
): Forecast {
  const note = "Files or units change on the running nodes. `pulumi preview --diff` shows which.";
  const unnamed: Reason = { cause: "edit", field: "node configuration", before: null, after: null, note };
  const update = (entry: PoolForecast): PoolForecast => {
    if (!["none", "live"].includes(entry.verdict) || !changedPools.includes(entry.pool)) return entry;
    const edits = editsOf(entry.pool).filter(({ field }) => !entry.reasons.some((known) => known.field === field));
    const reasons = [...entry.reasons, ...edits];
    return { ...entry, verdict: "live", reasons: entry.verdict === "none" && edits.length === 0 ? [unnamed] : reasons };
  };
  return { ...forecast, pools: forecast.pools.map(update) };
}

function ownedPool(state: NextState, behaviour: Behaviour, rolls: number): OwnedPool {
  const { view, key, hashVersion } = state;
  const names = configNames(view.inputs, hashVersion, behaviour);
  return { pool: view.pool, key, hashVersion: shownVersion(state), names, record: encodeRecord(state, rolls) };
}

/** Against a record, every setting that it leaves out would look new. */
function hashedOnly(judgement: Judgement): Judgement {
  if (judgement.verdict !== "live") return judgement;
  const recorded =
    /^gardenerVersion$|kubernetes\.version$|\]\.providerConfig|\.kubelet\.(kubeReserved|systemReserved|evictionHard|cpuManagerPolicy)\b/;
  const reasons = judgement.reasons.filter(({ field }) => recorded.test(field));
  return { verdict: reasons.length > 0 ? "live" : "none", reasons };
}

function readRecords({ records }: OwnedInput, shoot: string): Checked<PoolRecord[]> {
  const decoded = Object.entries(records).map(([name, text]) => ({ name, record: decodeRecord(name, text) }));
  const findings = decoded
    .filter(({ record }) => !record)
    .map(({ name }) =>
      error(
        "record-unreadable",
        `${shoot}/${name}`,
        "the record of what was last applied, in an annotation of the pool's OperatingSystemConfig, cannot be read",
        "If a newer Shootwright wrote it, use that. Otherwise remove the annotation, and the pool is adopted again.",
      ),
    );
  return { value: findings.length > 0 ? undefined : decoded.flatMap(({ record }) => record ?? []), findings };
}

/** Empty in a namespace without nodes. With records, the Cluster is only a fallback, and may be of no use. */
function clusterViews(input: OwnedInput, target: Target): Checked<PoolView[]> {
  if (!showsNodes(input)) return { value: [], findings: [] };
  const running = runningVersion(input.live, target);
  const behaviour = behaviourOf(running, target.featureGates);
  const stored = behaviour && defaultedShoot(input.live, target, behaviour);
  if (behaviour && stored?.value) return { value: viewsOf(stored.value, behaviour), findings: [] };
  if (Object.keys(input.records).length > 0) return { value: [], findings: [] };
  return { value: undefined, findings: stored?.findings ?? [unknownVersion(input.manifest, running.text)] };
}

function unknownVersion({ shoot, locate }: Manifest, version: string): Finding {
  return error(
    "unknown-gardener-version",
    shootName(shoot),
    `the keys of Gardener ${version} are not known, so the stack cannot own this shoot`,
    `Use a version from 1.${FIRST_MINOR} to 1.${LAST_MINOR}, or owner: gardenlet.`,
    locate?.(["metadata", "name"]),
  );
}
