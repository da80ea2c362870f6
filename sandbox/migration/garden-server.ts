import { writeFileSync } from "node:fs";
import path from "node:path";
import { defineKind } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import type { KubeObject } from "../../objects/kube-object";
import { type ApiServer, type ApiServerOptions, startApiServer } from "../cluster/api-server";
import { installCrds, minimalCrd } from "../cluster/crds";
import { temporaryFolder } from "../folders";
import { createObjects, namespace } from "./create-objects";
import { type EncryptionKey, encryptionConfiguration, releaseRecord, secret, seedName } from "./legacy-objects";

const core = "core.gardener.cloud/v1beta1";
const seedKind = defineKind(core, "Seed");
export const shootKind = defineKind(core, "Shoot");
export const leaseKind = defineKind("coordination.k8s.io/v1", "Lease");
export const seedLease = { namespace: "gardener-system-seed-lease", name: seedName };

export interface GardenServerOptions extends Omit<ApiServerOptions, "flags"> {
  readonly encryption: EncryptionKey;
  /** Beside Secrets. @default nothing */
  readonly encrypted?: readonly string[] | undefined;
  /** The first one signs. */
  readonly issuers: readonly string[];
  readonly audiences: readonly string[];
}

/** The kube-apiserver of a garden, legacy or new. */
export function startGardenServer({
  encryption,
  encrypted = [],
  issuers,
  audiences,
  ...options
}: GardenServerOptions): Promise<ApiServer> {
  const file = path.join(temporaryFolder("encryption"), "config.yaml");
  writeFileSync(file, encryptionConfiguration(["secrets", ...encrypted], encryption));
  const flags = [
    `--encryption-provider-config=${file}`,
    `--api-audiences=${audiences.join(",")}`,
    ...issuers.map((issuer) => `--service-account-issuer=${issuer}`),
  ];
  return startApiServer({ ...options, flags });
}

/** Gives the legacy garden something to lose. CRDs stand in for gardener-apiserver. */
export async function fillGarden(client: KubeClient): Promise<void> {
  const clusterWide = [seedKind, defineKind(core, "Project"), defineKind(core, "BackupBucket")];
  await installCrds(client, [
    minimalCrd(shootKind),
    ...clusterWide.map((kind) => minimalCrd(kind, { scope: "Cluster", status: false })),
  ]);
  const object = (apiVersion: string, kind: string, name: string, home?: string, more = {}): KubeObject => ({
    apiVersion,
    kind,
    metadata: { name, namespace: home },
    ...more,
  });
  const rbac = "rbac.authorization.k8s.io";
  const projects = ["dev", "shop"].flatMap((project) => {
    const home = `garden-${project}`;
    const credentials = secret("cloud", { token: `the cloud token of ${project}` });
    return [
      namespace(home),
      object(core, "Project", project),
      { ...credentials, metadata: { name: "cloud", namespace: home } },
      ...["blue", "green", "red"].map((name) => object(core, "Shoot", name, home)),
    ];
  });
  await createObjects(client, [
    ...["default", "garden", seedLease.namespace].map(namespace),
    object("v1", "ServiceAccount", "default", "default"),
    object("v1", "ConfigMap", "cluster-identity", "kube-system", { data: { "cluster-identity": "legacy-example" } }),
    object(`${rbac}/v1`, "ClusterRoleBinding", "seeds", undefined, {
      roleRef: { apiGroup: rbac, kind: "ClusterRole", name: "cluster-admin" },
      subjects: [{ apiGroup: rbac, kind: "Group", name: "gardener.cloud:system:seeds" }],
    }),
    object(core, "Seed", seedName, undefined, { status: { conditions: [{ type: "GardenletReady", status: "True" }] } }),
    object(leaseKind.apiVersion, "Lease", seedName, seedLease.namespace),
    object(core, "BackupBucket", "shoot-backups"),
    releaseRecord("controlplane", []),
    ...projects,
  ]);
}
