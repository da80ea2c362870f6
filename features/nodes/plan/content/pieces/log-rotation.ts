import { AT_BOOT, lines, unitText } from "../formats";
import type { Node } from "../node";
import { type Piece, plainFile } from "../piece";
import { tendedRuntime } from "./runtime-monitor";

const LOGS = { containerd: "/var/log/pods/*/*/*.log", docker: "/var/lib/docker/containers/*/*.log" };
const DAYS_KEPT = 14;

export function logRotation(node: Node): Piece {
  const { layout } = node;
  const runtime = tendedRuntime(node);
  const path = `/etc/systemd/${runtime}.conf`;
  const daily = layout.has("dailyLogRotation");
  // Where the kubelet does not limit a log's size, logrotate must.
  const bySize = runtime === "docker" || !layout.has("kubeletHardening");
  const config = lines(
    `${LOGS[runtime]} {`,
    "  daily",
    bySize && "  maxsize 100M",
    `  rotate ${DAYS_KEPT}`,
    "  dateext",
    "  dateformat -%Y%m%d-%s",
    "  compress",
    "  copytruncate",
    "  missingok",
    !daily && "  notifempty",
    "}",
  );
  const service = unitText({
    Unit: ["Description=Rotate the logs of containers"],
    Service: [
      `ExecStart=/usr/sbin/logrotate --state /var/lib/${runtime}-logrotate.status ${path}`,
      // What the kubelet has rotated is unknown to logrotate, and would outlive the retention.
      daily && `ExecStartPost=-/usr/bin/find /var/log/pods -name *.log.* -mtime +${DAYS_KEPT} -delete`,
    ],
    Install: AT_BOOT,
  });
  const timer = unitText({
    Unit: ["Description=Schedule the rotation of container logs"],
    Timer: [...(daily ? ["OnCalendar=daily", "RandomizedDelaySec=4h"] : ["OnCalendar=*:0/10"]), "Persistent=true"],
    Install: AT_BOOT,
  });
  return {
    units: [
      { name: `${runtime}-logrotate.service`, enable: true, content: service, filePaths: [path] },
      { name: `${runtime}-logrotate.timer`, command: "start", enable: true, content: timer },
    ],
    files: [plainFile(path, 0o644, config)],
  };
}
