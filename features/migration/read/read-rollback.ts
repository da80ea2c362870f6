import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { type KubeObject, kubeObjectSchema } from "../../../objects/kube-object";
import { isAdopted } from "../../garden/plan/operator-marks";
import type { Consent } from "../../shared/plan/consent";
import { rebuiltRecord, stoppedWorkload, type Traces } from "../plan/lost-record";
import { type LegacyRole, legacyRoles, type MigrationRecord } from "../plan/migration-record";
import type { RollbackFacts } from "../plan/next-rollback";
import { readLegacyAccess } from "./garden-access";
import { GardenClient } from "./garden-client";
import { type Gardenlet, readGardenlets } from "./gardenlets";
import { networkPolicyKind } from "./kinds";
import { type Migration, sharesNamespace } from "./migration";
import { readOperatorWebhooks } from "./operator-webhooks";
import { readConsent } from "./read-consent";
import { readRedirects } from "./read-deployers";
import { type Legacy, readLegacy } from "./read-legacy";
import { readNewSide } from "./read-new-side";
import { type Position, readPosition } from "./read-state";
import { attachmentRef, readAttachment } from "./record-store";

export const denyAll = "deny-all";

/** The legacy workloads and their Services, whole, as the cut-over found them. */
export function readRecordedObjects(source: ObjectSource): Promise<KubeObject[]> {
  return readAttachment(source, "workloads", z.array(kubeObjectSchema));
}

export interface RollbackState extends Position {
  readonly facts: RollbackFacts;
  readonly recorded: readonly KubeObject[];
  readonly gardenlets: readonly Gardenlet[];
  /** When the first cut-over began, by the cluster's clock. */
  readonly since: string | undefined;
  /** What the user must approve, if anything. */
  readonly consent: Consent | undefined;
  /** The kubeconfig may not read the operator's webhook configurations. */
  readonly webhooksUnread: boolean;
}

export async function readRollback(
  migration: Migration,
  approved: readonly string[],
  now: Date,
): Promise<RollbackState> {
  const { clusters, from } = migration;
  const [runtime, source] = [await clusters.source(migration.cluster), await clusters.source(from.cluster)];
  const position = await readPosition(runtime);
  const { namespace } = from;
  const [running, webhooks, legacy, kept, services, policy] = await Promise.all([
    readNewSide(runtime),
    readOperatorWebhooks(runtime),
    readLegacy(migration, position.record?.cutOver),
    readKept(migration, position),
    listAll(source, kinds.service, { namespace }),
    source.get(networkPolicyKind, { namespace, name: denyAll }),
  ]);
  const newSide = { ...running, webhooks: webhooks ?? [] };
  const hasNewSide = position.garden !== undefined || newSide.workloads.some(({ kind }) => kind !== "Deployment");
  const recorded = kept?.recorded ?? [];
  const stopped = position.record?.cutOver ? undefined : stoppedWorkload(legacy.workloads, recorded);
  const traces = kept && { ...kept, hasNewSide, hadDenyAll: String(policy?.metadata.creationTimestamp) < kept.since };
  const record = stopped && traces ? rebuiltRecord(traces, legacy, migration) : position.record;
  const consent = await readConsent(migration, { ...position, record }, newSide);
  const gardenlets = await readMovedGardenlets(migration, record, legacy);
  const intact = new Set(services.filter((service) => !isAdopted(service)).map(({ metadata }) => metadata.name));
  const facts: RollbackFacts = {
    now: now.toISOString(),
    record,
    newSide,
    legacy: legacy.workloads,
    lostServices: recorded.flatMap(({ kind, metadata: { name } }) =>
      kind === "Service" && !intact.has(name) ? [name] : [],
    ),
    hasDenyAll: policy !== undefined && hasNewSide && (await sharesNamespace(migration)),
    movedGardenlets: gardenlets.map(({ entry }) => entry.cluster),
    movedManagedSeeds: gardenlets.length === 0 ? await readMovedManagedSeeds(migration, record, legacy) : [],
    consent: consent && (approved.includes(consent.id) ? "given" : "lacking"),
    stopped,
  };
  return { ...position, record, facts, recorded, gardenlets, since: kept?.since, consent, webhooksUnread: !webhooks };
}

/** The recorded objects. Only an open cut-over is sure to have them. */
async function readKept(
  { clusters, cluster }: Migration,
  { record }: Position,
): Promise<Pick<Traces, "recorded" | "since"> | undefined> {
  // A snapshot need not hold Secrets, and nothing is restored from one.
  if (!clusters.kubeconfig(cluster)) return undefined;
  const source = await clusters.source(cluster);
  const secret = await source.get(kinds.secret, attachmentRef("workloads", 0));
  if (!secret && (!record?.cutOver || record.rollback?.finishedAt)) return undefined;
  return { recorded: await readRecordedObjects(source), since: String(secret?.metadata.creationTimestamp) };
}

/** A seed that cannot be reached must not keep the garden down, nor fail a rollback that has ended. */
async function readMovedGardenlets(
  migration: Migration,
  record: MigrationRecord | undefined,
  legacy: Legacy,
): Promise<Gardenlet[]> {
  if (!record?.switch) return [];
  const all = await readGardenlets(migration).catch(unless(isAboutToEnd(record, legacy)));
  return all.filter(({ previous }) => previous);
}

/** The new garden is down by now, so the legacy one says which of them the switch has renewed, or was about to. */
async function readMovedManagedSeeds(
  migration: Migration,
  record: MigrationRecord | undefined,
  legacy: Legacy,
): Promise<string[]> {
  if (!record?.switch || !isAboutToEnd(record, legacy) || !migration.clusters.kubeconfig(migration.from.cluster))
    return [];
  const redirects = await GardenClient.with("legacy garden", await readLegacyAccess(migration), (garden) =>
    readRedirects(migration, garden),
  );
  return redirects
    .filter(({ name, renew }) => renew && !record.rollback?.renewed?.includes(name))
    .map(({ name }) => name);
}

/** All of the legacy side that ran before the cut-over runs again. */
function isAboutToEnd({ cutOver, rollback }: MigrationRecord, { workloads }: Legacy): boolean {
  const isBack = (role: LegacyRole): boolean => {
    const live = workloads[role];
    return !cutOver?.workloads[role]?.replicas || (live !== undefined && !live.adopted && live.ready > 0);
  };
  return !rollback?.finishedAt && legacyRoles.every(isBack);
}

function unless(needed: boolean): (error: unknown) => never[] {
  return (error) => {
    if (needed) throw error;
    return [];
  };
}
