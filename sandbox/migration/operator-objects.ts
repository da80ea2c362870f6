import { objectUrl } from "../../cluster/api-urls";
import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import type { KubeObject } from "../../objects/kube-object";
import { secretData } from "../../objects/secret-data";
import { createAuthority, createKey } from "../cluster/certificates";
import { createObjects } from "./create-objects";
import { workloadSpec } from "./druid";
import { createEncryptionKey, secret } from "./legacy-objects";

// What the stand-in operator keeps in namespace garden, under upstream's names.

export type Data = Record<string, string>;

const freshAuthority = (): Data => {
  const { certificate, key } = createAuthority({ commonName: "fresh" });
  return { "ca.crt": certificate, "ca.key": key };
};
const freshEncryption = (): Data => ({ key: "key1", secret: createEncryptionKey("").secret });

const generators: Readonly<Record<string, () => Data>> = {
  ca: freshAuthority,
  "ca-client": freshAuthority,
  "ca-front-proxy": freshAuthority,
  "service-account-key": () => ({ id_rsa: createKey() }),
  "kube-apiserver-etcd-encryption-key": freshEncryption,
  "gardener-apiserver-etcd-encryption-key": freshEncryption,
};

function textsOf(object: KubeObject): Data {
  return Object.fromEntries(Object.entries(secretData(object)).map(([key, bytes]) => [key, bytes.toString()]));
}

/** Each key that it has already, or else the one that is offered, or else a new one. */
export async function adoptKeys(client: KubeClient): Promise<Record<string, Data>> {
  const keys: Record<string, Data> = {};
  for (const [name, generate] of Object.entries(generators)) keys[name] = await adopt(client, name, generate);
  return keys;
}

async function adopt(client: KubeClient, name: string, generate: () => Data): Promise<Data> {
  const own = await client.get(kinds.secret, { namespace: "garden", name: `${name}-0a1b2c3d` });
  if (own) return textsOf(own);
  const offered = await listAll(client, kinds.secret, {
    namespace: "garden",
    labels: { "secrets-manager-use-data-for-name": name },
  });
  if (offered.length > 1) throw new Error(`several secrets are offered as ${name}`);
  const data = offered[0] ? textsOf(offered[0]) : generate();
  if (data["ca.key"]?.includes("BEGIN PRIVATE KEY")) throw new Error(`the key of ${name} is not PKCS #1`);
  const labels = { name, "managed-by": "secrets-manager", "manager-identity": "gardener-operator" };
  await createObjects(client, [{ ...secret(`${name}-0a1b2c3d`, data, labels), immutable: true }]);
  return data;
}

/** As gardener-resource-manager does: an object of the same name keeps its UID and Helm's metadata, and gets a new spec. */
export async function takeOver(client: KubeClient, role: string): Promise<void> {
  const ref = { namespace: "garden", name: `gardener-${role}` };
  const resource = { ...ref, name: `${ref.name}-runtime` };
  await createObjects(client, [
    { apiVersion: "resources.gardener.cloud/v1alpha1", kind: "ManagedResource", metadata: resource },
  ]);
  const { annotations } = (await client.get(kinds.managedResource, resource))?.metadata ?? {};
  if (annotations?.["resources.gardener.cloud/ignore"]) throw new Error(`${ref.name} does not come up`);
  const labels = { app: "gardener", role };
  const specs = [
    [kinds.deployment, workloadSpec(ref.name, labels)],
    [kinds.service, { selector: labels, ports: [{ name: "operators", port: 8443 }] }],
  ] as const;
  for (const [kind, spec] of specs) {
    const live = await client.get(kind, ref);
    const annotations = { ...live?.metadata.annotations, "resources.gardener.cloud/origin": `garden/${resource.name}` };
    const metadata = { ...ref, labels: live?.metadata.labels, annotations };
    if (live)
      await client.request("PUT", objectUrl(kind, ref), {
        apiVersion: kind.apiVersion,
        kind: kind.kind,
        metadata,
        spec,
      });
    else await client.create(kind, { metadata, spec });
  }
}

export function volumeClaim(name: string): KubeObject {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "25Gi" } } };
  return { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name, namespace: "garden" }, spec };
}

/** A token is good only for the data that it was issued on, and is not replaced before it is due. */
export async function signIn(client: KubeClient, data: string): Promise<void> {
  const due = "serviceaccount.resources.gardener.cloud/token-renew-timestamp";
  const access = secret(
    "gardener-internal",
    { token: data },
    { "resources.gardener.cloud/purpose": "token-requestor" },
  );
  await createObjects(client, [access]);
  const live = await client.get(kinds.secret, access.metadata);
  if (!live?.metadata.annotations?.[due]) {
    const metadata = { annotations: { [due]: new Date(Date.now() + 86_400_000).toISOString() } };
    await client.mergePatch(kinds.secret, access.metadata, { metadata, data: access.data });
  } else if (textsOf(live).token !== data) throw new Error("Unauthorized");
}
