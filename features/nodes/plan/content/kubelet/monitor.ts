import { AT_BOOT, script, unitText } from "../formats";
import type { Node } from "../node";
import { COPY_BINARY, KUBELET_DIR, KUBELET_KUBECONFIG } from "../paths";
import { encodedFile, imageFile, NOTHING, type Piece, pathsOf } from "../piece";

const PATH = "/opt/bin/health-monitor-kubelet";
const KUBECTL = "/opt/bin/kubectl";

// A Node that cannot be read counts as healthy: an outage of the API server must not restart every kubelet.
const SCRIPT = script(`fault() {
  if ! curl -fsS --max-time 10 -o /dev/null http://127.0.0.1:10248/healthz; then
    echo 'its health check fails'
  elif [ -s ${KUBELET_DIR}/nodename ] &&
    types=$(${KUBECTL} --kubeconfig ${KUBELET_KUBECONFIG} --request-timeout 10s \\
      get node "$(<${KUBELET_DIR}/nodename)" -o 'jsonpath={.status.addresses[*].type}') &&
    [[ $types != *ternalIP* ]]; then
    echo 'its Node has no IP address'
  fi
}
sleep 120
while sleep 10; do
  reason=$(fault)
  [ -n "$reason" ] || continue
  echo "restarting the kubelet: $reason"
  systemctl restart kubelet.service || true
  sleep 60
done`);

export function kubeletMonitor({ layout, image }: Node): Piece {
  if (layout.nodeAgent && !layout.has("agentKeepsKubeletMonitor")) return NOTHING;
  const files = [
    encodedFile(PATH, 0o755, SCRIPT),
    ...(layout.nodeAgent ? [imageFile(KUBECTL, 0o755, image("hyperkube"), "/kubectl")] : []),
  ];
  const content = unitText({
    Unit: ["Description=Restart the kubelet when it is unhealthy", "After=kubelet.service"],
    Service: [
      "EnvironmentFile=/etc/environment",
      !layout.nodeAgent && `ExecStartPre=${COPY_BINARY} kubectl`,
      `ExecStart=${PATH}`,
      "Restart=always",
    ],
    Install: AT_BOOT,
  });
  const name = "kubelet-monitor.service";
  return { units: [{ name, command: "start", enable: true, content, filePaths: pathsOf(files) }], files };
}
