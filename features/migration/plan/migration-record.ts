import { z } from "zod";

const time = z.iso.datetime();

/** The legacy workloads, in the order in which they are stopped. */
export const legacyRoles = [
  "scheduler",
  "controllerManager",
  "admissionController",
  "gardenerApiServer",
  "kubeApiServer",
  "etcd",
] as const;
export type LegacyRole = (typeof legacyRoles)[number];

const snapshotSchema = z.object({ name: z.string(), revision: z.number() });
export type EtcdSnapshot = z.infer<typeof snapshotSchema>;

const inventorySchema = z.object({ takenAt: time, objects: z.number(), parts: z.number(), digest: z.string() });

const cutOverSchema = z.object({
  startedAt: time,
  /** The legacy Gardener's, as `1.140`. */
  minor: z.string(),
  /** The Garden's, as the preflight accepted it. */
  clusterIdentity: z.string().optional(),
  /** Those of the shoots, as the legacy garden last listed them. */
  backupBuckets: z.array(z.string()).optional(),
  /** The Garden's, as the preflight accepted it. There is no provider if no encryption key is imported. */
  encryption: z.object({ provider: z.string().optional(), resources: z.array(z.string()) }).optional(),
  /** By import label. */
  fingerprints: z.record(z.string(), z.string()),
  workloads: z.partialRecord(z.enum(legacyRoles), z.object({ name: z.string(), replicas: z.number() })),
  /** Tells the legacy cluster from another one behind the same entry. */
  namespaceUid: z.string(),
  namespace: z.string(),
  hadDenyAll: z.boolean(),
  inventory: inventorySchema.optional(),
  /** The writers' generations when the final snapshot was asked for. If they differ later, one may have run. */
  frozenAs: z.string().optional(),
  snapshot: snapshotSchema.optional(),
  /** ETCD was seen stopped while `frozenAs` still held, so the snapshot has all that it ever stored. */
  sealedAt: time.optional(),
  copiedAt: time.optional(),
});
export type CutOverRecord = z.infer<typeof cutOverSchema>;

/**
 * What a migration has done that live state cannot tell. It is kept in a ConfigMap of the operator's cluster, and
 * holds no secret.
 */
export const migrationRecordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  /** Names the Jobs, so that none is taken for that of another try. */
  round: z.number(),
  /** An attempt that was rolled back may have left its snapshot in the operator's prefix. */
  retried: z.boolean().optional(),
  trial: z
    .object({
      route: z.string(),
      /** The digest of the Garden that passed the dry run. */
      admitted: z.string().optional(),
      snapshot: snapshotSchema.optional(),
      passedAt: time.optional(),
    })
    .optional(),
  cutOver: cutOverSchema.optional(),
  verified: z
    .object({
      at: time,
      report: z.array(z.string()),
      /** The last heartbeat of each Seed that was ready. The restore brings back its condition, too. */
      heartbeats: z.record(z.string(), z.string()),
      /** By resource, a digest of what the new garden held. */
      contents: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
  switch: z.object({ startedAt: time, seedsBackAt: time.optional(), finishedAt: time.optional() }).optional(),
  retirement: z
    .object({
      startedAt: time,
      kitDigest: z.string().optional(),
      innerReleaseRemoved: z.boolean().optional(),
      finishedAt: time.optional(),
    })
    .optional(),
  rollback: z
    .object({
      startedAt: time,
      /** It began without an approval, since it had nothing to lose. */
      unapproved: z.boolean().optional(),
      /** The ManagedSeeds that have been renewed in the legacy garden. */
      renewed: z.array(z.string()).optional(),
      finishedAt: time.optional(),
    })
    .optional(),
  /** After a rollback: the objects that may be deleted for a second attempt, and where their Garden kept its backups. */
  clearance: z.object({ uids: z.array(z.string()), bucketName: z.string().optional() }).optional(),
});

export type MigrationRecord = z.infer<typeof migrationRecordSchema>;
