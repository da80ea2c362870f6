import { z } from "zod";
import type { ApiServerName } from "../../../../config/migration";
import { error, type Finding, warning } from "../../../../findings/finding";
import { valueAt } from "../../../../input/document";
import type { KubeObject } from "../../../../objects/kube-object";
import { counted } from "../../../shared/plan/counted";
import { encryptedByDefault, resourceName } from "../encryption";
import type { KeyData } from "../key-formats";
import type { TargetGarden } from "../target-garden";
import type { GardenEncryption, ServerEncryption } from "./census";

const serverPaths = {
  "kube-apiserver": ["spec", "virtualCluster", "kubernetes", "kubeAPIServer"],
  "gardener-apiserver": ["spec", "virtualCluster", "gardener", "gardenerAPIServer"],
} as const;

const textsSchema = z.array(z.string()).catch([]);

/** What the operator would make of the imported keys and the Garden. */
export function gardenEncryption(
  garden: KubeObject,
  target: TargetGarden,
  keys: Readonly<Record<string, KeyData>>,
): GardenEncryption {
  const of = (server: ApiServerName): ServerEncryption => {
    const { key: name, secret } = keys[`${server}-etcd-encryption-key`] ?? {};
    const extra = textsSchema.parse(valueAt(garden, [...serverPaths[server], "encryptionConfig", "resources"]));
    const own = encryptedByDefault.filter((resource) => (resource === "secrets") === (server === "kube-apiserver"));
    return {
      key: name !== undefined && secret ? { provider: target.encryptionProviders[server], name, secret } : undefined,
      resources: [...new Set([...own, ...extra.map(resourceName)])],
    };
  };
  return { "kube-apiserver": of("kube-apiserver"), "gardener-apiserver": of("gardener-apiserver") };
}

const divertedSchema = z.array(z.object({ group: z.string().default(""), resource: z.string() })).catch([]);

/** The new kube-apiserver looks for these resources in the ETCD of events, which starts empty. */
export function checkDiverted(
  garden: KubeObject,
  objects: ReadonlyMap<string, number>,
  verified: readonly string[],
): Finding[] {
  const path = [...serverPaths["kube-apiserver"], "resourcesToStoreInETCDEvents"];
  return divertedSchema.parse(valueAt(garden, path)).flatMap(({ group, resource: plural }) => {
    const resource = group ? `${plural}.${group}` : plural;
    const count = objects.get(resource);
    if (!count) return [];
    const message = `the Garden would not see the ${counted(count, "restored object")} of ${resource}`;
    const finding = verified.includes(resource) ? error : warning;
    return [finding("rows-unseen", path.join("."), message, "Leave it out of this list, unless they may be lost.")];
  });
}
