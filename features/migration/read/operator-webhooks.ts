import { unlessForbidden } from "../../../cluster/api-error";
import type { ObjectSource } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";
import { webhookKinds } from "./kinds";

/** The configurations that the operator makes each time it starts. Undefined if the kubeconfig may not read them. */
export async function readOperatorWebhooks(source: ObjectSource): Promise<KubeObject[] | undefined> {
  const found = webhookKinds.map((kind) => source.get(kind, { name: "gardener-operator" }));
  return (await Promise.all(found).catch(unlessForbidden))?.filter((each) => each !== undefined);
}
