import type { Networks } from "../../../config/networks";
import type { Workload } from "../../../objects/workload";
import type { OvnkubeConf } from "./ovnkube-conf";
import { annotationOf } from "./workload";

export const ovnRoles = ["master", "node"] as const;
export type OvnRole = (typeof ovnRoles)[number];
export type Mode = "single-stack" | "dual-stack";

export function modeOf({ serviceNetwork }: Networks): Mode {
  return serviceNetwork.length === 2 ? "dual-stack" : "single-stack";
}

export interface LiveOvnConfig extends OvnkubeConf {
  readonly resourceVersion: string | undefined;
  readonly revision: string | undefined;
}

/** One cluster's OVN-Kubernetes, as read. */
export interface LiveNetwork {
  readonly master: Workload;
  readonly node: Workload;
  readonly config: LiveOvnConfig;
  /** Whether a cluster-network-operator would undo our writes. */
  readonly managed: boolean;
  /** The operator's `spec.migration` is set. */
  readonly migrating: boolean;
  /** OpenShift's platform type, such as `BareMetal`. */
  readonly platform: string | undefined;
}

export function liveVersions({ master, node }: LiveNetwork): Record<OvnRole, string | undefined> {
  return { master: annotationOf(master, "version"), node: annotationOf(node, "version") };
}
