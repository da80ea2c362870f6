import { type Checked, type Finding, isError } from "../../../findings/finding";
import { isFatal, type Problem } from "../../../findings/problem";
import type { Behaviour } from "../../../gardener/version-table";
import type { Shoot } from "../../../objects/shoot";
import type { AdmissionContext } from "./admission";
import { withFilledIn } from "./admit-provider";
import { inferReservationMode } from "./admit-reservations";
import { applyManifest } from "./apply-manifest";
import type { LiveShoot, Manifest, Target } from "./inputs";
import { manifestFinding } from "./manifest-findings";
import { operationProblems } from "./operations";
import { ownershipOf } from "./ownership";
import { profileFor } from "./profiles";
import { unknownFields } from "./unknown-fields";

/** How a Shoot is admitted in this garden, as far as the settings and the live Shoot tell. */
export function admissionContext(
  shoot: Shoot,
  live: Partial<LiveShoot> | undefined,
  target: Target,
  behaviour: Behaviour,
): AdmissionContext {
  return {
    stored: undefined,
    profile: profileFor(shoot, [...(target.storedProfiles ?? []), ...(target.cloudProfiles ?? [])], live?.cloudProfile),
    behaviour,
    now: target.now,
    reservation: target.admission?.resourceReservation ?? inferReservationMode(live?.shoot, live?.cloudProfile?.spec),
    nodeLocalDnsByDefault: target.admission?.nodeLocalDnsByDefault ?? false,
  };
}

/**
 * The Shoot that is stored once the manifest is applied, or the errors for which Gardener refuses it. `base` is the
 * manifest before the change, where that is known.
 */
export function reviewManifest(manifest: Manifest, context: AdmissionContext, base?: Shoot): Checked<Shoot> {
  const { admitted } = manifest;
  const { stored } = context;
  if (admitted?.outcome === "unchanged" && stored) return { value: stored, findings: [] };
  const model = modelled(manifest, context, base);
  if (admitted?.outcome === "admitted") {
    const value = { ...withFilledIn(admitted.shoot, model.value), status: stored?.status };
    return { value, findings: model.findings.filter((finding) => !isError(finding)) };
  }
  if (admitted?.outcome !== "refused") return model;
  // What the model finds has the field's line, and a fix.
  return { value: undefined, findings: [refusal(manifest, admitted), ...model.findings] };
}

function refusal(manifest: Manifest, { status, message }: { status: number; message: string }): Finding {
  const finding = manifestFinding(manifest, {
    code: "garden-refuses",
    message: `the garden refuses it in a dry run, with status ${status}: ${message}`,
    fix: "Correct the manifest. An apply would be refused in the same way.",
  });
  const location = manifest.locate?.([]);
  return location ? { ...finding, location } : finding;
}

function modelled(manifest: Manifest, context: AdmissionContext, base: Shoot | undefined): Checked<Shoot> {
  const { stored, behaviour } = context;
  const ownership = stored && ownershipOf(stored, manifest.shoot, base, manifest.manager);
  const { shoot, problems } = applyManifest(stored, manifest.shoot, ownership, context);
  // An operation that waits on the stored Shoot has been accepted already.
  const asked = { ...shoot, metadata: manifest.shoot.metadata };
  const effects = stored ? [...operationProblems(asked, behaviour), ...hibernation(stored, shoot)] : [];
  return checked(manifest, shoot, [...unknownFields(manifest), ...problems, ...effects]);
}

export function checked(manifest: Manifest, shoot: Shoot, problems: readonly Problem[]): Checked<Shoot> {
  return {
    value: problems.some(isFatal) ? undefined : shoot,
    findings: problems.map((problem) => manifestFinding(manifest, problem)),
  };
}

function* hibernation(stored: Shoot, shoot: Shoot): Iterable<Problem> {
  const isScheduled = ({ spec }: Shoot): boolean => spec.hibernation?.schedules?.some(({ start }) => start) ?? false;
  // A snapshot without the window, which every stored Shoot has, has left out the schedules too.
  if (isScheduled(shoot) && !isScheduled(stored) && stored.spec.maintenance?.timeWindow) {
    yield {
      code: "hibernates",
      severity: "warning",
      path: ["spec", "hibernation", "schedules"],
      message: "the shoot gets its first schedule, which scales every pool to zero at each start",
      fix: "Check the schedule's start and location, and that the shoot may be without nodes then.",
    };
  }
  if (!shoot.spec.hibernation?.enabled || stored.spec.hibernation?.enabled) return;
  yield {
    code: "hibernates",
    severity: "warning",
    path: ["spec", "hibernation", "enabled"],
    message: "hibernation scales every pool to zero, which the verdicts count as scaling",
    fix: "If a schedule has woken the shoot since the manifest was written, leave the field out.",
  };
}
