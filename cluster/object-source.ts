import type { KubeObject, ObjectRef } from "../objects/kube-object";
import type { Kind } from "./kinds";

export interface ListQuery {
  /** @default all namespaces */
  readonly namespace?: string | undefined;
  /** Every label must match; `true` asks only that the label exists. */
  readonly labels?: Readonly<Record<string, string | true>>;
  /** Only objects of this name: one list finds a secret in every namespace without reading the others. */
  readonly name?: string | undefined;
  /** The caller needs nothing but names and namespaces, so a source may leave the rest out. @default false */
  readonly namesOnly?: boolean;
  /** Counts a kind that the server does not serve (its CRD is absent) as having no objects. @default false */
  readonly ifServed?: boolean;
}

/** Live state, from a cluster or a snapshot file. A failed read throws: it never looks like an absent object. */
export interface ObjectSource {
  /** Names the source in messages. */
  readonly label: string;
  /** It comes from `shootwright snapshot`: what it does not list is absent, but secret values are stand-ins. */
  readonly redacted?: boolean;
  /** Undefined where a file does not tell. */
  kubernetesVersion?(): Promise<string | undefined>;
  /** The API groups that a cluster serves. A file does not tell. */
  apiGroups?(): Promise<readonly string[] | undefined>;
  list(kind: Kind, query?: ListQuery): AsyncIterable<KubeObject>;
  get(kind: Kind, ref: ObjectRef, options?: Pick<ListQuery, "ifServed">): Promise<KubeObject | undefined>;
}

/** A whole list at once. For large kinds, iterate `list` and keep only what is needed. */
export async function listAll(source: ObjectSource, kind: Kind, query?: ListQuery): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for await (const object of source.list(kind, query)) objects.push(object);
  return objects;
}
