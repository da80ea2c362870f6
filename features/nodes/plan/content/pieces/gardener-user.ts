import { AT_BOOT, script, unitText } from "../formats";
import type { Node } from "../node";
import type { OscUnit } from "../osc-spec";
import { encodedFile, NOTHING, type Piece } from "../piece";

const KEYS = "/var/lib/gardener-user-authorized-keys";
const PATH = "/var/lib/gardener-user/run.sh";

const SCRIPT = script(`id gardener >/dev/null 2>&1 || useradd --create-home --user-group gardener
install -d -m 700 -o gardener -g gardener /home/gardener/.ssh
install -m 600 -o gardener -g gardener ${KEYS} /home/gardener/.ssh/authorized_keys
rule=/etc/sudoers.d/99-gardener-user
[ -e $rule ] || (umask 227 && echo 'gardener ALL=(ALL) NOPASSWD:ALL' >$rule)`);

const SERVICE: OscUnit = {
  name: "gardener-user.service",
  enable: true,
  content: unitText({
    Unit: ["Description=Let the user gardener log in", "After=sshd.service"],
    Service: ["EnvironmentFile=/etc/environment", `ExecStart=${PATH}`, "Restart=on-failure"],
  }),
};

const ON_NEW_KEYS: OscUnit = {
  name: "gardener-user.path",
  enable: true,
  content: unitText({ Path: [`PathChanged=${KEYS}`], Install: AT_BOOT }),
};

export function gardenerUser({ layout, sshAccess, facts: { sshPublicKeys } }: Node): Piece {
  if (!sshAccess || sshPublicKeys.length === 0) return NOTHING;
  return {
    units: layout.has("sshKeysPathUnit") ? [SERVICE, ON_NEW_KEYS] : [SERVICE],
    files: [
      encodedFile(KEYS, 0o644, sshPublicKeys.map((key) => key.trim()).join("\n")),
      encodedFile(PATH, 0o755, SCRIPT),
    ],
  };
}
