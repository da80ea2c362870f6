import type { FieldPath } from "../../../findings/field-path";
import type { Finding, Location } from "../../../findings/finding";
import type { Version } from "../../../gardener/version";
import type { FeatureGates } from "../../../gardener/version-table";
import type { CloudProfile } from "../../../objects/cloud-profile";
import type { KubeObject } from "../../../objects/kube-object";
import type { Shoot } from "../../../objects/shoot";
import type { Worker } from "../../../objects/worker";

/** What the garden itself says of a manifest. */
export type GardenAnswer =
  /** An apply would store what is stored. */
  | { readonly outcome: "unchanged" }
  /** The result of a dry run: `object` is all of it, and `applier` the other tool's field manager that it played. */
  | { readonly outcome: "admitted"; readonly shoot: Shoot; readonly object?: KubeObject; readonly applier?: string }
  | { readonly outcome: "refused"; readonly status: number; readonly message: string };

/** A Shoot as the user is about to apply it. */
export interface Manifest {
  readonly shoot: Shoot;
  /** Gives findings their file and line. The path may name a field that the file leaves out. */
  readonly locate?: ((path: FieldPath) => Location | undefined) | undefined;
  /** As it was written, with the fields that parsing drops. */
  readonly document?: { readonly value: unknown } | undefined;
  /** The field manager that will apply it. @default whoever applied the Shoot last */
  readonly manager?: string | undefined;
  /** Takes the place of the model of admission. */
  readonly admitted?: GardenAnswer | undefined;
}

/** What a forecast needs of a Machine. */
export interface LiveMachine {
  readonly pool: string;
  readonly key: string | undefined;
  /** It starts with that of its MachineDeployment, which tells the zone. */
  readonly name?: string | undefined;
  /** Only some providers label a Machine with it. */
  readonly zone?: string | undefined;
  /** Of its MachineClass. */
  readonly className?: string | undefined;
}

/** One shoot as its seed holds it, as the garden does, or both. */
export interface LiveShoot {
  /** The control plane namespace, which is also the Cluster's name. */
  readonly namespace: string;
  readonly shoot: Shoot;
  readonly cloudProfile?: CloudProfile | undefined;
  /** The text of the pool-hashes secret's `pools` key, empty if it has none. Undefined: none was found. */
  readonly poolHashes?: string | undefined;
  readonly worker?: Worker | undefined;
  /** Undefined where Machines were not read. */
  readonly machines?: readonly LiveMachine[] | undefined;
  /** Of the namespace's MachineClasses. Only `verify` reads them. */
  readonly classNames?: readonly string[] | undefined;
  /** Where `shoot` is the garden's: the copy in the Cluster, which the nodes are made from. */
  readonly reconciled?: Shoot | undefined;
  /** Set where the shoot is known from the garden alone, with the time of the last edit to a confined spec. */
  readonly noSeed?: { readonly specWrittenAt?: string | undefined } | undefined;
}

export interface LiveFleet {
  readonly shoots: readonly LiveShoot[];
  /** `namespace/name` of the Shoots whose objects could not be parsed. Each has an error in `findings`. */
  readonly unreadable: readonly string[];
  readonly findings: readonly Finding[];
  /** False where nothing shows that Secrets were asked for, so that a missing one may not be lost. @default true */
  readonly secretsRead?: boolean;
  /** By provider type, the release of the extension that runs, where it could be read. */
  readonly releases?: ReadonlyMap<string, Version>;
}

/** How the garden's admission plugins are set up. What is left out is inferred from the live Shoot. */
export interface AdmissionSettings {
  /** Plugin `ShootResourceReservation`: fixed defaults, sized by machine type (`useGKEFormula`), or switched off. */
  readonly resourceReservation?: "static" | "gke" | "off" | undefined;
  /** Plugin `ShootNodeLocalDNSEnabledByDefault`, which acts on new Shoots only. @default false */
  readonly nodeLocalDnsByDefault?: boolean | undefined;
}

/** The releases of one provider extension. */
export interface ExtensionChange {
  /** The one that reconciled last. */
  readonly running: Version;
  readonly next: Version;
  /** Nothing told `running`, so it is taken to be `next`. */
  readonly assumed?: boolean | undefined;
}

/** What holds for every shoot of a seed. */
export interface Target {
  /** The Gardener version that reconciles next. */
  readonly gardenerVersion: Version;
  /** gardenlet's. @default that version's own */
  readonly featureGates?: FeatureGates | undefined;
  readonly admission?: AdmissionSettings | undefined;
  /** By provider type. @default the most cautious of the releases that fit the Gardener version */
  readonly extensions?: ReadonlyMap<string, ExtensionChange> | undefined;
  /** CloudProfile and NamespacedCloudProfile manifests. They win over the copy in a Cluster. */
  readonly cloudProfiles?: readonly CloudProfile[] | undefined;
  /** The same kinds from before the change, where a garden or the base tells them. They win over a Cluster's copy too. */
  readonly storedProfiles?: readonly CloudProfile[] | undefined;
  /** No manifest is proposed anywhere, so the question is the seed's next reconcile. @default by this seed's manifests */
  readonly wholeSeed?: boolean;
  /** A shoot without a manifest gets its entry in `changes`, and no verdicts. A calendar needs no more. @default false */
  readonly changesOnly?: boolean | undefined;
  /** Decides which versions of a CloudProfile have expired. */
  readonly now: Date;
}

/** One live shoot before and after the change, for what builds on a forecast. */
export interface AdmittedChange {
  readonly live: LiveShoot;
  readonly stored: Shoot;
  /** What the garden stores once the manifest is applied. */
  readonly next: Shoot;
  readonly manifest: Manifest | undefined;
  /** The manifest before the change, where that is known. */
  readonly previous?: Shoot | undefined;
  readonly target: Target;
  /** The manifest is refused or could not be judged, so `next` is the stored Shoot. */
  readonly unjudged?: boolean;
}

export interface FleetInput {
  readonly live: LiveFleet;
  readonly manifests: readonly Manifest[];
  /** The manifests before the change. A live Shoot that is here and not in `manifests` is being deleted. */
  readonly base?: readonly Manifest[] | undefined;
  /** `namespace/name` of the manifests that the user says are new, or `all`. */
  readonly newShoots?: readonly string[] | "all" | undefined;
}

/** A shoot whose OperatingSystemConfigs the stack writes. */
export interface OwnedInput {
  readonly live: LiveShoot;
  readonly manifest: Manifest;
  /** By pool name, the `record` of an earlier plan. With several OSCs for a pool, pass the one written last. */
  readonly records: Readonly<Record<string, string>>;
  /** The names of the OperatingSystemConfigs in the namespace, whoever wrote them. */
  readonly operatingSystemConfigs: readonly string[];
  /** Without a secret or records, keep pools whose nodes run on version 1 keys at version 1. */
  readonly adopt: boolean;
}
