import { type Finding, info } from "../../../findings/finding";
import { sortedJson } from "../../../gardener/json-text";
import type { PoolHashes } from "../../../gardener/pool-hashes";
import { type Behaviour, behaviourOf } from "../../../gardener/version-table";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { hashVersion1Warnings } from "./extension-releases";
import { type Forecast, failedForecast, isDisruptive, type PoolForecast } from "./forecast";
import { commonForecast, possibleSecrets, withoutKeys, withSecretInDoubt } from "./hash-doubt";
import { ignoredNotice } from "./ignored-shoot";
import type { LiveShoot, Manifest, Target } from "./inputs";
import { profileChanges, withLiveReasons } from "./live-changes";
import { isBeingCreated, lastApplied, machinesOf, readSecret, runningVersion, storedShoot } from "./live-state";
import { amendForMove, type Move, moveOf, moveWarnings } from "./moves";
import { nodeWarnings } from "./node-warnings";
import { knownNodes, type NodesBefore, nodesBefore } from "./nodes-before";
import {
  amendForOperations,
  type Operation,
  operationsOf,
  waitingNotice,
  waitingOperations,
  withRotations,
} from "./operations";
import { poolForecasts, type Transition } from "./pool-forecasts";
import { type PoolView, shootName, viewsOf } from "./pool-view";
import { amendForProvider } from "./provider-surroundings";
import { reconcile, shootSummaryOf } from "./reconcile";
import { admissionContext, reviewManifest } from "./review-manifest";
import { isBeingDeleted, markUnderway, type Reach } from "./underway";
import { withUnreconciled } from "./unreconciled";
import { intermediateWarning, secretAtStartUp, type UpgradePath } from "./upgrade-path";
import { versionAhead } from "./version-behind";
import { deletionUnderway, OUTSIDE_TABLE, TARGET_BEHIND, unknownVersions } from "./whole-shoot";

/**
 * What one reconcile by gardenlet at the target version does to a live shoot, once the manifest is applied. Without a
 * manifest the Shoot keeps its spec. `base` is the manifest before the change, where that is known.
 */
export function forecastShoot(live: LiveShoot, manifest: Manifest | undefined, target: Target, base?: Shoot): Forecast {
  const previous = base ?? (manifest && lastApplied(live.shoot));
  const unjudged = { live, stored: live.shoot, next: live.shoot, manifest, previous, target, unjudged: true };
  return { changes: [unjudged], ...forecastProposal(live, { manifest, base, previous }, target) };
}

/** The same for a Shoot that the garden has admitted already, as in a dry run, or that its maintenance writes. */
export function forecastAdmitted(live: LiveShoot, admitted: Shoot, target: Target): Forecast {
  return forecastProposal(live, { manifest: { shoot: admitted }, previous: lastApplied(live.shoot), admitted }, target);
}

interface Proposal {
  readonly manifest: Manifest | undefined;
  readonly base?: Shoot | undefined;
  /** The base, or else what kubectl last applied. */
  readonly previous?: Shoot | undefined;
  readonly admitted?: Shoot;
}

function forecastProposal(live: LiveShoot, { manifest, base, previous, admitted }: Proposal, target: Target): Forecast {
  if (isBeingDeleted(live.shoot)) return deletionUnderway(live);
  const running = runningVersion(live, target);
  const runningBehaviour = behaviourOf(running, target.featureGates);
  const targetBehaviour = behaviourOf(target.gardenerVersion, target.featureGates);
  const versions = [running, target.gardenerVersion] as const;
  if (!runningBehaviour || !targetBehaviour) return unknownVersions(live, manifest?.shoot, versions, OUTSIDE_TABLE);
  if (versionAhead(live, target)) return unknownVersions(live, manifest?.shoot, versions, TARGET_BEHIND);

  const stored = storedShoot(live, target, runningBehaviour);
  if (!stored.value) return failedForecast(stored.findings);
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
  const changes = next.value ? [{ live, stored: stored.value, next: next.value, manifest, previous, target }] : [];
  if (target.changesOnly && !manifest) return { pools: [], shoots: [], findings: [], changes };
  const secret = readSecret(live, targetBehaviour);
  if (!next.value || !secret.value) return failedForecast([...next.findings, ...secret.findings]);

  const waiting = waitingOperations(stored.value, [manifest?.shoot, previous], targetBehaviour);
  const change = {
    stored: stored.value,
    next: next.value,
    secret: secret.value,
    waiting,
    manifest,
    base,
    runningBehaviour,
    targetBehaviour,
  };
  const judged = live.noSeed ? forecastWithoutSeed(live, change, target) : forecastChange(live, change, target);
  const forecast = withUnreconciled(judged, live, next.value, manifest ? operationsOf(manifest.shoot) : []);
  return { ...forecast, findings: [...next.findings, ...forecast.findings], changes };
}

/** A proposal that the garden accepts, with the live state that it meets. */
interface ShootChange extends Proposal {
  readonly stored: Shoot;
  readonly next: Shoot;
  readonly secret: PoolHashes;
  /** The operations that the live Shoot already asks for. */
  readonly waiting: readonly Operation[];
  readonly runningBehaviour: Behaviour;
  readonly targetBehaviour: Behaviour;
}

/** What holds whichever hash versions the seed has stored for the pools. */
function forecastWithoutSeed(live: LiveShoot, change: ShootChange, target: Target): Forecast {
  const { stored, next, waiting, manifest, runningBehaviour } = change;
  const [secret = change.secret, ...others] = possibleSecrets(viewsOf(stored, runningBehaviour), runningBehaviour);
  const first = forecastChange(live, { ...change, secret }, target);
  if (others.length === 0) return first;
  const operations = [...waiting, ...(manifest ? operationsOf(manifest.shoot) : [])];
  if (next === stored && operations.length === 0 && !reachOf(change, target).upgrade) {
    return withoutKeys(target.wholeSeed ? withSecretInDoubt(first) : first);
  }
  return commonForecast(
    first,
    others.map((other) => forecastChange(live, { ...change, secret: other }, target)),
  );
}

function forecastChange(live: LiveShoot, change: ShootChange, target: Target): Forecast {
  const { stored, next, secret, waiting, manifest, runningBehaviour, targetBehaviour } = change;
  const shoot = shootName(live.shoot);
  const owner = { shoot, namespace: live.namespace };
  const asked = manifest ? operationsOf(manifest.shoot) : [];
  const views = viewsOf(withRotations(next, [...waiting, ...asked]), targetBehaviour, target.extensions);
  const { value: after, findings: faults } = reconcile(
    views,
    secretAtStartUp(secret, runningBehaviour, targetBehaviour),
    owner,
  );
  if (!after) return failedForecast(faults);

  const runningViews = (of: Shoot): PoolView[] => viewsOf(of, runningBehaviour);
  const onSeed = live.reconciled ? { ...live, shoot: live.reconciled } : live;
  const reconciled = live.reconciled && storedShoot(onSeed, target, runningBehaviour).value;
  const before = isBeingCreated(live) ? [] : nodesBefore(live, runningViews(reconciled ?? stored), secret);
  const machines = machinesOf(live);
  const move = moveOf(stored, next);
  const transition = { shoot, after, machines };
  const amend = amendment(onSeed, next, target)([...waiting, ...asked], move);
  const all = poolForecasts({ ...transition, before, amend });
  const pools = markUnderway(live, all, reachOf(change, target), () => {
    const settled = reconcile(runningViews(withRotations(stored, waiting)), secret, owner).value?.map(knownNodes);
    const newMove = move?.to === stored.spec.seedName ? undefined : move;
    return (
      settled && poolForecasts({ ...transition, before: settled, amend: amendment(live, next, target)(asked, newMove) })
    );
  });
  const findings = [
    ...waiting.map((operation) => waitingNotice(shoot, operation)),
    ...ignoredNotice(live.shoot, pools),
    ...nodeWarnings(stored, next, machines),
    ...hashVersion1Warnings(after),
    ...moveWarnings(next, move, targetBehaviour),
    ...pathWarnings(before, pools, { secret, target: targetBehaviour, gates: target.featureGates }),
    ...confinement(next, manifest ? pools : []),
  ];
  return { pools, shoots: [shootSummaryOf(shoot, after, targetBehaviour)], findings };
}

/** Adds to a pool's judgement what no hash shows. */
function amendment(
  live: LiveShoot,
  next: Shoot,
  { cloudProfiles }: Target,
): (operations: readonly Operation[], move: Move | undefined) => Transition["amend"] {
  const profileEdits = profileChanges(next, cloudProfiles ?? [], live.cloudProfile);
  return (operations, move) => (judgement, state) => {
    const withProvider = amendForProvider(withLiveReasons(judgement, profileEdits), state, live, cloudProfiles);
    return amendForMove(amendForOperations(withProvider, operations, state.view.pool.name), state, move);
  };
}

function reachOf({ stored, manifest, base, runningBehaviour, targetBehaviour }: ShootChange, target: Target): Reach {
  const byDefault = behaviourOf(targetBehaviour.version);
  const extension = target.extensions?.get(stored.spec.provider.type);
  return {
    upgrade:
      runningBehaviour.version.text !== targetBehaviour.version.text ||
      extension?.running.text !== extension?.next.text,
    gates:
      byDefault?.latestHashVersion !== targetBehaviour.latestHashVersion ||
      byDefault.nodeAgent !== targetBehaviour.nodeAgent,
    asked: manifest ? !base || sortedJson(base.spec) !== sortedJson(manifest.shoot.spec) : target.wholeSeed === true,
  };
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
  const message = "confineSpecUpdateRollout holds this change until the next maintenance window";
  const fix = "Expect the disruption then, and not when the manifest is applied.";
  return [info("confined-to-maintenance", shootName(shoot), message, fix)];
}
