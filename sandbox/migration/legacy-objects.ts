import { createPrivateKey, randomBytes } from "node:crypto";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { type KubeObject, kubeObjectSchema } from "../../objects/kube-object";
import { createAuthority, createKey, issueCertificate, type KeyPair } from "../cluster/certificates";
import { readManifests } from "../cluster/crds";
import { checkout } from "../folders";
import { type GardenAddress, gardenKubeconfig } from "./kubeconfig";

export const legacyHost = "gardener-kube-apiserver.legacy.example.org";
export const legacyIssuer = "https://kubernetes.default.svc";
export const seedName = "soil";

export interface EncryptionKey {
  readonly name: string;
  /** In base64. */
  readonly secret: string;
  /** @default aescbc */
  readonly provider?: string | undefined;
}

export interface LegacyKeys {
  readonly ca: KeyPair;
  readonly frontProxyCa: KeyPair;
  readonly serviceAccountKey: string;
  readonly kubeEncryption: EncryptionKey;
  readonly gardenerEncryption: EncryptionKey;
}

export function createEncryptionKey(name: string): EncryptionKey {
  return { name, secret: randomBytes(32).toString("base64") };
}

export function createLegacyKeys(): LegacyKeys {
  return {
    ca: createAuthority({ commonName: "legacy garden" }),
    frontProxyCa: createAuthority({ commonName: "legacy front proxy" }),
    serviceAccountKey: createKey(),
    kubeEncryption: createEncryptionKey("key-2021"),
    gardenerEncryption: createEncryptionKey("key-2022"),
  };
}

/** `encrypted` is one resource or several. The first key writes. */
export function encryptionConfiguration(encrypted: string | readonly string[], ...keys: EncryptionKey[]): string {
  const providers = keys.map(({ provider = "aescbc", ...key }) => ({ [provider]: { keys: [key] } }));
  const resources = [{ resources: [encrypted].flat(), providers: [...providers, { identity: {} }] }];
  return dump({ apiVersion: "apiserver.config.k8s.io/v1", kind: "EncryptionConfiguration", resources });
}

export function secret(
  name: string,
  entries: Readonly<Record<string, string>>,
  labels?: Record<string, string>,
): KubeObject {
  const data = Object.fromEntries(
    Object.entries(entries).map(([key, text]) => [key, Buffer.from(text).toString("base64")]),
  );
  return { apiVersion: "v1", kind: "Secret", metadata: { name, namespace: "garden", labels }, data };
}

/** What Helm keeps of a release. */
export function releaseRecord(name: string, objects: readonly KubeObject[]): KubeObject {
  const manifest = objects.map((object) => dump(object, { skipInvalid: true })).join("---\n");
  const release = gzipSync(JSON.stringify({ name, manifest })).toString("base64");
  return secret(`sh.helm.release.v1.${name}.v1`, { release }, { owner: "helm", name, version: "1" });
}

function kubeconfig({ ca }: LegacyKeys, server: GardenAddress, commonName: string, group: string): string {
  return gardenKubeconfig(server, ca.certificate, issueCertificate(ca, { commonName, organizations: [group] }));
}

function virtualGardenSecrets({ keys, port, encrypted = [] }: LegacySetting): KubeObject[] {
  // As cert-manager and recent OpenSSL write it, and as Gardener cannot read it.
  const caKey = createPrivateKey(keys.ca.key).export({ type: "pkcs8", format: "pem" }).toString();
  const serving = issueCertificate(keys.ca, { commonName: "kube-apiserver", hosts: [legacyHost] });
  const admin = kubeconfig(keys, { server: `https://127.0.0.1:${port}`, host: legacyHost }, "admin", "system:masters");
  return [
    secret("garden-kube-apiserver", { "tls.crt": serving.certificate, "tls.key": serving.key }),
    secret("garden-kube-apiserver-ca", { "ca.crt": keys.ca.certificate, "ca.key": caKey }),
    secret("garden-kube-aggregator-ca", { "ca.crt": keys.frontProxyCa.certificate, "ca.key": keys.frontProxyCa.key }),
    secret("garden-service-account-key", { "service_account.key": keys.serviceAccountKey }),
    secret("garden-kube-apiserver-encryption", {
      "config.yaml": encryptionConfiguration(["secrets", ...encrypted], keys.kubeEncryption),
    }),
    secret("garden-kubeconfig-for-admin", { kubeconfig: admin }),
  ];
}

export interface LegacySetting {
  readonly keys: LegacyKeys;
  /** Of the legacy garden's API server, on loopback. */
  readonly port: number;
  /** The folder that holds the buckets. */
  readonly buckets: string;
  /** A file with the rendered runtime half of upstream's chart. @default the example's small one */
  readonly controlPlane?: string | undefined;
  /** What kube-apiserver encrypts beside Secrets. @default nothing */
  readonly encrypted?: readonly string[] | undefined;
}

/** The content of the legacy cluster, as Helm would have left it. */
export function legacyObjects(setting: LegacySetting): KubeObject[] {
  const { keys, buckets, controlPlane } = setting;
  const own = (name: string): KubeObject[] =>
    readManifests(path.join(checkout, "landscapes/migration/legacy", `${name}.yaml`));
  const encryption = encryptionConfiguration("shootstates.core.gardener.cloud", keys.gardenerEncryption);
  const gardenlet = kubeconfig(
    keys,
    { server: `https://${legacyHost}` },
    `gardener.cloud:system:seed:${seedName}`,
    "gardener.cloud:system:seeds",
  );
  const inBuckets = (object: KubeObject): KubeObject =>
    kubeObjectSchema.parse(
      JSON.parse(JSON.stringify(object).replace('"/buckets/', JSON.stringify(`${buckets}/`).slice(0, -1))),
    );
  const releases = {
    etcd: own("etcd").map(inBuckets),
    "virtual-garden": [...virtualGardenSecrets(setting), ...own("virtual-garden")],
    controlplane: controlPlane
      ? readManifests(controlPlane)
      : [
          secret("gardener-apiserver-encryption-config", { "encryption-config.yaml": encryption }),
          ...own("controlplane"),
        ],
    gardenlet: [secret("gardenlet-kubeconfig", { kubeconfig: gardenlet }), ...own("gardenlet")],
  };
  return Object.entries(releases).flatMap(([name, objects]) => [
    ...objects.map((object) => installed(object, name)),
    releaseRecord(name, objects),
  ]);
}

function installed(object: KubeObject, release: string): KubeObject {
  const namespace = ["PersistentVolume", "PriorityClass"].includes(object.kind) ? undefined : "garden";
  const annotations = { "meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": "garden" };
  return { ...object, metadata: { ...object.metadata, namespace, annotations } };
}
