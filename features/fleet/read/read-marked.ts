import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { type CloudProfile, cloudProfileSchema } from "../../../objects/cloud-profile";
import type { KubeObject } from "../../../objects/kube-object";
import { listVisible } from "../../forecast/read/list-visible";
import { markOf, ROLLOUT, STACK } from "../plan/marks";

/** The stack's Shoots that are in a rollout. A project's member finds those in `namespaces` only. */
export async function readMarked(
  source: ObjectSource,
  namespaces: readonly string[],
  stack: string | undefined,
): Promise<KubeObject[]> {
  const marked: KubeObject[] = [];
  await listVisible(source, kinds.shoot, { namespaces, labels: { [ROLLOUT]: true } }, (shoot) => {
    if (markOf(shoot, STACK) === stack) marked.push(shoot);
  });
  return marked;
}

/** NamespacedCloudProfiles too. The plan has reported any that cannot be parsed. */
export async function readProfiles(source: ObjectSource, namespaces: readonly string[]): Promise<CloudProfile[]> {
  const profiles: CloudProfile[] = [];
  const take = (object: KubeObject): void => {
    const { data } = cloudProfileSchema.safeParse(object);
    if (data) profiles.push(data);
  };
  await Promise.all([
    listVisible(source, kinds.cloudProfile, { namespaces: [] }, take),
    listVisible(source, kinds.namespacedCloudProfile, { namespaces, ifServed: true }, take),
  ]);
  return profiles;
}
