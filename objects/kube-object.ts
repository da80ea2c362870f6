import { z } from "zod";

/** Labels and the like, as a program wrote them. For a user's text, see `textMap`. */
export const stringMap = z.record(z.string(), z.string());

export const objectMetaSchema = z.looseObject({
  name: z.string().min(1),
  namespace: z.string().optional(),
  uid: z.string().optional(),
  resourceVersion: z.string().optional(),
  generation: z.number().optional(),
  creationTimestamp: z.string().nullish(),
  deletionTimestamp: z.string().nullish(),
  labels: stringMap.nullish(),
  annotations: stringMap.nullish(),
  finalizers: z.array(z.string()).nullish(),
});

/** Any Kubernetes object. Fields beyond the metadata are kept as they came, for a schema of that kind to parse. */
export const kubeObjectSchema = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: objectMetaSchema,
});

export type KubeObject = z.infer<typeof kubeObjectSchema>;

export interface ObjectRef {
  readonly name: string;
  /** Left out for a cluster-scoped object. */
  readonly namespace?: string | undefined;
}

/** `namespace/name`, or the name alone for a cluster-scoped object. */
export function objectPath({ namespace, name }: ObjectRef): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** As messages name it: `Secret garden/ca`. */
export function objectLabel({ kind, metadata }: Pick<KubeObject, "kind" | "metadata">): string {
  return `${kind} ${objectPath(metadata)}`;
}
