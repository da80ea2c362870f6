import { z } from "zod";
import { ClusterError } from "../../../cluster/api-error";
import { objectUrl } from "../../../cluster/api-urls";
import { defineKind, kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { withClient } from "../../../cluster/with-client";
import type { ObjectRef } from "../../../objects/kube-object";
import { secretText } from "../../../objects/secret-data";
import { gardenNamespace } from "../plan/garden-plan";
import { type Access, accessOf, kubeconfigOf } from "../plan/kubeconfig";

/** The operator's own way into the virtual garden, whose token the resource manager keeps fresh. */
const accessSecret = { namespace: gardenNamespace, name: "gardener" };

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
  const access = await readAccess(runtime);
  return withClient("the virtual garden", { text: kubeconfigOf(access) }, async (client) => {
    const url = `${objectUrl(defineKind("v1", "ServiceAccount"), account)}/token`;
    const request = { apiVersion: "authentication.k8s.io/v1", kind: "TokenRequest", spec: { expirationSeconds } };
    const { status } = issuedSchema.parse(await client.request("POST", url, request));
    const kubeconfig = JSON.parse(kubeconfigOf({ ...access, token: status.token }, "virtual-garden"));
    return { kubeconfig, expires: status.expirationTimestamp };
  });
}

async function readAccess(runtime: ObjectSource): Promise<Access> {
  const text = secretText(await runtime.get(kinds.secret, accessSecret), "kubeconfig");
  const access = accessOf(text, { withToken: true });
  if (access?.token) return access;
  throw new ClusterError(
    `${runtime.label}: Secret garden/gardener holds no kubeconfig with a token. The operator writes it once the Garden is ready.`,
  );
}
