import type { FieldPath } from "../../../findings/field-path";
import { isFatal, type Problem } from "../../../findings/problem";
import { isMapping, valueAt } from "../../../input/document";
import type { Pool } from "../../../objects/pool";
import { poolsOf, type Shoot } from "../../../objects/shoot";
import { type AdmissionContext, type Admitted, admit } from "./admission";
import { STICKY_FIELDS } from "./immutable-fields";
import { mergeManifest } from "./merge-manifest";
import { compareTexts } from "./offered-versions";
import type { Ownership } from "./ownership";
import { refusals } from "./refusals";

/** How the garden admits Shoots. */
export type Garden = Omit<AdmissionContext, "stored">;

const VERSION = ["spec", "kubernetes", "version"];
const PROXY_MODE = ["spec", "kubernetes", "kubeProxy", "mode"];
const DNS = ["spec", "systemComponents", "nodeLocalDNS"];
const DNS_ENABLED = [...DNS, "enabled"];

/**
 * The Shoot that the garden stores when the manifest is applied, as a dry run would return it, and the problems for
 * which it refuses. `stored` is undefined for a new Shoot, and `ownership` where nothing shows who set which field.
 * Fields that no plan reads pass through: see `wholeShootSchema`.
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
    return { shoot, problems: [...problems, ...(garden.nodeLocalDnsByDefault ? assumedDns(manifest, shoot) : [])] };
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
  const kept = keeping(stored, manifest, [...STICKY_FIELDS, ...rollingIfKept(stored, manifest, garden)]);
  const dropped = submit(kept, context);
  if (manifest.spec.kubernetes?.version !== undefined) return dropped;
  const pinned = submit(keeping(stored, kept, [VERSION]), context);
  const moved = [...movedVersion(stored, manifest, dropped.shoot, false)];
  if (errorCount(dropped) > errorCount(pinned) || moved.length === 0) return pinned;
  return { ...dropped, problems: [...dropped.problems, ...moved] };
}

/** From Kubernetes 1.34, node-local-dns is hashed with IPVS only. So the edit that brings one rolls if the other stays. */
function rollingIfKept(stored: Shoot, manifest: Shoot, { behaviour }: Garden): FieldPath[] {
  const brings = (path: FieldPath, value: unknown): boolean =>
    valueAt(manifest, path) === value && valueAt(stored, path) !== value;
  if (brings(DNS_ENABLED, true)) return [PROXY_MODE];
  const isExempt = (pool: Pool): boolean =>
    compareTexts(pool.kubernetes?.version ?? stored.spec.kubernetes?.version, "1.34.0") >= 0;
  const goesUnnoticed = behaviour.has("nodeLocalDnsRule") && poolsOf(stored).every(isExempt);
  return goesUnnoticed && brings(PROXY_MODE, "IPVS") ? [DNS] : [];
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

/** The plugin's work looks the same as an earlier manifest's, which this apply would remove. */
function* assumedDns(manifest: Shoot, next: Shoot): Iterable<Problem> {
  if (manifest.spec.systemComponents?.nodeLocalDNS || !next.spec.systemComponents?.nodeLocalDNS?.enabled) return;
  yield {
    code: "node-local-dns-assumed",
    severity: "warning",
    path: DNS,
    message:
      "is left out, and taken to stay as the garden's default. If an earlier manifest set it, this apply switches it off, which can roll every pool",
    fix: "Write enabled: true, or pass the manifests before the change with --base.",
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
