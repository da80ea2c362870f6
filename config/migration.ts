import { z } from "zod";
import { objectName as name } from "../objects/fields";
import { clusterRefSchema } from "./cluster-entry";
import { secretRefSchema } from "./secret-ref";

const keySourceSchema = z.union([z.strictObject({ secret: name, key: z.string().min(1) }), secretRefSchema], {
  error: "must be {secret: NAME, key: KEY} for a Secret of the legacy namespace, or {secretConfig: KEY}",
});

/** Where a certificate, a key or a kubeconfig is kept. */
export type KeySource = z.infer<typeof keySourceSchema>;

const authoritySchema = z.strictObject({ certificate: keySourceSchema, key: keySourceSchema }).optional();

const keysSchema = z.strictObject({
  ca: authoritySchema.describe("The CA that signed the legacy kube-apiserver's certificate."),
  clientCa: authoritySchema.describe("The CA that signed the client certificates."),
  frontProxyCa: authoritySchema.describe("The CA of the aggregation layer."),
  serviceAccountKey: keySourceSchema.optional().describe("The key that signs service account tokens."),
  workloadIdentityKey: keySourceSchema.optional().describe("The key that signs workload identity tokens."),
  kubeApiServerEncryption: keySourceSchema.optional().describe("kube-apiserver's EncryptionConfiguration."),
  gardenerApiServerEncryption: keySourceSchema.optional().describe("gardener-apiserver's EncryptionConfiguration."),
});

const workloadsSchema = z.strictObject({
  scheduler: name.default("gardener-scheduler"),
  controllerManager: name.default("gardener-controller-manager"),
  admissionController: name.default("gardener-admission-controller"),
  gardenerApiServer: name.default("gardener-apiserver"),
  kubeApiServer: name.default("garden-kube-apiserver"),
  etcd: name
    .optional()
    .describe("The StatefulSet. Default: the one that the API servers connect to, or else `etcd-main`."),
});

const gardenletSchema = z.strictObject({
  cluster: clusterRefSchema,
  seed: name.optional().describe("The name of its Seed. Default: the name of the cluster."),
  namespace: name.default("garden"),
  deployment: name.default("gardenlet"),
  secret: name.default("gardenlet-kubeconfig").describe("The Secret that holds its kubeconfig for the garden."),
});

const jobsSchema = z.strictObject({
  snapshotImage: z.string().min(1).default("curlimages/curl:8.14.1").describe("An image that has `curl`."),
  copyImage: z
    .string()
    .min(1)
    .optional()
    .describe("An image whose entry point is `etcdbrctl`. Default: that of the legacy ETCD's sidecar."),
  backupSecret: name
    .optional()
    .describe("The Secret with the legacy bucket's credentials. Default: the one that the sidecar uses."),
  podLabels: z.record(z.string(), z.string()).default({}).describe("Further labels, for your NetworkPolicies."),
});

export const apiServerNames = ["kube-apiserver", "gardener-apiserver"] as const;
export type ApiServerName = (typeof apiServerNames)[number];

/** In the order in which they are reached. */
const goals = ["prepare", "cutOver", "switch", "retire"] as const;
export type Goal = (typeof goals)[number];

export const migrateFromSchema = z.strictObject({
  cluster: clusterRefSchema,
  namespace: name.default("garden").describe("Where the legacy control plane runs."),
  until: z.enum(goals).default("prepare").describe("How far `pulumi up` goes. `cutOver` starts the downtime."),
  rollback: z.boolean().default(false).describe("Stops the new side and starts the legacy one again."),
  workloads: workloadsSchema.prefault({}).describe("The names of the legacy workloads."),
  keys: keysSchema.prefault({}).describe("Default: the Secrets that the legacy API servers mount."),
  unencrypted: z
    .array(z.enum(apiServerNames))
    .default([])
    .describe("The API servers that store their data in plain text, and so have no key to import."),
  keyInUse: z
    .partialRecord(z.enum(apiServerNames), z.string().min(1))
    .optional()
    .describe("For an API server with several encryption keys: the name of the one that all its rows are under."),
  adminKubeconfig: keySourceSchema
    .default({ secret: "garden-kubeconfig-for-admin", key: "kubeconfig" })
    .describe("An administrator's kubeconfig for the legacy garden, with a client certificate."),
  gardenlets: z.array(gardenletSchema).default([]).describe("The gardenlets that the switch gives the new address."),
  jobs: jobsSchema.prefault({}).describe("The Jobs that take and copy the snapshot."),
  acknowledged: z
    .array(z.enum(["gitops-managed", "host-name-changes", "static-tokens"]))
    .default([])
    .describe("Findings that you have dealt with in a way that the preflight cannot see."),
  mayBeMissing: z
    .array(z.string())
    .default([])
    .describe("Objects, as the report names them, whose absence the verification accepts; or Seeds not to wait for."),
  recoveryKit: z
    .strictObject({ file: z.string().min(1), passphrase: secretRefSchema })
    .optional()
    .describe("The encrypted file that gets the old keys before anything is retired."),
  timeoutSeconds: z.number().positive().default(900).describe("How long each wait may take."),
});

export type MigrateFrom = z.infer<typeof migrateFromSchema>;
export type GardenletEntry = MigrateFrom["gardenlets"][number];

export function reaches(until: Goal, goal: Goal): boolean {
  return goals.indexOf(until) >= goals.indexOf(goal);
}
