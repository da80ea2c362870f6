import { parseDuration } from "../../../../../gardener/duration";
import { defaultNodeMonitorGracePeriod } from "../../../../../gardener/kubelet-defaults";
import { AT_BOOT, unitText, yamlText } from "../formats";
import type { Node } from "../node";
import { COPY_BINARY, KUBELET_CA, KUBELET_CONFIG, KUBELET_DIR, ROOT_CERTIFICATES } from "../paths";
import { encodedFile, imageFile, type Piece, pathsOf } from "../piece";
import { kubeletConfig } from "./config";
import { kubeletFlags } from "./flags";

const BINARY = "/opt/bin/kubelet";

export function kubelet(node: Node): Piece {
  const { layout, runtime } = node;
  const files = [
    encodedFile(KUBELET_CA, 0o644, node.facts.kubeletCaBundle),
    encodedFile(KUBELET_CONFIG, layout.has("privateKubeletConfig") ? 0o600 : 0o644, yamlText(kubeletConfig(node))),
    ...(layout.nodeAgent ? [imageFile(BINARY, 0o755, node.image("hyperkube"), "/kubelet")] : []),
  ];
  const content = unitText({
    Unit: [
      "Description=Kubernetes kubelet",
      `After=${runtime}.service`,
      runtime === "docker" && "Wants=docker.socket rpc-statd.service",
    ],
    Service: [
      "EnvironmentFile=/etc/environment",
      `EnvironmentFile=-${KUBELET_DIR}/extra_args`,
      ...(layout.has("http2Timeouts") ? http2Timeouts(node) : []),
      !layout.nodeAgent && `ExecStartPre=${COPY_BINARY} kubelet`,
      `ExecStart=${[BINARY, ...kubeletFlags(node)].join(" \\\n    ")} $KUBELET_EXTRA_ARGS`,
      "Restart=always",
      "RestartSec=5",
    ],
    Install: AT_BOOT,
  });
  const filePaths = [...pathsOf(files), ...(layout.has("caUpdateOnRunningNodes") ? [ROOT_CERTIFICATES] : [])];
  return { units: [{ name: "kubelet.service", command: "start", enable: true, content, filePaths }], files };
}

/** The kubelet must notice a dead connection two seconds before the control plane gives the node up. */
function http2Timeouts({ shoot, kubernetes }: Node): string[] {
  const written = shoot.spec.kubernetes?.kubeControllerManager?.nodeMonitorGracePeriod;
  const grace = Number(parseDuration(written ?? defaultNodeMonitorGracePeriod(kubernetes))) / 1e9;
  const budget = grace < 46 ? Math.max(grace - 2, 0) : 45;
  return [
    `Environment=HTTP2_READ_IDLE_TIMEOUT_SECONDS=${Math.floor((budget * 2) / 3)}`,
    `Environment=HTTP2_PING_TIMEOUT_SECONDS=${Math.floor(budget / 3)}`,
  ];
}
