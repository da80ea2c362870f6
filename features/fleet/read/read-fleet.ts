import type { Clusters } from "../../../cluster/clusters";
import { readFailure } from "../../../cluster/read-failure";
import type { FleetSection } from "../../../config/fleet";
import type { Landscape } from "../../../config/landscape";
import type { Finding } from "../../../findings/finding";
import type { CheckedManifests, ShootManifest } from "../../../objects/manifests";
import { type Consulted, consultGarden } from "../../forecast/read/consult-garden";
import { type Applying, consultAsApplier } from "./consult-as-applier";
import { readFleetManifests } from "./fleet-manifests";

interface Context {
  readonly landscape: Landscape;
  readonly clusters: Clusters;
  readonly now: Date;
  readonly stack?: string | undefined;
}

export interface FleetFlags {
  /** For Shoots that name none. */
  readonly namespace?: string | undefined;
  /** The manifests before the change. */
  readonly base?: readonly ShootManifest[] | undefined;
}

/** The fleet's manifests, and what the garden stores and says of them. */
export interface FleetState {
  readonly section: FleetSection;
  readonly files: CheckedManifests;
  /** Undefined if the garden could not be read. */
  readonly consulted: Consulted | undefined;
  /** Set if the stack applies the fleet. */
  readonly applying?: Applying | undefined;
  readonly findings: readonly Finding[];
}

export async function readFleet(context: Context, section: FleetSection, flags: FleetFlags): Promise<FleetState> {
  const { namespace, base } = flags;
  // With a base, a folder without manifests means that all were deleted.
  const files = readFleetManifests(context.landscape, section, { namespace, mayBeEmpty: !!base?.length });
  const { shoots: manifests, cloudProfiles, documents } = files.parsed;
  try {
    const source = await context.clusters.source(section.cluster);
    const query = { manifests, base, cloudProfiles, documents, namespaces: namespace ? [namespace] : [] };
    const { consulted, applying } = section.apply
      ? await consultAsApplier(source, { section, files: files.parsed, query }, context)
      : { consulted: await consultGarden(source, query, context.now), applying: undefined };
    return { section, files, consulted, applying, findings: [...files.findings, ...consulted.findings] };
  } catch (error) {
    return { section, files, consulted: undefined, findings: [...files.findings, ...readFailure(error, "fleet")] };
  }
}
