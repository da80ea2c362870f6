import type { Finding } from "../../../findings/finding";
import { isFatal, type Problem } from "../../../findings/problem";
import type { Pool } from "../../../objects/pool";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { type AdmissionContext, type Admitted, admit } from "../../forecast/plan/admission";
import type { Manifest, OwnedInput } from "../../forecast/plan/inputs";
import { manifestFinding } from "../../forecast/plan/manifest-findings";
import type { NodesBefore } from "../../forecast/plan/nodes-before";
import { compareTexts } from "../../forecast/plan/offered-versions";
import { operationsOf, touchesNodes } from "../../forecast/plan/operations";
import type { PoolView } from "../../forecast/plan/pool-view";
import { profileProblems } from "../../forecast/plan/profile-checks";
import { poolRejections, shootRejections } from "../../forecast/plan/rejections";
import { validationProblems } from "../../forecast/plan/validation";

/** Admits an owned shoot's manifest. The stored Shoot is pieced together from the records, and then the Cluster. */
export function admitOwned(
  { live, manifest }: OwnedInput,
  [recorded, inCluster]: readonly [recorded: readonly PoolView[], inCluster: readonly PoolView[]],
  context: AdmissionContext,
): Admitted {
  const known = [...recorded, ...inCluster];
  const workers = poolsOf(manifest.shoot).flatMap(({ name }) => {
    const pool = known.find((view) => view.pool.name === name)?.pool;
    return pool ? withoutImageConfig(pool) : [];
  });
  const last = newestShoot(recorded) ?? newestShoot(inCluster);
  const stored = last && { ...last, spec: { ...last.spec, provider: { ...last.spec.provider, workers } } };
  const admitted = admit(manifest.shoot, { ...context, stored });
  const shoot = { ...admitted.shoot, status: live.shoot.status };
  const problems = [
    ...admitted.problems,
    ...validationProblems(shoot, context.behaviour),
    ...ignoredOperations(shoot),
    ...(admitted.problems.some(isFatal) ? [] : profileProblems(stored, shoot, context)),
  ];
  return { shoot, problems };
}

/** Gardener's rules for updates protect the nodes, so they hold without it too, for the pools that have any. */
export function ownedRejections(
  manifest: Manifest,
  before: readonly NodesBefore[],
  shoot: Shoot,
  wanted: readonly PoolView[],
): Finding[] {
  const views = before.flatMap(({ view, states }) => (view && states.length > 0 ? view : []));
  const last = newestShoot(views);
  const problems = wanted.flatMap((after, index) => {
    const old = views.find(({ pool }) => pool.name === after.pool.name);
    return old ? [...poolRejections(old, after, index)] : [];
  });
  return [...(last ? shootRejections(last, shoot) : []), ...problems].map((problem) =>
    manifestFinding(manifest, problem),
  );
}

/** The record of a removed pool stays as it was while Machines still use its OperatingSystemConfig. */
function newestShoot(views: readonly PoolView[]): Shoot | undefined {
  const version = ({ spec }: Shoot): string | undefined => spec.kubernetes?.version;
  return views.map(({ shoot }) => shoot).sort((left, right) => compareTexts(version(right), version(left)))[0];
}

/** No record holds it, so one kept from the Cluster would be gone again at the second run. */
function withoutImageConfig(pool: Pool): Pool {
  const { image } = pool.machine;
  return { ...pool, machine: { ...pool.machine, image: image && { name: image.name, version: image.version } } };
}

function ignoredOperations(shoot: Shoot): Problem[] {
  return operationsOf(shoot)
    .filter(touchesNodes)
    .map(({ annotation, name }) => ({
      code: "operation-ignored",
      severity: "warning",
      path: ["metadata", "annotations", annotation],
      message: `${name} is carried out by gardenlet, which does not reconcile this shoot`,
      fix: "Remove the annotation.",
    }));
}
