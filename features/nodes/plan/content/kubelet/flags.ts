import { atLeast } from "../../../../../gardener/version";
import type { Node } from "../node";
import { KUBELET_CONFIG, KUBELET_DIR, KUBELET_KUBECONFIG } from "../paths";
import { VOLUME_PLUGIN_DIR } from "./config";
import { durationText } from "./eviction";
import { kubeletLabels } from "./labels";

/** As they stand in the unit. None holds a space or a backslash, at which provider webhooks split the command. */
export function kubeletFlags(node: Node): string[] {
  const { layout, kubernetes, shoot } = node;
  const labels = layout.has("nodeLabels") ? Object.entries(kubeletLabels(node)) : [];
  return [
    `--bootstrap-kubeconfig=${KUBELET_DIR}/kubeconfig-bootstrap`,
    `--config=${KUBELET_CONFIG}`,
    `--kubeconfig=${KUBELET_KUBECONFIG}`,
    `--node-labels=worker.gardener.cloud/kubernetes-version=${kubernetes.text}`,
    ...labels.map(([key, value]) => `--node-labels=${key}=${value}`).sort(),
    !atLeast(kubernetes, "1.19") && `--volume-plugin-dir=${VOLUME_PLUGIN_DIR}`,
    ...(node.runtime === "docker" ? dockerFlags(node) : containerdFlags(node)),
    "--v=2",
    layout.has("nodeIpFlag") && shoot.spec.networking?.ipFamilies?.[0] === "IPv6" && '--node-ip="::"',
  ].filter((flag) => flag !== false);
}

function containerdFlags({ layout, kubernetes }: Node): (string | false)[] {
  return [
    !atLeast(kubernetes, "1.27") && "--container-runtime=remote",
    "--container-runtime-endpoint=unix:///run/containerd/containerd.sock",
    layout.has("runtimeCgroups") && "--runtime-cgroups=/system.slice/containerd.service",
  ];
}

function dockerFlags({ kubelet, image }: Node): string[] {
  return [
    "--network-plugin=cni",
    "--cni-bin-dir=/opt/cni/bin/",
    "--cni-conf-dir=/etc/cni/net.d/",
    `--image-pull-progress-deadline=${durationText(kubelet.imagePullProgressDeadline ?? "1m")}`,
    `--pod-infra-container-image=${image("pause")}`,
  ];
}
