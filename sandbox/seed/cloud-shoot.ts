import { type Kind, kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import type { KubeObject } from "../../objects/kube-object";

export type Texts = Readonly<Record<string, string>>;

export const classFinalizer = "machine.sapcloud.io/machine-controller-manager";
export const secretFinalizer = "machine.sapcloud.io/machine-controller";

/** A login for each provider, as `[key in cloudprovider, key in a class secret]`. The product has its own table. */
export const loginKeys = {
  alicloud: [
    ["accessKeyID", "alicloudAccessKeyID"],
    ["accessKeySecret", "alicloudAccessKeySecret"],
  ],
  aws: [
    ["accessKeyID", "providerAccessKeyId"],
    ["secretAccessKey", "providerSecretAccessKey"],
  ],
  azure: [
    ["clientID", "azureClientId"],
    ["clientSecret", "azureClientSecret"],
    ["subscriptionID", "azureSubscriptionId"],
    ["tenantID", "azureTenantId"],
  ],
  gcp: [["serviceaccount.json", "serviceAccountJSON"]],
  metal: [["metalAPIKey", "metalAPIKey"]],
  openstack: [
    ["domainName", "domainName"],
    ["password", "password"],
    ["tenantName", "tenantName"],
    ["username", "username"],
  ],
} as const;

export type Provider = keyof typeof loginKeys;

/** Begins every made-up credential, so that a test can look for it where none may be. */
export const credentialMark = "made-up-credential";

/** One generation of made-up credentials, in both spellings. */
export function madeUpLogin(provider: Provider, generation: string): { source: Texts; inClass: Texts } {
  const spelled = (side: 0 | 1): Texts =>
    Object.fromEntries(loginKeys[provider].map((key) => [key[side], `${credentialMark}-${generation}-${key[0]}`]));
  return { source: spelled(0), inClass: spelled(1) };
}

export function encoded(texts: Texts): Texts {
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, Buffer.from(text).toString("base64")]));
}

function object({ apiVersion, kind }: Kind, metadata: KubeObject["metadata"], fields: object = {}): KubeObject {
  return { apiVersion, kind, metadata, ...fields };
}

/** A shoot's namespace, its Worker and its `cloudprovider` secret. */
export function cloudShoot(namespace: string, type: string, source: Texts, sourceLabels: Texts = {}): KubeObject[] {
  const secretRef = { namespace, name: "cloudprovider" };
  const labels = { "gardener.cloud/purpose": "cloudprovider", ...sourceLabels };
  return [
    object(kinds.namespace, { name: namespace }),
    object(kinds.worker, { namespace, name: "worker" }, { spec: { type, region: "eu-1", pools: [], secretRef } }),
    object(kinds.secret, { ...secretRef, labels }, { data: encoded(source) }),
  ];
}

export interface ClassOptions {
  /** The secret's keys beside `userData`. */
  readonly data?: Texts;
  /** Gives the class a `credentialsSecretRef`, as today's extensions do. @default false */
  readonly byReference?: boolean;
  /** @default `gardener.cloud/purpose: machineclass` */
  readonly labels?: Texts;
  /** @default false */
  readonly immutable?: boolean;
  /** Adds a Machine of the same name, and the finalizers that it causes. @default false */
  readonly machine?: boolean;
}

/** The secret, then the MachineClass of the same name. */
export function machineClass(namespace: string, name: string, options: ClassOptions = {}): KubeObject[] {
  const { data, byReference, immutable, machine, labels = { "gardener.cloud/purpose": "machineclass" } } = options;
  const ref = { namespace, name };
  const held = (finalizer: string): KubeObject["metadata"] => ({ ...ref, ...(machine && { finalizers: [finalizer] }) });
  const secret = { data: encoded({ userData: `boot ${name}`, ...data }), ...(immutable && { immutable }) };
  const credentials = byReference && { credentialsSecretRef: { namespace, name: "cloudprovider" } };
  const spec = { class: { kind: kinds.machineClass.kind, name } };
  return [
    object(kinds.secret, { ...held(secretFinalizer), labels }, secret),
    object(kinds.machineClass, held(classFinalizer), { providerSpec: {}, secretRef: ref, ...credentials }),
    ...(machine ? [object(kinds.machine, held(classFinalizer), { spec })] : []),
  ];
}

/** Creates the namespaces among `objects` first, then the rest. */
export async function createAll(client: KubeClient, objects: readonly KubeObject[]): Promise<void> {
  for (const kind of Object.values(kinds)) {
    await Promise.all(objects.filter((each) => each.kind === kind.kind).map((each) => client.create(kind, each)));
  }
}

/** As Gardener drops an unwanted class: its machine, the class and the secret in one go. */
export async function deleteClass(client: KubeClient, namespace: string, name: string): Promise<void> {
  for (const kind of [kinds.machine, kinds.machineClass, kinds.secret]) await client.delete(kind, { namespace, name });
}

/** As gardenlet does after a rotation in the garden cluster. */
export async function setSource(client: KubeClient, namespace: string, source: Texts): Promise<void> {
  await client.mergePatch(kinds.secret, { namespace, name: "cloudprovider" }, { data: encoded(source) });
}
