import { defineKind, type Kind } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import type { KubeObject } from "../../objects/kube-object";

export function kindOf({ apiVersion, kind }: Pick<KubeObject, "apiVersion" | "kind">): Kind {
  return defineKind(apiVersion, kind, `${kind.toLowerCase().replace(/y$/, "ie").replace(/ss$/, "sse")}s`);
}

/** Creates those that do not exist, in order. */
export async function createObjects(client: KubeClient, objects: readonly KubeObject[]): Promise<void> {
  for (const object of objects) {
    if (!(await client.get(kindOf(object), object.metadata))) await client.create(kindOf(object), object);
  }
}

export function namespace(name: string): KubeObject {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name } };
}
