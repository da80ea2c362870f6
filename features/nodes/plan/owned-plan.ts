import type { Behaviour, HashVersion } from "../../../gardener/version-table";
import type { CloudProfileSpec } from "../../../objects/cloud-profile";
import type { Pool } from "../../../objects/pool";
import type { Shoot } from "../../../objects/shoot";
import type { Admitted } from "../../forecast/plan/admission";
import type { Forecast } from "../../forecast/plan/forecast";

export interface OwnedPool {
  /** As admitted: the same object as in the plan's `shoot`. */
  readonly pool: Pool;
  readonly key: string;
  /** Null for in-place pools, and before Gardener had hash versions. */
  readonly hashVersion: HashVersion | null;
  readonly names: { readonly provision: string; readonly reconcile: string };
  /** To store with the reconcile OperatingSystemConfig, and to hand to the next plan. */
  readonly record: string;
}

/** What to write for a shoot that the stack owns. */
export interface OwnedState {
  /** The manifest with defaults applied, versions and images resolved, and the live Shoot's status. */
  readonly shoot: Shoot;
  /** The profile that it was admitted against. */
  readonly cloudProfile: CloudProfileSpec | undefined;
  readonly behaviour: Behaviour;
  readonly pools: readonly OwnedPool[];
  /** The next text of the secret's `pools` key; null where the version has no secret. */
  readonly poolHashes: string | null;
}

export interface OwnedPlan {
  readonly forecast: Forecast;
  /** Undefined if the forecast has an error finding. */
  readonly wanted: OwnedState | undefined;
  /** How far admission got with a manifest that is refused, so that its other faults can be found too. */
  readonly refused?: Admitted | undefined;
}
