import { AT_BOOT, script, unitText } from "../formats";
import type { Node } from "../node";
import { encodedFile, NOTHING, type Piece } from "../piece";

const PROBE = { containerd: "ctr containers list", docker: "docker ps" };

/** The runtime that gets a monitor and log rotation. */
export function tendedRuntime({ layout, runtime }: Node): Node["runtime"] {
  return layout.has("dockerUnits") ? runtime : "containerd";
}

export function runtimeMonitor(node: Node): Piece {
  if (!node.layout.has("runtimeMonitor")) return NOTHING;
  const runtime = tendedRuntime(node);
  const path = `/opt/bin/health-monitor-${runtime}`;
  const text = script(`while sleep 10; do
  timeout 60 ${PROBE[runtime]} >/dev/null && continue
  echo 'restarting ${runtime}: it does not answer'
  systemctl restart ${runtime}.service || true
  sleep 30
done`);
  const content = unitText({
    Unit: [`Description=Restart ${runtime} when it does not answer`, `After=${runtime}.service`],
    Service: ["EnvironmentFile=/etc/environment", `ExecStart=${path}`, "Restart=always"],
    Install: AT_BOOT,
  });
  return {
    units: [{ name: `${runtime}-monitor.service`, command: "start", enable: true, content, filePaths: [path] }],
    files: [encodedFile(path, 0o755, text)],
  };
}
