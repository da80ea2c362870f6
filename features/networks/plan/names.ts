export const ovnNamespace = "openshift-ovn-kubernetes";
export const configName = "ovnkube-config";
export const configKey = "ovnkube.conf";

export const annotations = {
  mode: "networkoperator.openshift.io/ip-family-mode",
  version: "release.openshift.io/version",
  hung: "networkoperator.openshift.io/rollout-hung",
  podRanges: "networkoperator.openshift.io/cluster-network-cidr",
  /**
   * Counts our edits of the ranges. It goes on the ConfigMap in the same write, and later on each pod template, so a
   * run that dies in between leaves proof that the pods have yet to read the file.
   */
  revision: "shootwright/config-revision",
  /** On a workload: which kind of change our last write began. A status does not tell what is rolling out. */
  rollout: "shootwright/rollout",
} as const;
