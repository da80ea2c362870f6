import type { Finding } from "../../../findings/finding";
import { behaviourOf } from "../../../gardener/version-table";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { type Forecast, failedForecast, isDisruptive, type PoolForecast } from "./forecast";
import { ignoredNotice } from "./ignored-shoot";
import type { LiveShoot, Manifest, Target } from "./inputs";
import { profileChanges, withLiveReasons } from "./live-changes";
import { isBeingCreated, lastApplied, readSecret, runningVersion, storedShoot } from "./live-state";
import { amendForMove, moveOf, moveWarnings } from "./moves";
import { type NodesBefore, nodesBefore } from "./nodes-before";
import { amendForOperations, operationsOf, waitingNotice, waitingOperations, withRotations } from "./operations";
import { poolForecasts } from "./pool-forecasts";
import { shootName, viewsOf } from "./pool-view";
import { amendForProvider } from "./provider-surroundings";
import { reconcile, shootSummaryOf } from "./reconcile";
import { admissionContext, reviewManifest } from "./review-manifest";
import { intermediateWarning, secretAtStartUp, type UpgradePath } from "./upgrade-path";
import { versionAhead } from "./version-behind";
import { OUTSIDE_TABLE, TARGET_BEHIND, unknownVersions } from "./whole-shoot";

/**
 * What one reconcile by gardenlet at the target version does to a live shoot, once the manifest is applied. Without a
 * manifest the Shoot keeps its spec. `base` is the manifest before the change, where that is known.
 */
export function forecastShoot(live: LiveShoot, manifest: Manifest | undefined, target: Target, base?: Shoot): Forecast {
  return forecastProposal(live, { manifest, base }, target);
}

/** The same for a Shoot that the garden has admitted already, as in a dry run, or that its maintenance writes. */
export function forecastAdmitted(live: LiveShoot, admitted: Shoot, target: Target): Forecast {
  return forecastProposal(live, { manifest: { shoot: admitted }, admitted }, target);
}

interface Proposal {
  readonly manifest: Manifest | undefined;
  readonly base?: Shoot | undefined;
  readonly admitted?: Shoot;
}

function forecastProposal(live: LiveShoot, { manifest, base, admitted }: Proposal, target: Target): Forecast {
  const running = runningVersion(live, target);
  const runningBehaviour = behaviourOf(running, target.featureGates);
  const targetBehaviour = behaviourOf(target.gardenerVersion, target.featureGates);
  const versions = [running, target.gardenerVersion] as const;
  if (!runningBehaviour || !targetBehaviour) return unknownVersions(live, manifest?.shoot, versions, OUTSIDE_TABLE);
  if (versionAhead(live, target)) return unknownVersions(live, manifest?.shoot, versions, TARGET_BEHIND);

  const stored = storedShoot(live, target, runningBehaviour);
  if (!stored.value) return failedForecast(stored.findings);
  const previous = base ?? (manifest && lastApplied(live.shoot));
  const next =
    manifest && !admitted
      ? reviewManifest(
          manifest,
          {
            ...admissionContext(manifest.shoot, { ...live, shoot: stored.value }, target, targetBehaviour),
            stored: stored.value,
          },
          base,
        )
      : {
          value: admitted ? { ...admitted, status: admitted.status ?? stored.value.status } : stored.value,
          findings: [],
        };
  const secret = readSecret(live, targetBehaviour);
  if (!next.value || !secret.value) return failedForecast([...next.findings, ...secret.findings]);

  const shoot = shootName(live.shoot);
  const waiting = waitingOperations(stored.value, [manifest?.shoot, previous], targetBehaviour);
  const operations = [...waiting, ...(manifest ? operationsOf(manifest.shoot) : [])];
  const views = viewsOf(withRotations(next.value, operations), targetBehaviour, target.extensions);
  const after = reconcile(views, secretAtStartUp(secret.value, runningBehaviour, targetBehaviour), {
    shoot,
    namespace: live.namespace,
  });
  if (!after.value) return failedForecast([...next.findings, ...after.findings]);

  const before = isBeingCreated(live) ? [] : nodesBefore(live, viewsOf(stored.value, runningBehaviour), secret.value);
  const move = moveOf(stored.value, next.value);
  const profileEdits = profileChanges(next.value, target.cloudProfiles ?? [], live.cloudProfile);
  const pools = poolForecasts({
    shoot,
    before,
    after: after.value,
    machines: live.machines ?? (live.shoot.status?.hibernated ? [] : undefined),
    amend: (judgement, state) =>
      amendForMove(
        amendForOperations(
          amendForProvider(withLiveReasons(judgement, profileEdits), state, live, target.cloudProfiles),
          operations,
          state.view.pool.name,
        ),
        state,
        move,
      ),
  });
  const findings = [
    ...next.findings,
    ...waiting.map((operation) => waitingNotice(shoot, operation)),
    ...ignoredNotice(live.shoot, pools),
    ...moveWarnings(next.value, move, targetBehaviour),
    ...pathWarnings(before, pools, { secret: secret.value, target: targetBehaviour, gates: target.featureGates }),
    ...confinement(next.value, manifest ? pools : []),
  ];
  return { pools, shoots: [shootSummaryOf(shoot, after.value, targetBehaviour)], findings };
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
