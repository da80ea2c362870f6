import { parseOvnkubeConf } from "../../features/networks/plan/ovnkube-conf";
import { workloadSchema } from "../../objects/workload";

export const modeKey = "networkoperator.openshift.io/ip-family-mode";
export const versionKey = "release.openshift.io/version";
export const hungKey = "networkoperator.openshift.io/rollout-hung";
export const namespace = "openshift-ovn-kubernetes";

/** From the spelling of `ovnkube.conf`. */
export function ranges(pods: string, services: string) {
  const clusterNetwork = pods.split(",").map((item) => {
    const cut = item.lastIndexOf("/");
    return { cidr: item.slice(0, cut), hostPrefix: Number(item.slice(cut + 1)) };
  });
  return { clusterNetwork, serviceNetwork: services.split(",") };
}

export const single = ranges("10.128.0.0/14/23", "172.30.0.0/16");
export const dual = ranges("10.128.0.0/14/23,fd01::/48/64", "172.30.0.0/16,fd02::/112");
export const release = (version: string) => ({ version, image: `example.org/ovn:${version}` });

export function confText({ clusterNetwork, serviceNetwork }) {
  const pods = clusterNetwork.map(({ cidr, hostPrefix }) => `${cidr}/${hostPrefix}`);
  return `[default]\nmtu="1400"\ncluster-subnets="${pods}"\n\n[kubernetes]\nservice-cidrs="${serviceNetwork}"\n`;
}

/** `status` is desired, updated, available, unavailable, generation and observed generation. */
export function daemonSet(name: string, { mode = "", version = "", status = [], hung = false, more = {} } = {}) {
  const [desiredNumberScheduled, updatedNumberScheduled, numberAvailable, numberUnavailable, generation, observed] =
    status;
  const annotations = {
    ...(mode && { [modeKey]: `${mode}-stack` }),
    ...(version && { [versionKey]: version }),
    ...(hung && { [hungKey]: "" }),
    ...more,
  };
  const counters = { desiredNumberScheduled, updatedNumberScheduled, numberAvailable, numberUnavailable };
  return {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name, namespace, generation, annotations },
    status: { ...counters, observedGeneration: observed },
  };
}

export function liveOf(master, node, text: string, more = {}) {
  return {
    master: workloadSchema.parse(master),
    node: workloadSchema.parse(node),
    config: parseOvnkubeConf(text),
    managed: false,
    migrating: false,
    ...more,
  };
}

export function live(master, node, networks = single, more = {}) {
  return liveOf(daemonSet("ovnkube-master", master), daemonSet("ovnkube-node", node), confText(networks), more);
}
