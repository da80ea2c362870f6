import { z } from "zod";
import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { isMapping } from "../../input/document";
import { type KubeObject, objectPath } from "../../objects/kube-object";
import { type ApiServer, startApiServer } from "../cluster/api-server";
import { startEtcd } from "../cluster/etcd";

/** An object with the key under which the API server keeps it in etcd. */
export type StoredObject = readonly [key: string, object: KubeObject];

const groupsSchema = z.object({
  groups: z.array(z.object({ preferredVersion: z.object({ groupVersion: z.string() }) })),
});
const resourcesSchema = z.object({
  resources: z.array(z.object({ name: z.string(), kind: z.string(), verbs: z.array(z.string()) })),
});

/** What an API server or a controller makes by itself, or what points at a process of the run. */
const transient =
  /^(events|leases|endpoint|componentstatuses|apiservices|flowschemas|prioritylevel|ipaddresses|servicecidrs|controllerrevisions|mutating|validating)/;
const privateKeys = ["id_rsa", "ca.key", "secret", "kubeconfig", "json.gz", "release"];
const etcdNames: Readonly<Record<string, string>> = { services: "services/specs", nodes: "minions" };

/** Everything in a cluster, but for private keys, which no plan of a finished example reads. */
export async function dumpCluster(client: KubeClient): Promise<StoredObject[]> {
  const crds = (await listAll(client, kinds.customResourceDefinition)).map(({ metadata }) => metadata.name);
  const { groups } = groupsSchema.parse(await client.request("GET", "/apis"));
  const stored: StoredObject[] = [];
  for (const apiVersion of ["v1", ...groups.map(({ preferredVersion }) => preferredVersion.groupVersion)]) {
    const [group] = apiVersion.split("/");
    const { resources } = resourcesSchema.parse(
      await client.request("GET", apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`),
    );
    for (const { name: plural, kind } of resources.filter(
      ({ name, verbs }) => verbs.includes("list") && !transient.test(name),
    )) {
      const isGrouped = crds.includes(`${plural}.${group}`) || group === "apiextensions.k8s.io";
      const prefix = isGrouped ? `${group}/${plural}` : (etcdNames[plural] ?? plural);
      for await (const object of client.list({ apiVersion, kind, plural })) {
        if (isBuiltIn(object) || isJobOrItsPod(object)) continue;
        stored.push([`/registry/${prefix}/${objectPath(object.metadata)}`, cleaned(object)]);
      }
    }
  }
  return stored;
}

function isBuiltIn({ metadata: { name, namespace = "", labels } }: KubeObject): boolean {
  const isDefault = labels?.["kubernetes.io/bootstrapping"] !== undefined || name.startsWith("system-");
  return isDefault || namespace === "default" || name === "extension-apiserver-authentication";
}

/** They name folders of the run. */
function isJobOrItsPod({ kind, metadata }: KubeObject): boolean {
  return kind === "Job" || metadata.labels?.["job-name"] !== undefined;
}

function cleaned({ metadata: { resourceVersion: _, ...metadata }, ...object }: KubeObject): KubeObject {
  if (object.kind !== "Secret" || !isMapping(object.data)) return { ...object, metadata };
  const data = Object.fromEntries(Object.entries(object.data).filter(([key]) => !privateKeys.includes(key)));
  return { ...object, metadata, data };
}

/** An API server without controllers. The objects go straight into etcd, the only way to keep their UIDs and generations. */
export async function restoreCluster(objects: readonly StoredObject[]): Promise<ApiServer> {
  const etcd = await startEtcd();
  for (const [key, object] of objects) {
    const [encodedKey, value] = [key, JSON.stringify(object)].map((text) => Buffer.from(text).toString("base64"));
    const answer = await fetch(`${etcd.url}/v3/kv/put`, {
      method: "POST",
      body: JSON.stringify({ key: encodedKey, value }),
    });
    if (!answer.ok) throw new Error(`etcd refused ${key}: ${await answer.text()}`);
  }
  const server = await startApiServer({ etcdUrl: etcd.url });
  return { ...server, stop: () => server.stop().then(etcd.stop) };
}
