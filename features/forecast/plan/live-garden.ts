import { z } from "zod";
import { type Checked, type Finding, info } from "../../../findings/finding";
import type { Version } from "../../../gardener/version";
import { type Document, parseDocument, valueAt } from "../../../input/document";
import type { CloudProfile } from "../../../objects/cloud-profile";
import { type KubeObject, objectPath } from "../../../objects/kube-object";
import { type Shoot, shootSchema } from "../../../objects/shoot";
import type { LiveShoot, Manifest } from "./inputs";
import { shootName } from "./pool-view";
import { profileFor } from "./profiles";

/** One Shoot as the garden stores it. */
export interface GardenShoot {
  readonly shoot: Shoot;
  /** When its spec was last written, if `managedFields` tell. */
  readonly specWrittenAt?: string | undefined;
  /** All of it, where that was kept. */
  readonly object?: KubeObject | undefined;
  /** Applying its manifest would store what is stored. */
  readonly unchanged?: boolean;
}

export interface LiveGarden {
  /** Names the source in findings. */
  readonly label: string;
  /** By `namespace/name`. */
  readonly shoots: ReadonlyMap<string, GardenShoot>;
  /** The Shoots that could not be parsed. Each has an error in `findings`. */
  readonly unreadable: readonly string[];
  /** The namespaces of which it has every Shoot. @default all */
  readonly namespaces?: readonly string[] | undefined;
  /** NamespacedCloudProfiles too. */
  readonly profiles: readonly CloudProfile[];
  readonly profileObjects: readonly KubeObject[];
  /** By Seed, the version of its gardenlet. */
  readonly seeds: ReadonlyMap<string, Version>;
  readonly findings: readonly Finding[];
}

const writesSchema = z.array(z.looseObject({ time: z.string().optional(), fieldsV1: z.unknown() })).catch([]);

/** `document` holds the object, and knows where it is from. `schema` may be a compiled `shootSchema`. */
export function gardenShootOf(object: KubeObject, document?: Document, schema = shootSchema): Checked<GardenShoot> {
  const name = objectPath(object.metadata);
  const file = `Shoot ${name}`;
  const { value, findings } = parseDocument(
    document ?? { file, value: object, locate: () => ({ file }) },
    schema,
    name,
  );
  // Only a confined Shoot needs the time, and a large garden has few.
  const writes = value?.spec.maintenance?.confineSpecUpdateRollout
    ? writesSchema.parse(object.metadata.managedFields)
    : [];
  const times = writes.flatMap(({ time, fieldsV1 }) => (time && valueAt(fieldsV1, ["f:spec"]) ? time : []));
  return { value: value && { shoot: value, specWrittenAt: times.sort().at(-1), object }, findings };
}

/** The stored Shoot with the nodes that its seed tells of, or without them. */
export function gardenLive(stored: GardenShoot, profiles: readonly CloudProfile[], onSeed?: LiveShoot): LiveShoot {
  const { shoot, specWrittenAt } = stored;
  if (onSeed) {
    const status = { ...onSeed.shoot.status, ...shoot.status };
    return { ...onSeed, shoot: { ...shoot, status }, reconciled: onSeed.shoot };
  }
  const profile = profileFor(shoot, profiles, undefined);
  return {
    namespace: shoot.status?.technicalID ?? shootName(shoot),
    shoot,
    cloudProfile: profile && { spec: profile.spec },
    noSeed: { specWrittenAt },
  };
}

/** Whether the garden would have this Shoot if it existed. */
export function hasNamespaceOf({ namespaces }: LiveGarden, { metadata: { namespace } }: Shoot): boolean {
  return !!namespace && (!namespaces || namespaces.includes(namespace));
}

export const BASE_LABEL = "--base";

/** The manifests before a change, taken for what the garden stores. */
export function gardenOfBase(base: readonly Manifest[], profiles: readonly CloudProfile[]): LiveGarden {
  const message =
    "it stands for the live Shoots, and Shootwright's model for admission. What maintenance or anyone else has changed is not seen";
  return {
    label: BASE_LABEL,
    shoots: new Map(base.map(({ shoot }) => [shootName(shoot), { shoot }])),
    unreadable: [],
    // A wrong path or a failed rendering must not make every Shoot read as new.
    namespaces: base.length === 0 ? [] : undefined,
    profiles,
    profileObjects: [],
    seeds: new Map(),
    findings: [info("base-as-live", BASE_LABEL, message, "To see that too, add --garden-kubeconfig or --live.")],
  };
}
