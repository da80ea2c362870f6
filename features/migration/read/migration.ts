import type { Clusters } from "../../../cluster/clusters";
import { kinds } from "../../../cluster/kinds";
import type { KeySource, MigrateFrom } from "../../../config/migration";
import type { SecretConfig } from "../../../config/secret-ref";
import type { KubeObject } from "../../../objects/kube-object";
import { secretData } from "../../../objects/secret-data";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import type { Lookup } from "../plan/key-sources";
import type { TargetGarden } from "../plan/target-garden";

/** One migration, with the means to reach its clusters. */
export interface Migration {
  /** The operator's, which also keeps the record. */
  readonly cluster: string;
  readonly from: MigrateFrom;
  readonly target: TargetGarden;
  readonly clusters: Clusters;
  readonly secrets: SecretConfig;
  /** The data that the stack is about to put into the Garden's backup Secret. */
  readonly declaredCredentials?: Readonly<Record<string, string>> | undefined;
}

/** Reads these Secrets of the legacy namespace, and answers from them and from the secret config. */
export async function readLookup({ from, clusters, secrets }: Migration, names: readonly string[]): Promise<Lookup> {
  const source = await clusters.source(from.cluster);
  const read = async (name: string) =>
    [name, textsOf(await source.get(kinds.secret, { namespace: from.namespace, name }))] as const;
  const found = new Map(await Promise.all(names.map(read)));
  return (ref) => ref && ("secret" in ref ? found.get(ref.secret)?.[ref.key] : secrets.get(ref.secretConfig));
}

export function textsOf(secret: KubeObject | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(secretData(secret)).map(([key, bytes]) => [key, bytes.toString()]));
}

export function secretOf(source: KeySource): string[] {
  return "secret" in source ? [source.secret] : [];
}

/** Whether the operator works in the legacy namespace itself, and so takes objects over. Two entries may name one cluster. */
export async function sharesNamespace({ cluster, from, clusters }: Migration): Promise<boolean> {
  if (from.namespace !== gardenNamespace) return false;
  if (cluster === from.cluster) return true;
  const uidIn = async (name: string) =>
    (await (await clusters.source(name)).get(kinds.namespace, { name: gardenNamespace }))?.metadata.uid;
  const [here, there] = await Promise.all([uidIn(cluster), uidIn(from.cluster)]);
  return here !== undefined && here === there;
}
