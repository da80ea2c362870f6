import { type Finding, warning } from "../../../findings/finding";
import { describeGateFault, gateFault } from "../../../gardener/feature-gates";
import { decodePoolHashes } from "../../../gardener/pool-hashes";
import { behaviourOf, KEY_GATES } from "../../../gardener/version-table";
import { nearestName } from "../../../input/nearest-name";
import type { LiveShoot, Target } from "./inputs";
import { runningVersion } from "./live-state";
import { shootName } from "./pool-view";

/** A gate that seems meant to change the forecast and does not, or with which gardenlet would not start. */
export function gateWarnings({ gardenerVersion, featureGates = {} }: Target): Finding[] {
  const behaviour = behaviourOf(gardenerVersion, featureGates);
  if (!behaviour) return [];
  return Object.entries(featureGates).flatMap(([gate, value]): Finding[] => {
    const warning = { code: "feature-gate-ignored", severity: "warning", subject: `feature gate ${gate}` } as const;
    const inEffect = KEY_GATES.get(gate)?.(behaviour);
    if (inEffect !== undefined) {
      const message = `cannot be ${value} in Gardener ${gardenerVersion.text}, so the forecast takes it as ${!value}`;
      return inEffect === value ? [] : [{ ...warning, message, fix: "Remove it from gardenlet's configuration." }];
    }
    const fault = gateFault(gate, value, gardenerVersion);
    if (fault && fault.kind !== "unknown") {
      const message = `${describeGateFault(fault, gardenerVersion)}, so gardenlet ${gardenerVersion.text} would not start with it`;
      return [{ ...warning, message, fix: "Remove it from gardenlet's configuration." }];
    }
    const meant = nearestName(gate, KEY_GATES.keys());
    return meant ? [{ ...warning, message: "is not a gate that keys depend on", fix: `Did you mean ${meant}?` }] : [];
  });
}

/**
 * gardenlet's configuration cannot be read, but each reconcile leaves the gate's state in the secret. If that was not
 * the default, someone has set it, and a forecast that takes the default can miss a roll.
 */
export function assumedGateWarnings(shoots: readonly LiveShoot[], target: Target): Finding[] {
  const assumed = behaviourOf(target.gardenerVersion);
  if (target.featureGates?.NewWorkerPoolHash !== undefined || !assumed?.has("newHashGate")) return [];
  for (const live of lastReconciledFirst(shoots)) {
    const running = behaviourOf(runningVersion(live, target));
    const used = running?.has("newHashGate") ? latestHashVersionIn(live) : undefined;
    if (used === undefined) continue;
    if (used === running?.latestHashVersion || used === assumed.latestHashVersion) return [];
    const on = used === 2;
    const message = `is taken as ${!on}, the default of Gardener ${target.gardenerVersion.text}, but was ${on} at the last reconcile of ${shootName(live.shoot)}. If it still is, keys differ and a roll may be missing here`;
    const fix = `Say what gardenlet has: --feature-gate NewWorkerPoolHash=${on}, or the seed's featureGates in a landscape file.`;
    return [warning("feature-gate-assumed", "feature gate NewWorkerPoolHash", message, fix)];
  }
  return [];
}

function lastReconciledFirst(shoots: readonly LiveShoot[]): LiveShoot[] {
  return shoots
    .map((live) => ({ live, time: Date.parse(live.shoot.status?.lastOperation?.lastUpdateTime ?? "") || 0 }))
    .sort((left, right) => right.time - left.time || (left.live.namespace < right.live.namespace ? -1 : 1))
    .map(({ live }) => live);
}

/** An entry stores the key of its current hash version, and that of the latest if it is another. */
function latestHashVersionIn({ poolHashes = "" }: LiveShoot): number | undefined {
  const secret = decodePoolHashes(poolHashes);
  const [entry] = "problem" in secret ? [] : secret.entries.values();
  if (!entry?.keys.has(entry.currentVersion)) return undefined;
  const latest = [...entry.keys.keys()].find((version) => version !== entry.currentVersion) ?? entry.currentVersion;
  return latest === 1 || latest === 2 ? latest : undefined;
}
