import type { NodeSettings } from "../../../../config/node-settings";
import type { Behaviour, FeatureGates } from "../../../../gardener/version-table";
import type { CloudProfileSpec } from "../../../../objects/cloud-profile";
import type { Pool } from "../../../../objects/pool";
import type { Shoot } from "../../../../objects/shoot";
import type { Manifest } from "../../../forecast/plan/inputs";

/** What a shoot's manifest cannot say, read from its seed. None of it is secret. */
export interface ShootFacts {
  /** The control plane namespace. */
  readonly namespace: string;
  /** `https://api.<internal domain>`. */
  readonly apiServerUrl: string;
  /** The secret labelled `name=ca-bundle`, and the text of its `bundle.crt`. */
  readonly clusterCa: { readonly secretName: string; readonly bundle: string };
  /** `bundle.crt` of the secret labelled `name=ca-kubelet-bundle`. */
  readonly kubeletCaBundle: string;
  /** The current key, then the previous one. */
  readonly sshPublicKeys: readonly string[];
  /** Used where neither the Shoot's spec nor its status has a service range of that IP family. */
  readonly serviceCidrs?: readonly string[] | undefined;
  /** Needed for node logging only. */
  readonly seedIngressDomain?: string | undefined;
}

export interface PoolConfigInput {
  /** Of the seed's Gardener version under `featureGates`. */
  readonly behaviour: Behaviour;
  /** gardenlet's. @default that version's own */
  readonly featureGates?: FeatureGates | undefined;
  /** As admitted: defaults applied and versions resolved, with the live status. */
  readonly shoot: Shoot;
  /** One of the shoot's. */
  readonly pool: Pool;
  readonly key: string;
  readonly cloudProfile: CloudProfileSpec | undefined;
  readonly facts: ShootFacts;
  /** As parsed by `nodeSettingsSchema`, which is what keeps image names harmless. @default upstream's images */
  readonly settings?: NodeSettings | undefined;
  /** Gives findings their place in the Shoot's manifest. */
  readonly locate?: Manifest["locate"];
}

/** What it takes to check a pool's manifest: no key, and nothing of the seed. */
export type PoolManifest = Pick<PoolConfigInput, "behaviour" | "featureGates" | "shoot" | "pool" | "locate">;
