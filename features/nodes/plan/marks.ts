import type { KubeObject } from "../../../objects/kube-object";

type Marked = Pick<KubeObject, "metadata">;

/** On every object that the stack may change or delete in a shoot's namespace. */
export const OWNER_LABEL = "shootwright/owner";
export const ownerLabels = { [OWNER_LABEL]: "stack" } as const;

/** On a pool's current configs: the hash inputs that were applied, which are the next forecast's "before". */
export const RECORD_ANNOTATION = "shootwright/applied";
/** A digest of the spec as we sent it. Webhooks rewrite the spec itself, so it cannot be compared. */
export const DIGEST_ANNOTATION = "shootwright/spec-digest";
/** On configs: the `project/stack` that wrote them. */
export const STACK_ANNOTATION = "shootwright/stack";
/** On configs and the ManagedResource: the one Pulumi resource whose deletion may delete the object. */
export const CLAIM_ANNOTATION = "shootwright/claim";

export const OPERATION_ANNOTATION = "gardener.cloud/operation";
export const TIMESTAMP_ANNOTATION = "gardener.cloud/timestamp";
export const CONFIRMATION_ANNOTATION = "confirmation.gardener.cloud/deletion";

/** Only what has the label is ever deleted. */
export function hasOwnerLabel({ metadata }: Marked): boolean {
  return metadata.labels?.[OWNER_LABEL] === ownerLabels[OWNER_LABEL];
}

/** A hand-back removes both marks, so one alone means that the other was edited away and is to be mended. */
export function isOurNodeObject(object: Marked): boolean {
  return hasOwnerLabel(object) || annotation(object, RECORD_ANNOTATION) !== undefined;
}

export function annotation({ metadata }: Marked, key: string): string | undefined {
  return metadata.annotations?.[key];
}

/** Whether the object has all of these labels and annotations. It may have others too. */
export function hasMarks({ metadata }: Marked, wanted: Marked["metadata"]): boolean {
  return (["labels", "annotations"] as const).every((field) =>
    Object.entries(wanted[field] ?? {}).every(([key, value]) => metadata[field]?.[key] === value),
  );
}

/** The metadata of a merge patch that makes an object no longer ours. */
export const withoutMarks = {
  labels: { [OWNER_LABEL]: null },
  annotations: {
    [RECORD_ANNOTATION]: null,
    [DIGEST_ANNOTATION]: null,
    [STACK_ANNOTATION]: null,
    [CLAIM_ANNOTATION]: null,
  },
} as const;
