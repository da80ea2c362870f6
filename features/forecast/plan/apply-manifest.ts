import type { FieldPath } from "../../../findings/field-path";
import { isFatal, type Problem } from "../../../findings/problem";
import { isMapping, valueAt } from "../../../input/document";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { type AdmissionContext, type Admitted, admit } from "./admission";
import { STICKY_FIELDS } from "./immutable-fields";
import { dnsDoubts, rollingIfKept } from "./left-out-dns";
import { mergeManifest } from "./merge-manifest";
import { compareTexts } from "./offered-versions";
import type { Ownership } from "./ownership";
import { refusals } from "./refusals";

/** How the garden admits Shoots. */
export type Garden = Omit<AdmissionContext, "stored">;

const VERSION = ["spec", "kubernetes", "version"];

/**
 * The Shoot that the garden stores when the manifest is applied, as a dry run would return it, and the problems for
 * which it refuses. `stored` is undefined for a new Shoot, and `ownership` where nothing shows who set which field.
 * Fields that no plan reads pass through.
 */
export function applyManifest(
  stored: Shoot | undefined,
  manifest: Shoot,
  ownership: Ownership | undefined,
  garden: Garden,
): Admitted {
  if (!stored) return submit(manifest, { ...garden, stored });
  if (!ownership) {
    const { shoot, problems } = applyCautiously(stored, manifest, garden);
    return { shoot, problems: [...problems, ...dnsDoubts(stored, manifest, garden)] };
  }
  // The plugin acts on new Shoots only, and the merge has already decided whether its work stays.
  const context = { ...garden, stored, nodeLocalDnsByDefault: false };
  const { shoot, problems } = submit(mergeManifest(stored, manifest, ownership), context);
  const notices = [...keptPools(manifest, shoot), ...movedVersion(stored, manifest, shoot, true)];
  return { shoot, problems: [...problems, ...notices] };
}

function submit(shoot: Shoot, context: AdmissionContext): Admitted {
  const admitted = admit(shoot, context);
  return { shoot: admitted.shoot, problems: refusals(admitted, context) };
}

/**
 * Each field that the manifest leaves out may stay or go. It is taken to go, which hits more nodes, unless Gardener
 * would refuse that or its staying is what rolls a pool.
 */
function applyCautiously(stored: Shoot, manifest: Shoot, garden: Garden): Admitted {
  const context = { ...garden, stored };
  const kept = keeping(stored, manifest, [...STICKY_FIELDS, ...rollingIfKept(stored, manifest, garden.behaviour)]);
  const dropped = submit(kept, context);
  if (manifest.spec.kubernetes?.version !== undefined) return dropped;
  const pinned = submit(keeping(stored, kept, [VERSION]), context);
  const moved = [...movedVersion(stored, manifest, dropped.shoot, false)];
  if (errorCount(dropped) > errorCount(pinned) || moved.length === 0) return pinned;
  return { ...dropped, problems: [...dropped.problems, ...moved] };
}

function errorCount({ problems }: Admitted): number {
  return problems.filter(isFatal).length;
}

/** The manifest, with the stored value at each of these paths that it leaves out. */
function keeping(stored: Shoot, manifest: Shoot, paths: readonly FieldPath[]): Shoot {
  const put = (block: unknown, [key, ...rest]: FieldPath, value: unknown): unknown =>
    key === undefined ? value : { ...(isMapping(block) ? block : {}), [key]: put(valueAt(block, [key]), rest, value) };
  return paths
    .filter((path) => valueAt(manifest, path) === undefined && valueAt(stored, path) !== undefined)
    .reduce((shoot, path) => put(shoot, path, valueAt(stored, path)) as Shoot, manifest);
}

function* movedVersion(stored: Shoot, manifest: Shoot, next: Shoot, isCertain: boolean): Iterable<Problem> {
  const [before, given, after] = [stored, manifest, next].map(({ spec }) => spec.kubernetes?.version);
  if (given !== undefined || compareTexts(after, before) <= 0) return;
  const upgrade = `Gardener fills in the highest supported version, and so upgrades the shoot from ${before} to ${after}`;
  yield {
    code: "version-left-out",
    severity: "warning",
    path: VERSION,
    message: isCertain
      ? `is removed by this apply. ${upgrade}`
      : `is left out, and nothing shows who set it. If an earlier manifest did, ${upgrade}`,
    fix: `Write "${before}" to stay${isCertain ? "" : ", or pass the manifests before the change with --base"}.`,
  };
}

function* keptPools(manifest: Shoot, next: Shoot): Iterable<Problem> {
  for (const { name } of poolsOf(next).slice(poolsOf(manifest).length)) {
    yield {
      code: "pool-kept",
      severity: "info",
      path: ["spec", "provider", "workers"],
      message: `pool ${name} is not in the manifest, but someone else made it, so an apply leaves it in place`,
      fix: "Add it to the manifest, or remove it with kubectl edit.",
    };
  }
}
