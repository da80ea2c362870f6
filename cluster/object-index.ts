import { valuesByKey } from "../gardener/key-order";
import { type KubeObject, type ObjectRef, objectPath } from "../objects/kube-object";
import type { Kind } from "./kinds";
import type { ListQuery } from "./object-source";

type Type = Pick<Kind, "apiVersion" | "kind">;

/** One object may be served in several versions of its group, so the version is no part of its identity. */
function kindKey({ apiVersion, kind }: Type): string {
  return `${kind}.${apiVersion.slice(0, apiVersion.lastIndexOf("/") + 1)}`;
}

function matches({ metadata }: KubeObject, { name, labels = {} }: ListQuery): boolean {
  if (name !== undefined && metadata.name !== name) return false;
  return Object.entries(labels).every(([key, wanted]) => {
    const actual = metadata.labels?.[key];
    return wanted === true ? actual !== undefined : actual === wanted;
  });
}

/** Objects in memory, found as an API server would find them. */
export class ObjectIndex<Entry extends { readonly object: KubeObject }> {
  readonly #byKind = new Map<string, Map<string, Entry>>();
  readonly #byNamespace = new Map<string, Entry[]>();

  /** If the object is there already, that entry stays and is returned. */
  add(entry: Entry): Entry | undefined {
    const [kind, path] = [kindKey(entry.object), objectPath(entry.object.metadata)];
    const ofKind = this.#byKind.get(kind) ?? new Map<string, Entry>();
    const earlier = ofKind.get(path);
    if (earlier) return earlier;
    this.#byKind.set(kind, ofKind.set(path, entry));
    const scope = `${kind} ${entry.object.metadata.namespace ?? ""}`;
    if (!this.#byNamespace.get(scope)?.push(entry)) this.#byNamespace.set(scope, [entry]);
    return undefined;
  }

  *list(type: Type, query: ListQuery): Iterable<Entry> {
    const entries = query.namespace
      ? this.#byNamespace.get(`${kindKey(type)} ${query.namespace}`)
      : this.#byKind.get(kindKey(type))?.values();
    for (const entry of entries ?? []) if (matches(entry.object, query)) yield entry;
  }

  get(type: Type, ref: ObjectRef): Entry | undefined {
    return this.#byKind.get(kindKey(type))?.get(objectPath(ref));
  }

  /** By kind, and within a kind in the order of an API server's lists. */
  sorted(): Entry[] {
    return valuesByKey(this.#byKind).flatMap(valuesByKey);
  }
}
