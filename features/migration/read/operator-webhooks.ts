import { hasStatus } from "../../../cluster/api-error";
import type { ObjectSource } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";
import { webhookKinds } from "./kinds";

/** The configurations that the operator makes each time it starts. Undefined if the kubeconfig may not read them. */
export async function readOperatorWebhooks(source: ObjectSource): Promise<KubeObject[] | undefined> {
  try {
    const found = await Promise.all(webhookKinds.map((kind) => source.get(kind, { name: "gardener-operator" })));
    return found.filter((each) => each !== undefined);
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}
