import type { Networks } from "../../../config/networks";
import type { Workload } from "../../../objects/workload";
import type { OvnkubeConf } from "./ovnkube-conf";
import { annotationOf } from "./workload";

export const roles = ["master", "node"] as const;
export type Role = (typeof roles)[number];
export type Mode = "single-stack" | "dual-stack";

export function modeOf({ serviceNetwork }: Networks): Mode {
  return serviceNetwork.length === 2 ? "dual-stack" : "single-stack";
}

export interface LiveConfig extends OvnkubeConf {
  readonly resourceVersion: string | undefined;
  readonly revision: string | undefined;
}

/** One cluster's OVN-Kubernetes, as read. */
export interface LiveNetwork {
  readonly master: Workload;
  readonly node: Workload;
  readonly config: LiveConfig;
  /** Whether a cluster-network-operator would undo our writes. */
  readonly managed: boolean;
  /** The operator's `spec.migration` is set. */
  readonly migrating: boolean;
  /** OpenShift's platform type, such as `BareMetal`. */
  readonly platform: string | undefined;
}

export function liveVersions({ master, node }: LiveNetwork): Record<Role, string | undefined> {
  return { master: annotationOf(master, "version"), node: annotationOf(node, "version") };
}
