import { z } from "zod";
import { type Kind, kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import type { KubeObject, ObjectRef } from "../../objects/kube-object";
import { classFinalizer, loginKeys, madeUpLogin, type Provider, secretFinalizer } from "../seed/cloud-shoot";

const refSchema = z.object({ name: z.string(), namespace: z.string() });
const classSchema = z.object({ secretRef: refSchema, credentialsSecretRef: refSchema.optional() });
const machineSchema = z.object({ spec: z.object({ class: z.object({ name: z.string() }) }) });
const secretSchema = z.object({ data: z.record(z.string(), z.string()).default({}) });

/** A shoot's account with a cloud that accepts one generation of made-up credentials. */
export interface CloudAccount {
  readonly namespace: string;
  readonly provider: Provider;
  readonly validGeneration: string;
}

/**
 * Plays one pass of machine-controller-manager over what is being deleted: a Machine goes if the cloud accepts its
 * class's credentials, and then its class and secret are released. Returns the Machines that are stuck.
 */
export async function standInMachineDeletion(client: KubeClient, account: CloudAccount): Promise<string[]> {
  const { namespace } = account;
  const stuck: string[] = [];
  for (const machine of await listAll(client, kinds.machine, { namespace })) {
    if (!machine.metadata.deletionTimestamp) continue;
    const { name } = machineSchema.parse(machine).spec.class;
    const machineClass = await client.get(kinds.machineClass, { namespace, name });
    const { secretRef, credentialsSecretRef } = classSchema.parse(machineClass);
    const data = { ...(await secretTexts(client, secretRef)), ...(await secretTexts(client, credentialsSecretRef)) };
    if (!cloudAccepts(account, data)) {
      stuck.push(machine.metadata.name);
      continue;
    }
    await release(client, kinds.machine, machine, classFinalizer);
    await release(client, kinds.machineClass, machineClass, classFinalizer);
    await release(client, kinds.secret, await client.get(kinds.secret, secretRef), secretFinalizer);
  }
  return stuck;
}

/** A secret's data, decoded. An absent secret has none. */
export async function secretTexts(client: KubeClient, ref: ObjectRef | undefined): Promise<Record<string, string>> {
  const { data } = secretSchema.parse((ref && (await client.get(kinds.secret, ref))) ?? {});
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Buffer.from(value, "base64").toString()]));
}

/** Of two spellings the first that is present wins. Only the azure driver looks at that of `cloudprovider` first. */
function cloudAccepts({ provider, validGeneration }: CloudAccount, data: Record<string, string>): boolean {
  const valid = madeUpLogin(provider, validGeneration).source;
  return loginKeys[provider].every(
    ([from, to]) => (provider === "azure" ? (data[from] ?? data[to]) : (data[to] ?? data[from])) === valid[from],
  );
}

async function release(client: KubeClient, kind: Kind, object: KubeObject | undefined, own: string): Promise<void> {
  if (!object) return;
  const finalizers = object.metadata.finalizers?.filter((finalizer) => finalizer !== own);
  await client.mergePatch(kind, object.metadata, { metadata: { finalizers } });
}
