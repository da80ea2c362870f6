import { z } from "zod";
import type { Item } from "../../../cluster/api-requests";
import { objectUrl } from "../../../cluster/api-urls";
import { sha256 } from "../../../gardener/hash";
import { valueAt } from "../../../input/document";
import { objectPath } from "../../../objects/kube-object";
import type { SeedState } from "../plan/next-switch";
import type { GardenContent } from "../plan/preflight-input";
import { type WebhookConfiguration, webhookConfigurationSchema } from "../plan/restored-webhooks";
import type { Contents } from "../plan/rollback-consent";
import type { Inventory } from "../plan/verification";
import type { GardenClient } from "./garden-client";
import { webhookKinds } from "./kinds";
import { readDeployers } from "./read-deployers";

const core = "/apis/core.gardener.cloud/v1beta1";
const conditionsSchema = z.array(z.object({ type: z.string(), status: z.string() })).catch([]);

export async function readSeeds(garden: GardenClient): Promise<Record<string, SeedState>> {
  const [seeds, leases] = await Promise.all([
    garden.list(`${core}/seeds`, { whole: true }),
    garden.list("/apis/coordination.k8s.io/v1/namespaces/gardener-system-seed-lease/leases", { whole: true }),
  ]);
  const heartbeats = new Map(leases.map((lease) => [lease.metadata.name, valueAt(lease, ["spec", "renewTime"])]));
  const stateOf = (seed: Item): SeedState => ({
    gardenletReady: conditionsSchema
      .parse(valueAt(seed, ["status", "conditions"]))
      .some(({ type, status }) => type === "GardenletReady" && status === "True"),
    heartbeat: String(heartbeats.get(seed.metadata.name) ?? ""),
  });
  return Object.fromEntries(seeds.map((seed) => [seed.metadata.name, stateOf(seed)]));
}

async function readySeeds(garden: GardenClient): Promise<string[]> {
  return Object.entries(await readSeeds(garden)).flatMap(([name, { gardenletReady }]) =>
    gardenletReady ? [name] : [],
  );
}

export async function readGardenContent(garden: GardenClient): Promise<GardenContent> {
  const [seeds, buckets, identity, webhooks, deployers] = await Promise.all([
    readySeeds(garden),
    garden.list(`${core}/backupbuckets`),
    garden.get("/api/v1/namespaces/kube-system/configmaps/cluster-identity"),
    readWebhooks(garden),
    readDeployers(garden),
  ]);
  return {
    readySeeds: seeds,
    backupBuckets: buckets.map(({ metadata }) => metadata.name),
    clusterIdentity: z.string().safeParse(valueAt(identity, ["data", "cluster-identity"])).data,
    webhooks: webhooks.map(({ configuration }) => configuration),
    deployers,
  };
}

export async function readWebhooks(
  garden: GardenClient,
): Promise<{ url: string; configuration: WebhookConfiguration }[]> {
  const lists = webhookKinds.map(async (kind) =>
    (await garden.list(`/apis/${kind.apiVersion}/${kind.plural}`, { whole: true })).map((item) => ({
      url: objectUrl(kind, item.metadata),
      configuration: webhookConfigurationSchema.parse(item),
    })),
  );
  return (await Promise.all(lists)).flat();
}

const groupsSchema = z.object({
  groups: z.array(
    z.object({
      name: z.string(),
      preferredVersion: z.object({ groupVersion: z.string() }),
      versions: z.array(z.object({ groupVersion: z.string() })),
    }),
  ),
});
const resourcesSchema = z.object({ resources: z.array(z.object({ name: z.string(), verbs: z.array(z.string()) })) });

/** Kubernetes' own kinds that hold users' data. The rest of them is made anew or changes by the second. */
export const builtIn = {
  ...Object.fromEntries(
    ["namespaces", "secrets", "configmaps", "serviceaccounts", "resourcequotas"].map((name) => [
      name,
      `/api/v1/${name}`,
    ]),
  ),
  "rolebindings.rbac.authorization.k8s.io": "/apis/rbac.authorization.k8s.io/v1/rolebindings",
};

/** Where to list Gardener's kinds and those of CRDs. A kind may be missing from its group's preferred version. */
async function discover(garden: GardenClient): Promise<Record<string, string>> {
  const groups = groupsSchema.parse(await garden.request("GET", "/apis")).groups;
  const own = groups.filter(({ name }) => name.includes(".") && !name.endsWith(".k8s.io"));
  const versions = own.flatMap(({ name, preferredVersion, versions }) =>
    [...new Set([...versions, preferredVersion].map(({ groupVersion }) => groupVersion))]
      .toSorted((a, b) => Number(a === preferredVersion.groupVersion) - Number(b === preferredVersion.groupVersion))
      .map((groupVersion) => ({ group: name, path: `/apis/${groupVersion}` })),
  );
  const urls = await Promise.all(
    versions.map(async ({ group, path }) =>
      resourcesSchema
        .parse(await garden.request("GET", path))
        .resources.filter(({ name, verbs }) => verbs.includes("list") && !name.includes("/") && name !== "bastions")
        .map(({ name }) => [`${name}.${group}`, `${path}/${name}`]),
    ),
  );
  return { ...builtIn, ...Object.fromEntries(urls.flat()) };
}

/** Where users also write. The operator replaces some of these objects, so the inventory leaves them out. */
const alsoWritten = Object.fromEntries(
  Object.entries({
    "rbac.authorization.k8s.io": ["roles", "clusterroles", "clusterrolebindings"],
    "apiextensions.k8s.io": ["customresourcedefinitions"],
    "admissionregistration.k8s.io": webhookKinds.map(({ plural }) => plural),
  }).flatMap(([group, names]) => names.map((name) => [`${name}.${group}`, `/apis/${group}/v1/${name}`])),
);

/** `list` lets a caller use the lists that it has already. */
export async function readContents(
  garden: GardenClient,
  list: (url: string) => Promise<Item[]> = (url) => garden.list(url),
): Promise<Contents> {
  const digests = Object.entries({ ...(await discover(garden)), ...alsoWritten }).map(async ([resource, url]) => {
    const versions = (await list(url))
      // kube-apiserver keeps its own notes there.
      .filter(({ metadata }) => resource !== "configmaps" || metadata.namespace !== "kube-system")
      .map(({ metadata }) => `${objectPath(metadata)} ${metadata.resourceVersion}`);
    return versions.length > 0 ? [[resource, sha256(versions.sort().join()).slice(0, 12)]] : [];
  });
  return Object.fromEntries((await Promise.all(digests)).flat());
}

export function uidsOf(items: readonly Item[]): Record<string, string> {
  return Object.fromEntries(items.map(({ metadata }) => [objectPath(metadata), metadata.uid ?? ""]));
}

/** The new controllers finish deletions, expire bootstrap tokens and replace what is in `kube-system`. */
function isLasting({ metadata }: Item): boolean {
  return !metadata.deletionTimestamp && metadata.namespace !== "kube-system";
}

export async function takeInventory(garden: GardenClient): Promise<Inventory> {
  const list = async ([resource, url]: [string, string]) =>
    [resource, { url, uids: uidsOf((await garden.list(url)).filter(isLasting)) }] as const;
  const [lists, seeds] = await Promise.all([
    discover(garden).then((urls) => Promise.all(Object.entries(urls).map(list))),
    readySeeds(garden),
  ]);
  const resources = Object.fromEntries(lists);
  const path = Object.keys(resources.secrets?.uids ?? {}).at(-1);
  return { resources, secret: path ? await readSecretDigest(garden, path) : undefined, readySeeds: seeds };
}

export async function readSecretDigest(garden: GardenClient, path: string): Promise<Inventory["secret"]> {
  const secret = await garden.get(`/api/v1/namespaces/${path.replace("/", "/secrets/")}`);
  if (!secret) return undefined;
  const resourceVersion = String(valueAt(secret, ["metadata", "resourceVersion"]));
  return { path, resourceVersion, digest: sha256(JSON.stringify(valueAt(secret, ["data"]) ?? {})) };
}

/** A token of an account without rights, which outlives any pause in the migration. */
export async function issueToken(garden: GardenClient): Promise<string> {
  const request = {
    apiVersion: "authentication.k8s.io/v1",
    kind: "TokenRequest",
    spec: { expirationSeconds: 14 * 86_400 },
  };
  const path = "/api/v1/namespaces/default/serviceaccounts/default/token";
  // A TokenRequest stores nothing.
  const answer = await garden.request("POST", path, request, { repeatable: true });
  return z.string().parse(valueAt(answer, ["status", "token"]));
}
