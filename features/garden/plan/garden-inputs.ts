import type { ChartCrds, GardenSection } from "../../../config/garden";
import type { Landscape } from "../../../config/landscape";
import type { Version } from "../../../gardener/version";
import type { GardenFiles } from "./garden-objects";
import type { OperatorSource } from "./garden-plan";
import type { LiveGarden } from "./live-garden";

/** All that was read for the garden section. */
export interface GardenInputs {
  readonly landscape: Landscape;
  readonly section: GardenSection;
  readonly version: Version;
  readonly files: GardenFiles;
  readonly operator: OperatorSource;
  /** The CRDs that come with the operator. */
  readonly release: ChartCrds;
  readonly live: LiveGarden;
  /** The keys of the secret config that the section names but that are not set, each with the command that sets it. */
  readonly unsetSecrets: ReadonlyMap<string, string>;
}
