import { isFatal, type Problem } from "../../../findings/problem";
import { sortedJson } from "../../../gardener/json-text";
import { type Behaviour, hasFault } from "../../../gardener/version-table";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import type { AdmissionContext, Admitted } from "./admission";
import { immutableRejections, retiredFields } from "./immutable-fields";
import { poolPath } from "./manifest-findings";
import { type PoolView, viewOf, viewsOf } from "./pool-view";
import { profileProblems } from "./profile-checks";
import { nodeLocalDnsRejections, poolRejections, shootRejections } from "./rejections";
import { rejected, validationProblems } from "./validation";
import { windowProblems } from "./window-checks";

/**
 * Why the API server would refuse to store an admitted Shoot in place of `context.stored`, admission's own problems
 * included. Each error is a refusal; a warning is one that may be, or an edit that is lost.
 */
export function refusals(
  { shoot, problems }: Admitted,
  context: Pick<AdmissionContext, "stored" | "profile" | "behaviour" | "now">,
): Problem[] {
  const { stored, behaviour } = context;
  const own = [
    ...problems,
    ...validationProblems(shoot, behaviour),
    ...retiredFields(stored, shoot, behaviour),
    ...windowProblems(shoot),
    ...parallelPulls(shoot),
    ...missingRootVolumes(shoot),
  ];
  if (problems.some(isFatal)) return own;
  return [
    ...own,
    ...profileProblems(stored, shoot, context),
    ...(stored ? updateProblems(stored, shoot, behaviour) : []),
  ];
}

/** The API server's default for `serializeImagePulls` stays in the stored Shoot, where a later manifest runs into it. */
function* parallelPulls(shoot: Shoot): Iterable<Problem> {
  for (const [index, { kubernetes }] of [shoot.spec, ...poolsOf(shoot)].entries()) {
    const { serializeImagePulls, maxParallelImagePulls = 1 } = kubernetes?.kubelet ?? {};
    if (!serializeImagePulls || maxParallelImagePulls < 2) continue;
    const path = [...(index === 0 ? ["spec"] : poolPath(index - 1)), "kubernetes", "kubelet", "maxParallelImagePulls"];
    yield rejected(path, "cannot be above 1 while serializeImagePulls is true", "Write serializeImagePulls: false.");
  }
}

function* missingRootVolumes(shoot: Shoot): Iterable<Problem> {
  for (const [index, { volume, dataVolumes }] of poolsOf(shoot).entries()) {
    if (volume || !dataVolumes?.length) continue;
    yield rejected(poolPath(index, "volume"), "must be set in a pool that has dataVolumes", "Give it a size.");
  }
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
    ...immutableRejections(stored, shoot, behaviour),
    ...pools,
    ...removed.flatMap((old) => [...nodeLocalDnsRejections(viewOf(stored, old, behaviour), shoot)]),
  ];
}

function* discardedEdit(before: PoolView, after: PoolView, index: number): Iterable<Problem> {
  const { version } = after.behaviour;
  const [old, next] = [before.pool.machine.image, after.pool.machine.image];
  if (!hasFault(version, "discardsImageConfigEdit")) return;
  if (old?.name !== next?.name || old?.version !== next?.version) return;
  if (sortedJson(old?.providerConfig) === sortedJson(next?.providerConfig)) return;
  yield {
    code: "edit-without-effect",
    severity: "warning",
    path: poolPath(index, "machine", "image", "providerConfig"),
    message: `the API server of Gardener ${version.text} discards this edit unless the image version changes too`,
    fix: "Upgrade Gardener to 1.146.5, 1.147.1 or later first.",
  };
}
