import type { Finding } from "../../../findings/finding";
import { isTrue } from "../../../gardener/is-true";
import { PROVIDERS } from "../../../gardener/providers/table";
import { compareVersions, parseVersion, type Version, version } from "../../../gardener/version";
import { behaviourOf, FIRST_MINOR, LAST_MINOR } from "../../../gardener/version-table";
import { poolsOf } from "../../../objects/shoot";
import { IGNORE_ANNOTATION } from "./ignored-shoot";
import type { ExtensionChange, LiveFleet, LiveShoot, Target } from "./inputs";
import { isBeingCreated, readSecret, storedShoot } from "./live-state";
import { shootName, viewsOf } from "./pool-view";
import { isBeingDeleted, isUnfinished } from "./underway";
import { type PoolVerification, unchecked, verifyPool } from "./verify-pool";

export interface VerifySettings extends Pick<Target, "featureGates" | "extensions" | "now"> {
  /** Names the seed in findings. */
  readonly label: string;
  /** For Shoots that do not tell which version reconciled them. */
  readonly gardenerVersion: Version | undefined;
}

export interface Verification {
  readonly pools: readonly PoolVerification[];
  readonly findings: readonly Finding[];
}

/** Sets what we compute for each settled pool of a seed against what the seed holds. Sorted by shoot. */
export function verifyFleet(live: LiveFleet, settings: VerifySettings): Verification {
  const { extensions, newer } = byNewestRules(settings.extensions ?? new Map());
  const shoots = live.shoots.toSorted((left, right) => (shootName(left.shoot) < shootName(right.shoot) ? -1 : 1));
  const results = shoots.map((shoot) => verifyShoot(shoot, { ...settings, extensions }, live.secretsRead ?? true));
  const ahead = shoots
    .flatMap((shoot) => versionOf(shoot, settings) ?? [])
    .filter(({ major, minor }) => major === 1 && minor > LAST_MINOR)
    .map(({ text }) => `Gardener ${text} is checked by the rules of 1.${LAST_MINOR}`);
  const notices = [...new Set([...ahead, ...newer])].map(
    (message): Finding => ({
      code: "newer-than-known",
      severity: "info",
      subject: settings.label,
      message: `${message}, the newest that is known`,
      fix: "If all agrees, it hashes these pools as before. A forecast needs a Shootwright that knows it.",
    }),
  );
  return {
    pools: results.flatMap(({ pools }) => pools),
    findings: [...live.findings, ...notices, ...results.flatMap(({ findings }) => findings)],
  };
}

function byNewestRules(given: ReadonlyMap<string, ExtensionChange>): Pick<Target, "extensions"> & { newer: string[] } {
  const extensions = new Map<string, ExtensionChange>();
  const newer: string[] = [];
  for (const [type, { running }] of given) {
    const newest = version(PROVIDERS.get(type)?.newest ?? running.text);
    const isNewer = compareVersions(running, newest) > 0;
    if (isNewer) newer.push(`extension ${type} ${running.text} is checked by the rules of ${newest.text}`);
    const rules = isNewer ? newest : running;
    extensions.set(type, { running: rules, next: rules });
  }
  return { extensions, newer };
}

function versionOf({ shoot }: LiveShoot, { gardenerVersion }: VerifySettings): Version | undefined {
  return parseVersion(shoot.status?.gardener?.version ?? "") ?? gardenerVersion;
}

function verifyShoot(live: LiveShoot, settings: VerifySettings, secretsRead: boolean): Verification {
  const skip = (note: string, findings: readonly Finding[] = []): Verification => ({
    pools: poolsOf(live.shoot).map(({ name }) => unchecked(shootName(live.shoot), name, note)),
    findings,
  });
  const unsettled = whyUnsettled(live);
  if (unsettled) return skip(unsettled);
  const running = versionOf(live, settings);
  if (!running) return skip("the Shoot does not tell which Gardener reconciled it; give --gardener-version");
  const behaviour = behaviourOf({ ...running, minor: Math.min(running.minor, LAST_MINOR) }, settings.featureGates);
  if (!behaviour) return skip(`Gardener ${running.text} is not known; the first that is known is 1.${FIRST_MINOR}`);
  const stored = storedShoot(live, { ...settings, gardenerVersion: running }, behaviour);
  const secret = readSecret(live, behaviour);
  if (!stored.value || !secret.value) return skip("its objects have errors", [...stored.findings, ...secret.findings]);
  const held = secretsRead ? secret.value : undefined;
  return {
    pools: viewsOf(stored.value, behaviour, settings.extensions).map((view) => verifyPool(view, live, held)),
    findings: [],
  };
}

/** In these states the seed need not hold what the Cluster's Shoot gives. */
function whyUnsettled(live: LiveShoot): string | undefined {
  const { shoot } = live;
  const { metadata, status } = shoot;
  if (isBeingDeleted(shoot)) return "the shoot is being deleted";
  if (isBeingCreated(live) || isUnfinished(shoot)) {
    return `the shoot's last operation, ${status?.lastOperation?.type}, is ${status?.lastOperation?.state}`;
  }
  if (isTrue(metadata.annotations?.[IGNORE_ANNOTATION])) return "gardenlet ignores the shoot";
  const behind = (status?.observedGeneration ?? Infinity) < (metadata.generation ?? 0);
  return behind ? "the Shoot's last edit has not been reconciled" : undefined;
}
