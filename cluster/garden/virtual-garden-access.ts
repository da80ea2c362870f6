import { z } from "zod";
import { valueAt } from "../../config/document";
import type { ObjectRef } from "../../config/kube-object";
import { parseTopLevel } from "../../config/parse-documents";
import { singleKubeconfig } from "../../config/single-kubeconfig";
import { gardenNamespace } from "../../plan/garden/garden-plan";
import { ClusterError } from "../api-error";
import { objectUrl } from "../api-urls";
import { defineKind, kinds } from "../kinds";
import { KubeClient } from "../kube-client";
import type { ObjectSource } from "../object-source";

/** The operator's own way into the virtual garden, whose token the resource manager keeps fresh. */
const accessSecret = { namespace: gardenNamespace, name: "gardener" };

const serverSchema = z.object({ server: z.string(), "certificate-authority-data": z.string().optional() });
const accessSchema = z.object({
  clusters: z.tuple([z.object({ cluster: serverSchema })]),
  users: z.tuple([z.object({ user: z.object({ token: z.string().min(1) }) })]),
});
const issuedSchema = z.object({ status: z.object({ token: z.string(), expirationTimestamp: z.string() }) });

export interface ShortLivedKubeconfig {
  readonly kubeconfig: object;
  readonly expires: string;
}

/** Has the virtual garden issue a token for one of its service accounts. Nothing is stored, in either cluster. */
export async function requestKubeconfig(
  runtime: ObjectSource,
  account: ObjectRef,
  expirationSeconds: number,
): Promise<ShortLivedKubeconfig> {
  const { clusters, users } = await readAccess(runtime);
  const { cluster } = clusters[0];
  const text = JSON.stringify(kubeconfigOf(cluster, users[0].user.token));
  const client = await KubeClient.open("the virtual garden", { text });
  try {
    const url = `${objectUrl(defineKind("v1", "ServiceAccount"), account)}/token`;
    const request = { apiVersion: "authentication.k8s.io/v1", kind: "TokenRequest", spec: { expirationSeconds } };
    const { status } = issuedSchema.parse(await client.request("POST", url, request));
    return { kubeconfig: kubeconfigOf(cluster, status.token), expires: status.expirationTimestamp };
  } finally {
    client.close();
  }
}

async function readAccess(runtime: ObjectSource): Promise<z.infer<typeof accessSchema>> {
  const encoded = valueAt(await runtime.get(kinds.secret, accessSecret), ["data", "kubeconfig"]);
  const bytes = Buffer.from(typeof encoded === "string" ? encoded : "", "base64");
  const access = accessSchema.safeParse(parseTopLevel(bytes, accessSecret.name).value?.[0]?.value);
  if (access.success) return access.data;
  throw new ClusterError(
    `${runtime.label}: Secret garden/gardener holds no kubeconfig with a token. The operator writes it once the Garden is ready.`,
  );
}

function kubeconfigOf(cluster: z.infer<typeof serverSchema>, token: string): object {
  return singleKubeconfig("virtual-garden", cluster, { token });
}
