import type { CloudProfile, CloudProfileSpec } from "../../../objects/cloud-profile";
import type { Shoot } from "../../../objects/shoot";

export interface Profile {
  readonly spec: CloudProfileSpec;
  /** False for the copy in a Cluster, which is as old as that shoot's last reconcile. */
  readonly current: boolean;
}

/** The profile that a Shoot is admitted against: from the manifests if they have it, otherwise a Cluster's copy. */
export function profileFor(
  shoot: Shoot,
  manifests: readonly CloudProfile[],
  copy: CloudProfile | undefined,
): Profile | undefined {
  const [found, parent] = profileChain(shoot, manifests);
  if (found && !found.spec.parent) return { spec: found.spec, current: true };
  if (found && parent) return { spec: overlay(parent.spec, found.spec), current: true };
  const base = found?.status?.cloudProfileSpec ?? copy?.status?.cloudProfileSpec ?? copy?.spec;
  return base && { spec: found ? overlay(base, found.spec) : base, current: false };
}

/** Of these profiles, the Shoot's own and then its parent. */
export function profileChain(shoot: Shoot, profiles: readonly CloudProfile[]): CloudProfile[] {
  const namespaced = shoot.spec.cloudProfile?.kind === "NamespacedCloudProfile";
  const own = findProfile(profiles, profileName(shoot), namespaced ? shoot.metadata.namespace : undefined);
  return [own, findProfile(profiles, own?.spec.parent?.name, undefined)].flatMap((profile) => profile ?? []);
}

export function profileName({ spec }: Shoot): string | undefined {
  return spec.cloudProfile?.name ?? spec.cloudProfileName;
}

function findProfile(
  profiles: readonly CloudProfile[],
  name: string | undefined,
  namespace: string | undefined,
): CloudProfile | undefined {
  if (name === undefined) return undefined;
  return profiles.findLast(({ metadata, spec }) => {
    const namespaced = spec.parent !== undefined;
    return metadata?.name === name && (namespace === undefined ? !namespaced : metadata.namespace === namespace);
  });
}

/** A NamespacedCloudProfile adds to its parent's lists, and overrides single fields of the entries that both have. */
function overlay(parent: CloudProfileSpec, own: CloudProfileSpec): CloudProfileSpec {
  const byVersion = ({ version }: { version: string }): string => version;
  const byName = ({ name }: { name: string }): string => name;
  const images = own.machineImages?.map((image) => {
    const inherited = parent.machineImages?.find(({ name }) => name === image.name)?.versions;
    return { ...image, versions: mergeLists(inherited, image.versions, byVersion) };
  });
  return {
    ...parent,
    caBundle: parent.caBundle && own.caBundle ? parent.caBundle + own.caBundle : (own.caBundle ?? parent.caBundle),
    kubernetes: { versions: mergeLists(parent.kubernetes?.versions, own.kubernetes?.versions, byVersion) },
    machineImages: mergeLists(parent.machineImages, images, byName),
    machineTypes: mergeLists(parent.machineTypes, own.machineTypes, byName),
  };
}

function mergeLists<T extends object>(base: T[] | undefined, added: T[] | undefined, keyOf: (item: T) => string): T[] {
  const merged = new Map<string, T>();
  for (const item of [...(base ?? []), ...(added ?? [])])
    merged.set(keyOf(item), { ...merged.get(keyOf(item)), ...item });
  return [...merged.values()];
}
