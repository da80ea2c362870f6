import type { Checked } from "../../../findings/finding";
import { isFatal, type Problem } from "../../../findings/problem";
import { sortedJson } from "../../../gardener/json-text";
import { atLeast } from "../../../gardener/version";
import type { Behaviour } from "../../../gardener/version-table";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { type AdmissionContext, admit } from "./admission";
import { inferReservationMode } from "./admit-reservations";
import type { LiveShoot, Manifest, Target } from "./inputs";
import { manifestFinding, poolPath } from "./manifest-findings";
import { operationProblems } from "./operations";
import { type PoolView, viewOf, viewsOf } from "./pool-view";
import { profileProblems } from "./profile-checks";
import { profileFor } from "./profiles";
import { nodeLocalDnsRejections, poolRejections, shootRejections } from "./rejections";
import { unknownFields } from "./unknown-fields";
import { validationProblems } from "./validation";

/** How a Shoot is admitted in this garden, as far as the settings and the live Shoot tell. */
export function admissionContext(
  shoot: Shoot,
  live: Partial<LiveShoot> | undefined,
  target: Target,
  behaviour: Behaviour,
): AdmissionContext {
  return {
    stored: undefined,
    profile: profileFor(shoot, target.cloudProfiles ?? [], live?.cloudProfile),
    behaviour,
    now: target.now,
    reservation: target.admission?.resourceReservation ?? inferReservationMode(live?.shoot, live?.cloudProfile?.spec),
    nodeLocalDnsByDefault: target.admission?.nodeLocalDnsByDefault ?? false,
  };
}

/** The Shoot that is stored once the manifest is applied, or the errors for which Gardener refuses it. */
export function reviewManifest(manifest: Manifest, context: AdmissionContext): Checked<Shoot> {
  const { stored, behaviour } = context;
  const { shoot, problems: unresolved } = admit(manifest.shoot, context);
  const problems = [...unknownFields(manifest), ...unresolved, ...validationProblems(shoot, behaviour)];
  if (!unresolved.some(isFatal)) {
    problems.push(...profileProblems(stored, shoot, context));
    if (stored) problems.push(...updateProblems(stored, shoot, behaviour));
  }
  return checked(manifest, shoot, problems);
}

export function checked(manifest: Manifest, shoot: Shoot, problems: readonly Problem[]): Checked<Shoot> {
  return {
    value: problems.some(isFatal) ? undefined : shoot,
    findings: problems.map((problem) => manifestFinding(manifest, problem)),
  };
}

function updateProblems(stored: Shoot, shoot: Shoot, behaviour: Behaviour): Problem[] {
  const pools = viewsOf(shoot, behaviour).flatMap((after, index) => {
    const old = poolsOf(stored).find(({ name }) => name === after.pool.name);
    if (!old) return [];
    const before = viewOf(stored, old, behaviour);
    return [...poolRejections(before, after, index), ...discardedEdit(before, after, index)];
  });
  const removed = poolsOf(stored).filter((old) => !poolsOf(shoot).some(({ name }) => name === old.name));
  return [
    ...shootRejections(stored, shoot),
    ...pools,
    ...removed.flatMap((old) => [...nodeLocalDnsRejections(viewOf(stored, old, behaviour), shoot)]),
    ...operationProblems(shoot, behaviour),
    ...hibernation(stored, shoot),
  ];
}

function* discardedEdit(before: PoolView, after: PoolView, index: number): Iterable<Problem> {
  const { version, has } = after.behaviour;
  const mended = atLeast(version, "1.147.1") || (version.minor === 146 && atLeast(version, "1.146.5"));
  const [old, next] = [before.pool.machine.image, after.pool.machine.image];
  if (!has("discardsImageConfigEdit") || mended || old?.name !== next?.name || old?.version !== next?.version) return;
  if (sortedJson(old?.providerConfig) === sortedJson(next?.providerConfig)) return;
  yield {
    code: "edit-without-effect",
    severity: "warning",
    path: poolPath(index, "machine", "image", "providerConfig"),
    message: `the API server of Gardener ${version.text} discards this edit unless the image version changes too`,
    fix: "Upgrade Gardener to 1.146.5, 1.147.1 or later first.",
  };
}

function* hibernation(stored: Shoot, shoot: Shoot): Iterable<Problem> {
  if (!shoot.spec.hibernation?.enabled || stored.spec.hibernation?.enabled) return;
  yield {
    code: "hibernates",
    severity: "warning",
    path: ["spec", "hibernation", "enabled"],
    message: "hibernation scales every pool to zero, which the verdicts count as scaling",
    fix: "If a schedule has woken the shoot since the manifest was written, leave the field out.",
  };
}
