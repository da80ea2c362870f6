import type { Checked, Finding } from "../../config/finding";
import { poolsOf, type Shoot, shootSchema } from "../../config/shoot";
import { decodePoolHashes, NO_POOL_HASHES, type PoolHashes } from "../../gardener/pool-hashes";
import { parseVersion, type Version, version } from "../../gardener/version";
import { type Behaviour, behaviourOf } from "../../gardener/version-table";
import { admit } from "./admission";
import { type Forecast, isDisruptive, type PoolForecast, type Reason } from "./forecast";
import type { LiveShoot, Manifest, Target } from "./inputs";
import type { Judgement } from "./judge";
import { isFatal, manifestFinding } from "./manifest-findings";
import { amendForMove, moveOf, moveWarnings } from "./moves";
import { type NodesBefore, nodesBefore } from "./nodes-before";
import { manualRollout, type Operation, operationsOf, withRotations } from "./operations";
import { poolForecasts } from "./pool-forecasts";
import { shootName, viewsOf } from "./pool-view";
import { corruptSecret, reconcile, summaryOf } from "./reconcile";
import { admissionContext, isAdmitted, reviewManifest } from "./review-manifest";
import { intermediateWarning, secretAtStartUp, type UpgradePath } from "./upgrade-path";
import { failed, outsideTable } from "./whole-shoot";

/**
 * What one reconcile by gardenlet at the target version does to a live shoot, once the manifest is applied. Without a
 * manifest the Shoot keeps its spec. `base` is the manifest before the change, where that is known.
 */
export function forecastShoot(live: LiveShoot, manifest: Manifest | undefined, target: Target, base?: Shoot): Forecast {
  const running = runningVersion(live, target);
  const from = behaviourOf(running, target.featureGates);
  const to = behaviourOf(target.gardenerVersion, target.featureGates);
  if (!from || !to) return outsideTable(live, manifest?.shoot, running, target.gardenerVersion);

  const stored = storedShoot(live, target, from);
  if (!stored.value) return failed(stored.findings);
  const context = { stored: stored.value, previous: base ?? (manifest && lastApplied(live.shoot)) };
  const next = manifest
    ? reviewManifest(manifest, { ...admissionContext(manifest.shoot, live, target, to), ...context })
    : { value: stored.value, findings: [] };
  const secret = readSecret(live, to);
  if (!next.value || !secret.value) return failed([...next.findings, ...secret.findings]);

  const shoot = shootName(live.shoot);
  const operations = manifest ? operationsOf(manifest.shoot) : [];
  const views = viewsOf(withRotations(next.value, operations), to);
  const after = reconcile(views, secretAtStartUp(secret.value, from, to), { shoot, namespace: live.namespace });
  if (!after.value) return failed([...next.findings, ...after.findings]);

  const before = isBeingCreated(live) ? [] : nodesBefore(live, viewsOf(stored.value, from), secret.value);
  const move = moveOf(stored.value, next.value);
  const pools = poolForecasts({
    shoot,
    before,
    after: after.value,
    machines: live.machines ?? (live.shoot.status?.hibernated ? [] : undefined),
    amend: (judgement, state) =>
      amendForMove(amendForRollout(judgement, operations, state.view.pool.name), state, move),
  });
  const findings = [
    ...next.findings,
    ...moveWarnings(next.value, move, to),
    ...pathWarnings(before, pools, { secret: secret.value, to, gates: target.featureGates }),
    ...confinement(next.value, manifest ? pools : []),
  ];
  return { pools, shoots: [summaryOf(shoot, after.value, to)], findings };
}

/** A Shoot that names no version is taken to run the target's, unless it has a secret that the target never writes. */
export function runningVersion(live: LiveShoot, { gardenerVersion }: Target): Version {
  const named = parseVersion(live.shoot.status?.gardener?.version ?? "");
  const outlived = live.poolHashes !== undefined && behaviourOf(gardenerVersion)?.has("hashVersion1") === false;
  return named ?? (outlived ? version("1.145.0") : gardenerVersion);
}

/** The Cluster's Shoot, completed if no Gardener API server has done so. */
export function storedShoot(live: LiveShoot, target: Target, behaviour: Behaviour): Checked<Shoot> {
  if (isAdmitted(live.shoot)) return { value: live.shoot, findings: [] };
  const context = admissionContext(live.shoot, live, target, behaviour);
  const copy = live.cloudProfile && { spec: live.cloudProfile.spec, current: false };
  const { shoot, problems } = admit(live.shoot, { ...context, profile: copy ?? context.profile });
  const inCluster = { shoot, locate: () => ({ file: `Cluster ${live.namespace}` }) };
  const findings = problems.filter(isFatal).map((problem) => manifestFinding(inCluster, problem));
  return { value: findings.length > 0 ? undefined : { ...shoot, status: live.shoot.status }, findings };
}

/** A version that does not read the secret does not mind a corrupt one. */
export function readSecret(live: LiveShoot, behaviour: Behaviour): Checked<PoolHashes> {
  const decoded = decodePoolHashes(live.poolHashes ?? "");
  if (!("problem" in decoded)) return { value: decoded, findings: [] };
  if (!behaviour.has("poolHashesSecret")) return { value: NO_POOL_HASHES, findings: [] };
  const owner = { shoot: shootName(live.shoot), namespace: live.namespace };
  return { value: undefined, findings: [corruptSecret(owner, decoded.problem)] };
}

function lastApplied({ metadata }: Shoot): Shoot | undefined {
  const text = metadata.annotations?.["kubectl.kubernetes.io/last-applied-configuration"];
  if (text === undefined) return undefined;
  try {
    return shootSchema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** The Cluster is written early in a shoot's creation, long before the secret and the Worker. */
function isBeingCreated({ shoot, poolHashes, worker, machines }: LiveShoot): boolean {
  const { type, state } = shoot.status?.lastOperation ?? {};
  return type === "Create" && state !== "Succeeded" && poolHashes === undefined && !worker && !machines?.length;
}

function amendForRollout(judgement: Judgement, operations: readonly Operation[], pool: string): Judgement {
  const operation = manualRollout(operations, pool);
  if (!operation) return judgement;
  const reason: Reason = {
    cause: "operation",
    field: `metadata.annotations[${operation.annotation}]`,
    before: null,
    after: `${operation.name}=${operation.pools.join()}`,
    advice: "gardenlet removes the annotation when it acts. Left in the manifest, it rolls the pool at every apply.",
  };
  return { verdict: "roll", reasons: [reason, ...(isDisruptive(judgement.verdict) ? judgement.reasons : [])] };
}

function pathWarnings(before: readonly NodesBefore[], pools: readonly PoolForecast[], path: UpgradePath): Finding[] {
  return before.flatMap(({ name, states: [state, other] }) => {
    const forecast = pools.find(({ pool }) => pool === name);
    return (state && !other && forecast && intermediateWarning(state, forecast, path)) || [];
  });
}

function confinement(shoot: Shoot, pools: readonly PoolForecast[]): Finding[] {
  const confined = shoot.spec.maintenance?.confineSpecUpdateRollout && poolsOf(shoot).length > 0;
  if (!confined || !pools.some(({ verdict }) => isDisruptive(verdict))) return [];
  return [
    {
      code: "confined-to-maintenance",
      severity: "info",
      subject: shootName(shoot),
      message: "confineSpecUpdateRollout holds this change until the next maintenance window",
      fix: "Expect the disruption then, and not when the manifest is applied.",
    },
  ];
}
