import { z } from "zod";
import { valueAt } from "../../../input/document";
import type { Access } from "../../garden/plan/kubeconfig";
import type { WebhookConfiguration } from "../plan/restored-webhooks";
import { type Expectations, type MigrationVerdict, type Seen, verify } from "../plan/verification";
import { GardenClient, seen } from "../read/garden-client";
import { readSecretDigest, readWebhooks, uidsOf } from "../read/garden-content";

export interface Verified {
  readonly verdict: MigrationVerdict;
  /** These three are undefined if the old certificate may not read them. */
  readonly webhooks: readonly WebhookConfiguration[] | undefined;
  readonly clusterIdentity: string | undefined;
  readonly kubernetesVersion: string | undefined;
}

const label = "scratch garden";
/** One page of large Secrets is decrypted whole before the server answers. */
const options = { idleTimeoutMs: 120_000, pageSize: 500 };

/** The cut-over's verification, but for the operator's keys: no operator has adopted any here. */
export async function verifyScratch(
  access: Access,
  token: Seen<string>,
  expected: Omit<Expectations, "fingerprints">,
): Promise<Verified> {
  const { resources, secret: stored } = expected.inventory;
  const signIn = (garden: GardenClient): Promise<Seen<unknown>> => seen(garden.request("GET", "/api"));
  const withToken =
    "fault" in token ? token : await GardenClient.with(label, { ...access, token: token.value }, signIn);
  const observe = async (garden: GardenClient): Promise<Verified> => {
    const certificate = await signIn(garden);
    const secret = stored ? await seen(readSecretDigest(garden, stored.path)) : { value: undefined };
    const uids: Record<string, Seen<Record<string, string>>> = {};
    for (const [resource, { url }] of Object.entries(resources))
      uids[resource] = await seen(garden.list(url).then(uidsOf));
    const [webhooks, identity, version] = await Promise.all([
      seen(readWebhooks(garden)),
      seen(garden.get("/api/v1/namespaces/kube-system/configmaps/cluster-identity")),
      seen(garden.get("/version")),
    ]);
    // Nothing has written the Secret since, so other data is never excused by another resourceVersion.
    const unchanged = "value" in secret && secret.value && stored;
    const inventory = {
      ...expected.inventory,
      secret: unchanged ? { ...stored, resourceVersion: secret.value.resourceVersion } : stored,
    };
    const observations = { fingerprints: {}, certificate, token: withToken, secret, uids };
    return {
      verdict: verify({ ...expected, inventory, fingerprints: {} }, observations),
      webhooks: "value" in webhooks ? webhooks.value.map(({ configuration }) => configuration) : undefined,
      clusterIdentity: z.string().safeParse(valueAt(identity, ["value", "data", "cluster-identity"])).data,
      kubernetesVersion: z.string().safeParse(valueAt(version, ["value", "gitVersion"])).data,
    };
  };
  return GardenClient.with(label, access, observe, options);
}
