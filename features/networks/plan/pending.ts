import type { Networks, Release } from "../../../config/networks";
import type { Workload } from "../../../objects/workload";
import { type LiveNetwork, modeOf, type OvnRole } from "./live-network";
import { sameNetworks } from "./ovnkube-conf";
import { annotationOf, ovnImageOf, templateAnnotationOf } from "./workload";

export interface NetworkTarget extends Networks {
  readonly release?: Release | undefined;
}

/** What one workload lacks. */
export interface Lacks {
  /** A restart, to read the wanted ranges. */
  readonly conversion: boolean;
  readonly release: boolean;
  /** The mode annotation on the object. Alone, it restarts nothing. */
  readonly stamp: boolean;
}

export type Pending = Readonly<Record<OvnRole, Lacks>> & { readonly config: boolean };

export function pendingChanges(target: NetworkTarget, live: LiveNetwork): Pending {
  const config = !sameNetworks(target, live.config.networks);
  const lacks = (workload: Workload): Lacks => ({
    conversion: config || isBehindConfig(workload, live),
    release: target.release !== undefined && !runs(workload, target.release),
    stamp: annotationOf(workload, "mode") === undefined,
  });
  return { config, master: lacks(live.master), node: lacks(live.node) };
}

export function lacksAnything({ conversion, release, stamp }: Lacks): boolean {
  return conversion || release || stamp;
}

/** That write restarts no pod, so it waits for nothing. */
export function lacksOnlyStamp({ conversion, release, stamp }: Lacks): boolean {
  return stamp && !conversion && !release;
}

/** The mode that a workload's pods run in. Without an annotation, it is the ConfigMap's. */
export function liveModeOf(workload: Workload, { config }: LiveNetwork): string {
  return templateAnnotationOf(workload, "mode") ?? annotationOf(workload, "mode") ?? modeOf(config.networks);
}

function isBehindConfig(workload: Workload, live: LiveNetwork): boolean {
  const { networks, revision } = live.config;
  const mode = modeOf(networks);
  return (
    liveModeOf(workload, live) !== mode ||
    (annotationOf(workload, "mode") ?? mode) !== mode ||
    (!live.managed && revision !== undefined && templateAnnotationOf(workload, "revision") !== revision)
  );
}

function runs(workload: Workload, { version, image }: Release): boolean {
  return annotationOf(workload, "version") === version && (ovnImageOf(workload) ?? image) === image;
}
