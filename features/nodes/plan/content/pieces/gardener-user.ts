import { AT_BOOT, script, unitText } from "../formats";
import type { Node } from "../node";
import type { OscUnit } from "../osc-spec";
import { encodedFile, NOTHING, type Piece } from "../piece";

const KEYS = "/var/lib/gardener-user-authorized-keys";
const PATH = "/var/lib/gardener-user/run.sh";

const ADD_USER = "id gardener >/dev/null 2>&1 || useradd --create-home --user-group gardener";

/** An update that wipes /etc leaves the home behind, and new ids would not own it. */
const ADOPT_HOME = `if ! id gardener >/dev/null 2>&1 && [ -d /home/gardener ]; then
  read -r uid gid <<<"$(stat --format '%u %g' /home/gardener)"
  getent group "$gid" >/dev/null || groupadd --gid "$gid" gardener
  useradd --uid "$uid" --gid "$gid" gardener
fi`;

const GRANT_ACCESS = `install -d -m 700 -o gardener -g gardener /home/gardener/.ssh
install -m 600 -o gardener -g gardener ${KEYS} /home/gardener/.ssh/authorized_keys
rule=/etc/sudoers.d/99-gardener-user
[ -e $rule ] || (umask 227 && echo 'gardener ALL=(ALL) NOPASSWD:ALL' >$rule)`;

const SERVICE = {
  Unit: ["Description=Let the user gardener log in", "After=sshd.service"],
  Service: ["EnvironmentFile=/etc/environment", `ExecStart=${PATH}`, "Restart=on-failure"],
};

const ON_NEW_KEYS: OscUnit = {
  name: "gardener-user.path",
  enable: true,
  content: unitText({ Path: [`PathChanged=${KEYS}`], Install: AT_BOOT }),
};

export function gardenerUser({ layout, sshAccess, facts: { sshPublicKeys } }: Node): Piece {
  if (!sshAccess || sshPublicKeys.length === 0) return NOTHING;
  const outlivesWipe = layout.has("sshUserOutlivesWipe");
  const content = unitText({ ...SERVICE, ...(outlivesWipe && { Install: AT_BOOT }) });
  const service: OscUnit = { name: "gardener-user.service", enable: true, content };
  const steps = [...(outlivesWipe ? [ADOPT_HOME] : []), ADD_USER, GRANT_ACCESS];
  return {
    units: layout.has("sshKeysPathUnit") ? [service, ON_NEW_KEYS] : [service],
    files: [
      encodedFile(KEYS, 0o644, sshPublicKeys.map((key) => key.trim()).join("\n")),
      encodedFile(PATH, 0o755, script(steps.join("\n"))),
    ],
  };
}
