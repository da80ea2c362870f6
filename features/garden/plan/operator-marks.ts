import type { KubeObject } from "../../../objects/kube-object";

/** The operator takes the data of a Secret with this label in place of making the key that the value names. */
export const importLabel = "secrets-manager-use-data-for-name";

/** Whether the operator's gardener-resource-manager has written it. A takeover keeps the UID and Helm's metadata. */
export function isAdopted({ metadata }: KubeObject): boolean {
  return metadata.annotations?.["resources.gardener.cloud/origin"] !== undefined;
}
