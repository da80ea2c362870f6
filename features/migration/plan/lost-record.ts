import { sha256 } from "../../../gardener/hash";
import { majorMinor, version } from "../../../gardener/version";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { legacyRoles, type MigrationRecord } from "./migration-record";
import type { LegacyWorkloads } from "./next-cut-over";
import type { PreflightInput } from "./preflight-input";

/** What is left of a cut-over whose record was deleted, or replaced by an older one. */
export interface Traces {
  /** The legacy workloads as the cut-over found them, and when it first kept them. */
  readonly recorded: readonly KubeObject[];
  readonly since: string;
  /** A Garden or its ETCD exists, so clients may have been sent there. */
  readonly hasNewSide: boolean;
  readonly hadDenyAll: boolean;
}

/** The legacy workload that shows a garden to be down, whatever the record says. */
export function stoppedWorkload(legacy: LegacyWorkloads, recorded: readonly KubeObject[]): string | undefined {
  const essential = [legacy.etcd, legacy.kubeApiServer, legacy.gardenerApiServer];
  return Object.values(legacy).find((each) => {
    if (!each) return false;
    const ran = essential.includes(each) || (replicasIn(recorded, each) ?? 0) > 0;
    return each.fenced || (ran && (each.replicas === 0 || each.adopted));
  })?.name;
}

function replicasIn(recorded: readonly KubeObject[], wanted: { kind: string; name: string }): number | undefined {
  const object = recorded.find(({ kind, metadata }) => kind === wanted.kind && metadata.name === wanted.name);
  return object && Number(valueAt(object, ["spec", "replicas"]) ?? 1);
}

/** A record that is good for a rollback. What the traces cannot tell is assumed to have happened. */
export function rebuiltRecord(
  { recorded, since: startedAt, hasNewSide, hadDenyAll }: Traces,
  { workloads: legacy, namespaceUid = "" }: { readonly workloads: LegacyWorkloads; readonly namespaceUid?: string },
  { from: { namespace }, target }: Pick<PreflightInput, "from" | "target">,
): MigrationRecord {
  const cutOver = { namespace, namespaceUid, hadDenyAll, minor: majorMinor(version(target.gardenerVersion)) };
  const workloads = legacyRoles.flatMap((role) => {
    const live = legacy[role];
    const replicas = live && replicasIn(recorded, live);
    return live && replicas !== undefined ? [[role, { name: live.name, replicas }]] : [];
  });
  return {
    version: 1,
    id: sha256(JSON.stringify(recorded)).slice(0, 6),
    round: 0,
    cutOver: { ...cutOver, startedAt, fingerprints: {}, workloads: Object.fromEntries(workloads) },
    ...(hasNewSide && { switch: { startedAt } }),
  };
}
