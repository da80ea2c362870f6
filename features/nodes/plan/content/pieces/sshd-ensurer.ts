import { AT_BOOT, script, unitText } from "../formats";
import type { Node } from "../node";
import { encodedFile, NOTHING, type Piece } from "../piece";

const PATH = "/var/lib/sshd-ensurer/run.sh";

// On Debian and Garden Linux, sshd.service is an alias that exists only while ssh.service is enabled.
const KEEP_RUNNING = `  if ! systemctl -q is-enabled sshd; then
    systemctl unmask sshd
    systemctl enable sshd || systemctl enable ssh
  fi
  systemctl -q is-active sshd || systemctl start sshd`;

// Open sessions outlive the service as children of process 1. That parent also spares the sshd of a pod.
const KEEP_MASKED = `  if [ "$(systemctl is-enabled sshd)" != masked ]; then
    systemctl disable --now sshd || true
    systemctl mask --now sshd
  fi
  pkill -x -P 1 'sshd(-session)?' || true`;

export function sshdEnsurer({ layout, sshAccess }: Node): Piece {
  if (!layout.has("sshAccessSwitch")) return NOTHING;
  const content = unitText({
    Unit: [`Description=Keep sshd ${sshAccess ? "running" : "off"}`, "DefaultDependencies=no"],
    Service: [`ExecStart=${PATH}`, "Restart=always", "RestartSec=5"],
    Install: AT_BOOT,
  });
  const text = script("while :; do", sshAccess ? KEEP_RUNNING : KEEP_MASKED, "  sleep 15", "done");
  return {
    units: [{ name: "sshd-ensurer.service", command: "start", content, filePaths: [PATH] }],
    files: [encodedFile(PATH, 0o755, text)],
  };
}
