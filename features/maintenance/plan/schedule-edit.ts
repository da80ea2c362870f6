import type { Finding } from "../../../findings/finding";
import { sha256 } from "../../../gardener/hash";
import { sortedJson } from "../../../gardener/json-text";
import type { CloudProfile, CloudProfileSpec } from "../../../objects/cloud-profile";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { approvalId } from "../../forecast/plan/approval-id";
import { type Forecast, isDisruptive, type PoolForecast } from "../../forecast/plan/forecast";
import type { AdmittedChange } from "../../forecast/plan/inputs";
import { shootName } from "../../forecast/plan/pool-view";
import { profileChain, profileName } from "../../forecast/plan/profiles";
import { addedRolls, rollsAhead } from "./added-rolls";
import { autoUpdateOf, type Rules } from "./maintain";
import { play } from "./play";
import { type Doubt, isDoubt, NO_WINDOW, rulesFor } from "./rules";
import { doubtReason } from "./run-forecast";
import { windowAt, withWindow } from "./time-window";
import { troubleWarnings, unknownWarning } from "./troubles";

type Judged = Pick<Forecast, "pools" | "findings">;

/** Judges what the change does to the shoot's later windows: by its CloudProfile, its `autoUpdate` or its choice of profile. */
export function judgeScheduleEdit(change: AdmittedChange, pools: readonly PoolForecast[]): Judged {
  const { stored, next } = change;
  const profiles = editedProfiles(change);
  const ownEdit = sortedJson(scheduleOf(stored)) !== sortedJson(scheduleOf(next));
  if (profiles.length === 0 && !ownEdit) return { pools, findings: unmergedParent(change) };

  // Both sides start from the edited Shoot, so that they differ in nothing but what steers maintenance.
  const { cloudProfile, cloudProfileName, maintenance } = stored.spec;
  const steering = {
    cloudProfile,
    cloudProfileName,
    maintenance: { ...next.spec.maintenance, autoUpdate: maintenance?.autoUpdate },
  };
  const unedited = { ...next, spec: { ...next.spec, ...steering } };
  const byProfile = profiles.length > 0 ? compare(change, unedited, "before", unedited) : undefined;
  const byShoot = ownEdit ? compare(change, unedited, "after", next) : undefined;
  const ownId = ({ shoot, pool }: PoolForecast): string =>
    approvalId(shoot, pool, [scheduleOf(stored), scheduleOf(next)]);
  const judged = pools
    .map((pool) => withRolls(pool, byProfile?.pools ?? [], () => profileId(profiles)))
    .map((pool) => withRolls(pool, byShoot?.pools ?? [], ownId));
  return { pools: judged, findings: [...(byProfile?.findings ?? []), ...(byShoot?.findings ?? [])] };
}

function scheduleOf(shoot: Shoot): unknown {
  return [autoUpdateOf(shoot), profileName(shoot), shoot.spec.cloudProfile?.kind === "NamespacedCloudProfile"];
}

/** The manifests of the shoot's profile and of its parent, unless they say what is stored already. */
function editedProfiles({ stored, live, target }: AdmittedChange): CloudProfile[] {
  const { cloudProfiles = [], storedProfiles = [] } = target;
  if (cloudProfiles.length === 0) return [];
  const before = profileChain(stored, storedProfiles);
  return profileChain(stored, [...storedProfiles, ...cloudProfiles]).filter((profile) => {
    const { parent } = profile.spec;
    const old = before.find(({ spec }) => !spec.parent === !parent) ?? (parent ? undefined : live.cloudProfile);
    return !old || (old !== profile && offerOf(old.spec) !== offerOf(profile.spec));
  });
}

const offers = new WeakMap<CloudProfileSpec, string>();

/** A digest of all in a profile that maintenance reads. */
function offerOf(spec: CloudProfileSpec): string {
  const { kubernetes, machineImages, machineTypes, machineCapabilities } = spec;
  const offer = offers.get(spec) ?? sha256(sortedJson([kubernetes, machineImages, machineTypes, machineCapabilities]));
  offers.set(spec, offer);
  return offer;
}

/** It holds no date and no list of shoots, so it lasts while the days pass and the shoots roll. */
function profileId(edited: readonly CloudProfile[]): string {
  const { name, namespace } = edited[0]?.metadata ?? {};
  const owner = edited[0]?.spec.parent ? `${namespace}/${name}` : name;
  return `cloudprofile:${owner}@${sha256(sortedJson(edited.map(({ spec }) => offerOf(spec)))).slice(0, 8)}`;
}

/** A Cluster holds a NamespacedCloudProfile merged with its parent, so an edit to the parent alone cannot be laid over it. */
function unmergedParent({ stored, live, target }: AdmittedChange): Finding[] {
  const { cloudProfiles = [], storedProfiles = [] } = target;
  if (stored.spec.cloudProfile?.kind !== "NamespacedCloudProfile") return [];
  const mayBeParent = cloudProfiles.some(({ spec }) => !spec.parent && spec.type === live.cloudProfile?.spec.type);
  if (!mayBeParent || profileChain(stored, [...storedProfiles, ...cloudProfiles]).length > 0) return [];
  const message = `a CloudProfile among the manifests may be the parent of its NamespacedCloudProfile ${profileName(stored)}, which was not read`;
  return [
    unknownWarning(shootName(stored), { message, fix: "Pass that one with the manifests too, or read the garden." }),
  ];
}

/** What `edited` under the change's profiles adds to the windows of `unedited` under the profiles of `side`. */
function compare(change: AdmittedChange, unedited: Shoot, side: "before" | "after", edited: Shoot): Judged {
  const { live, target } = change;
  const from = target.now.getTime();
  const [before, after] = [rulesFor(unedited, change, side), rulesFor(edited, change, "after")];
  if (!windowAt(edited, from)) return withoutWindow(change, unedited, side, edited);
  if (isDoubt(after)) return doubted(edited, after);
  if (isDoubt(before)) return doubted(edited, before);
  const troubles = (shoot: Shoot, rules: Rules): Finding[] =>
    troubleWarnings([...play(shoot, rules, { from, until: Number.POSITIVE_INFINITY })]);
  const known = new Set(troubles(unedited, before).map(({ code, subject }) => code + subject));
  return {
    pools: addedRolls(rollsAhead(unedited, live, before, from), rollsAhead(edited, live, after, from)),
    findings: troubles(edited, after).filter(({ code, subject }) => !known.has(code + subject)),
  };
}

/** The last of the day that the garden picks, and so the one that meets an expiry on the earliest day. */
const ASSUMED_WINDOW = { begin: "220000+0000", end: "230000+0000" };

/**
 * A Shoot without a window is a manifest of the base, which is judged whatever hour the garden has picked. Or its snapshot
 * left out what maintenance reads, in the profile too. That is no ground for a verdict, so its rolls are a warning.
 */
function withoutWindow(change: AdmittedChange, unedited: Shoot, side: "before" | "after", edited: Shoot): Judged {
  const judged = compare(change, withWindow(unedited, ASSUMED_WINDOW), side, withWindow(edited, ASSUMED_WINDOW));
  const { pools } = judged;
  if (change.live.noSeed && pools.every(({ verdict }) => verdict !== "unknown")) {
    return { ...judged, pools: pools.map(atAssumedHour) };
  }
  const mayRoll = pools.some(({ verdict }) => verdict !== "unknown");
  return { pools: [], findings: mayRoll ? [unknownWarning(shootName(edited), NO_WINDOW)] : [] };
}

function atAssumedHour(pool: PoolForecast): PoolForecast {
  const doubt = "The manifest names no window, so the hour is a guess, and it may be a day later.";
  return { ...pool, reasons: pool.reasons.map((reason) => ({ ...reason, note: `${reason.note} ${doubt}` })) };
}

function doubted(shoot: Shoot, doubt: Doubt): Judged {
  const note = `This change steers maintenance, and ${doubt.message}.`;
  const reasons = [{ ...doubtReason(note), advice: doubt.fix }];
  const [none, name] = [{ before: null, after: null }, shootName(shoot)];
  const pools = poolsOf(shoot).map(({ name: pool, minimum = 0, maximum = 0 }): PoolForecast => {
    const nodes = { current: null, minimum, maximum };
    return { shoot: name, pool, verdict: "unknown", id: "", key: none, hashVersion: none, reasons, nodes };
  });
  return { pools, findings: [] };
}

/** A pool that the change disrupts at once keeps its verdict, and its id then covers the later rolls as well. */
function withRolls(
  pool: PoolForecast,
  rolls: readonly PoolForecast[],
  idOf: (pool: PoolForecast) => string,
): PoolForecast {
  const own = rolls.filter((roll) => roll.pool === pool.pool);
  const [first] = own;
  if (!first) return pool;
  const reasons = own.flatMap((roll) => roll.reasons);
  if (isDisruptive(pool.verdict) && !pool.underway) {
    const id = approvalId(pool.shoot, pool.pool, [pool.id, idOf(pool)]);
    return { ...pool, id, reasons: [...pool.reasons, ...reasons] };
  }
  const { verdict, impact = pool.impact } = first;
  return {
    ...pool,
    verdict,
    id: idOf(pool),
    underway: false,
    impact,
    related: undefined,
    reasons: [...reasons, ...pool.reasons],
  };
}
