import type { AllowRule } from "../config/rolls";
import type { Releases } from "../features/forecast/plan/extension-releases";
import type { AdmissionSettings } from "../features/forecast/plan/inputs";
import type { Version } from "../gardener/version";
import type { FeatureGates } from "../gardener/version-table";
import type { SnapshotOptions } from "./snapshot-options";

/** The flags of `shootwright forecast` that decide what is forecast. */
export interface ForecastOptions extends SnapshotOptions {
  readonly live?: readonly string[];
  readonly kubeconfig?: readonly string[];
  readonly context?: readonly string[];
  readonly gardenKubeconfig?: string;
  readonly gardenContext?: string;
  readonly landscape?: string;
  readonly gardenerVersion?: Version;
  readonly featureGate?: FeatureGates;
  readonly extension?: Releases;
  readonly runningExtension?: Releases;
  readonly namespace?: string;
  readonly base?: readonly string[];
  readonly new?: readonly string[];
  readonly resourceReservation?: AdmissionSettings["resourceReservation"];
  readonly nodeLocalDnsByDefault?: boolean;
  readonly approve?: readonly string[];
  readonly approvals?: string;
}

export interface ForecastRequest extends ForecastOptions {
  /** See `Target`. */
  readonly changesOnly?: boolean;
  readonly manifests: readonly string[];
  /** The standing approvals of a landscape. */
  readonly allow?: readonly AllowRule[] | undefined;
  /** Read only if some path is `-`. */
  readonly stdin: Uint8Array | undefined;
}
