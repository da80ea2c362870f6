import { NO_POOL_HASHES } from "../../../gardener/pool-hashes";
import { behaviourOf } from "../../../gardener/version-table";
import { groupBy } from "../../../input/group-by";
import { nearestName } from "../../../input/nearest-name";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { assumedGateWarnings, gateWarnings } from "./feature-gates";
import { type Forecast, failedForecast, joinForecasts, type Reason } from "./forecast";
import { forecastShoot } from "./forecast-shoot";
import type { FleetInput, LiveShoot, Manifest, Target } from "./inputs";
import { asWitness } from "./live-state";
import { manifestFinding } from "./manifest-findings";
import { standingMoveWarnings } from "./moves";
import { poolForecasts } from "./pool-forecasts";
import { shootName, viewsOf } from "./pool-view";
import { profileName } from "./profiles";
import { reconcile, shootSummaryOf } from "./reconcile";
import { admissionContext, reviewManifest } from "./review-manifest";
import { strayDeletions } from "./stray-deletions";
import { withUnreadSecrets } from "./unread-secrets";
import { upgradeBlockers } from "./upgrade-blockers";
import { versionBehindWarnings } from "./version-behind";
import { deletion, wholeShoot } from "./whole-shoot";

/** The forecast for one seed, sorted by shoot. An error in one shoot leaves out that shoot alone. */
export function forecastFleet({ live, manifests, base = [], newShoots = [] }: FleetInput, given: Target): Forecast {
  const target = { wholeSeed: manifests.length + base.length === 0, ...given };
  const lives = groupByShoot(live.shoots);
  const wanted = groupByShoot(manifests);
  const earlier = groupByShoot(base);
  const unreadable = new Set(live.unreadable);
  const declaredNew = new Set(newShoots === "all" ? wanted.keys() : newShoots);
  const byProfile = new Map(live.shoots.map((shoot) => [sharedProfile(shoot.shoot), shoot]));

  const forecastOf = (name: string): Forecast => {
    const [shoot, otherShoot] = lives.get(name) ?? [];
    const [manifest, otherManifest] = wanted.get(name) ?? [];
    const before = earlier.get(name)?.at(-1)?.shoot;
    if (manifest && otherManifest) return duplicateManifest(manifest, otherManifest);
    if (shoot && otherShoot) return duplicateCluster(shoot, otherShoot);
    if (shoot) return before && !manifest ? deleted(shoot, target) : forecastShoot(shoot, manifest, target, before);
    if (!manifest) return failedForecast([]);
    if (!declaredNew.has(name)) return unmatched(manifest, lives);
    return created(manifest, byProfile.get(sharedProfile(manifest.shoot)), target);
  };

  const names = [...new Set([...lives.keys(), ...wanted.keys()])].filter((name) => !unreadable.has(name)).sort();
  const strays = strayDeletions({ base, wanted: new Set(wanted.keys()), live: [...lives.keys(), ...unreadable] });
  const joined = joinForecasts([...names.map(forecastOf), ...strays]);
  const { pools, shoots, findings, changes } = live.secretsRead === false ? withUnreadSecrets(joined) : joined;
  return {
    pools,
    shoots,
    changes,
    findings: [
      ...versionBehindWarnings(live.shoots, target),
      ...gateWarnings(target),
      ...assumedGateWarnings(live.shoots, target),
      ...live.findings,
      ...findings,
      ...upgradeBlockers(live.shoots, target),
      ...standingMoveWarnings(pools, behaviourOf(target.gardenerVersion, target.featureGates)),
    ],
  };
}

function groupByShoot<T extends { readonly shoot: Shoot }>(items: readonly T[]): Map<string, T[]> {
  return groupBy(items, ({ shoot }) => shootName(shoot));
}

/** The same text for Shoots that are admitted against the same profile. */
function sharedProfile(shoot: Shoot): string {
  const namespaced = shoot.spec.cloudProfile?.kind === "NamespacedCloudProfile";
  return `${namespaced ? shoot.metadata.namespace : ""}/${profileName(shoot)}`;
}

function duplicateManifest(first: Manifest, second: Manifest): Forecast {
  const { file, line } = first.locate?.(["metadata", "name"]) ?? {};
  const other = file === undefined ? "" : `; the other is at ${line === undefined ? file : `${file}:${line}`}`;
  const problem = {
    code: "duplicate-manifest",
    path: ["metadata", "name"],
    message: `two manifests describe this Shoot${other}`,
    fix: "Keep one of them.",
  } as const;
  return failedForecast([manifestFinding(second, problem)]);
}

function duplicateCluster(first: LiveShoot, second: LiveShoot): Forecast {
  const message = `Clusters ${first.namespace} and ${second.namespace} both hold this Shoot`;
  const subject = shootName(first.shoot);
  return failedForecast([
    { code: "duplicate-cluster", severity: "error", subject, message, fix: "Forecast one seed at a time." },
  ]);
}

function deleted(live: LiveShoot, target: Target): Forecast {
  const reason = deletion(live.shoot, "The Shoot's manifest was in the base and is gone.");
  const removal = wholeShoot({ shoot: live.shoot, verdict: "remove", reason, machines: live.machines });
  const now = forecastShoot(live, undefined, target).pools;
  const pools = removal.pools.map((entry) => {
    const { key, hashVersion } = now.find(({ pool }) => pool === entry.pool) ?? entry;
    return { ...entry, key: { ...key, after: null }, hashVersion: { ...hashVersion, after: null } };
  });
  return { ...removal, pools };
}

function unmatched(manifest: Manifest, lives: ReadonlyMap<string, unknown>): Forecast {
  const { shoot } = manifest;
  const name = shootName(shoot);
  const known = [...lives.keys()];
  // Looking for a misspelling costs a comparison with every live Shoot, for each of what may be thousands.
  const similar =
    known.find((other) => other.endsWith(`/${shoot.metadata.name}`)) ??
    (known.length <= 200 ? nearestName(name, known) : undefined);
  const note = `No live Shoot is named ${name}${similar ? `, but there is ${similar}` : ""}.`;
  const advice =
    "Correct its namespace, or read the seed that it runs on. If it is new, say so: with --new, or under `new` in the landscape file.";
  const reason: Reason = { cause: "unmatched", field: "metadata.name", before: null, after: name, note, advice };
  const finding = manifestFinding(manifest, {
    code: "no-live-shoot",
    severity: "warning",
    path: ["metadata", shoot.metadata.namespace ? "name" : "namespace"],
    message: `matches no live Shoot${similar ? `; did you mean ${similar}?` : ""}`,
    fix: advice,
  });
  return { ...wholeShoot({ shoot, verdict: "unknown", reason }), findings: [finding] };
}

/** `neighbour` has the same profile, and shows how the garden admits Shoots. */
function created(manifest: Manifest, neighbour: LiveShoot | undefined, target: Target): Forecast {
  const shoot = shootName(manifest.shoot);
  const reason: Reason = { cause: "edit", field: "metadata.name", before: null, after: shoot };
  const keyless = (): Forecast => wholeShoot({ shoot: manifest.shoot, verdict: "create", reason });
  const behaviour = behaviourOf(target.gardenerVersion, target.featureGates);
  if (!behaviour || poolsOf(manifest.shoot).length === 0) return keyless();
  const context = admissionContext(manifest.shoot, neighbour && asWitness(neighbour), target, behaviour);
  const { value, findings } = reviewManifest(manifest, context);
  if (!value) {
    const onlyUnresolved = !context.profile && findings.every(({ code }) => code === "version-unresolved");
    return onlyUnresolved ? keyless() : failedForecast(findings);
  }
  const after = reconcile(viewsOf(value, behaviour), NO_POOL_HASHES, { shoot, namespace: "" }).value ?? [];
  const pools = poolForecasts({ shoot, before: [], after, machines: undefined });
  return { pools, shoots: [shootSummaryOf(shoot, after, behaviour)], findings };
}
