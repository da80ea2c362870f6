import { reaches } from "../../../config/migration";
import { describeFinding, type Finding, isError } from "../../../findings/finding";
import { sha256 } from "../../../gardener/hash";
import { checkClients } from "./check-clients";
import { checkPrerequisites } from "./check-prerequisites";
import { checkShutdown } from "./check-shutdown";
import { checkStores } from "./check-stores";
import { checkTarget } from "./check-target";
import { convertKeys } from "./convert-keys";
import { fingerprints, staleImports } from "./import-secrets";
import type { Route } from "./job-manifests";
import type { KeyData } from "./key-formats";
import type { MigrationReadiness } from "./next-preparation";
import type { LegacyObjects, PreflightInput } from "./preflight-input";
import { checkWebhooks } from "./restored-webhooks";
import { legacyStore, targetStores } from "./stores";

export interface Preflight {
  readonly findings: readonly Finding[];
  readonly keys: Readonly<Record<string, KeyData>>;
  readonly readiness: MigrationReadiness;
  /** Those of the shoots, which the Garden must not share. */
  readonly backupBuckets: readonly string[];
}

/** They harm clients, not data, and only once the downtime starts. */
const untilCutOver = ["host-name-changes", "static-tokens", "legacy-garden-unreachable", "admin-kubeconfig"];

/** Every reason at once why the move would lose data or lock clients out. */
export function preflight(input: PreflightInput): Preflight {
  const { from, target, legacy, runtime, content } = input;
  const converted = convertKeys({ ...input, servers: legacy.servers });
  const { backupBuckets = [], webhooks = [] } = content && "value" in content ? content.value : {};
  const findings = [
    ...checkShutdown(input),
    ...converted.findings,
    ...checkTarget(input, Object.keys(converted.keys)),
    ...checkPrerequisites(input),
    ...checkStores(input),
    ...checkWebhooks(webhooks, target.encryptedResources),
    ...checkClients(input),
  ].map((finding): Finding => {
    if (from.acknowledged.some((code) => code === finding.code)) return { ...finding, severity: "info" };
    const early = isError(finding) && untilCutOver.includes(finding.code) && !reaches(from.until, "cutOver");
    return early ? { ...finding, severity: "warning" } : finding;
  });
  const readiness = {
    blockers: findings.filter(isError).map(describeFinding),
    staleImports: staleImports(fingerprints(converted.keys), runtime.labelledSecrets),
    route: sha256(JSON.stringify([routeOf({ from, target }, legacy, runtime.localBuckets), from.jobs])).slice(0, 16),
    garden: target.digest,
  };
  return { findings, keys: converted.keys, readiness, backupBuckets };
}

export function routeOf(
  { from, target }: Pick<PreflightInput, "from" | "target">,
  { servers: { sidecar } }: LegacyObjects,
  localBuckets: string | undefined,
): Route | undefined {
  const source = legacyStore(sidecar, from.jobs.backupSecret);
  const stores = targetStores(target, localBuckets);
  return sidecar && source && stores && { source, ...stores, image: from.jobs.copyImage ?? sidecar.container.image };
}
