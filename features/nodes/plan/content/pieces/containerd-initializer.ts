import { AT_BOOT, script, shellWord, unitText } from "../formats";
import type { Node } from "../node";
import { encodedFile, NOTHING, type Piece, plainFile } from "../piece";
import { tendedRuntime } from "./runtime-monitor";

const NAME = "containerd-initializer.service";
const PATH = "/opt/bin/init-containerd";
const DROP_INS = "/etc/systemd/system/containerd.service.d";
/** Decimal, as in Gardener. That is 01350, which root can read and run. */
const MODE = 744;

const IMPORTS = String.raw`mkdir -p /etc/containerd/conf.d
extra='"/etc/containerd/conf.d/*.toml"'
grep -q '^imports *=' $config || sed -i '1i imports = []' $config
grep -qF "$extra" $config || sed -i -E "/^imports *=/{s|\[ *|[$extra, |;s|, \]|]|}" $config`;

const HOSTS_DIR = String.raw`mkdir -p /etc/containerd/certs.d
registry='[plugins."io.containerd.grpc.v1.cri".registry]'
grep -qF "$registry" $config || printf '%s\n  config_path = ""\n' "$registry" >>$config
sed -i -E '/cri"\.registry\]/{n;s|(config_path *= *)""|\1"/etc/containerd/certs.d"|}' $config`;

// Container runtime extensions put their binaries into that folder.
const RUNTIME_PATH = String.raw`runtimes=/var/bin/containerruntimes
environment=${DROP_INS}/30-env_config.conf
mkdir -p $runtimes
if [ ! -e $environment ]; then
  printf '[Service]\nEnvironment="PATH=%s"\n' "$runtimes:$PATH" >$environment
  systemctl daemon-reload
fi`;

function initScript({ layout, image }: Node): string {
  return script(
    `pause=${shellWord(image("pause"))}`,
    String.raw`config=/etc/containerd/config.toml
mkdir -p /etc/containerd
[ -s $config ] || containerd config default >$config
sed -i -E "s|^(\s*sandbox_image *= *).*|\1\"$pause\"|" $config`,
    layout.has("containerdImports") && IMPORTS,
    layout.containerdHostsDir && HOSTS_DIR,
    RUNTIME_PATH,
  );
}

export function containerdInitializer(node: Node): Piece {
  const { layout } = node;
  if (!layout.has("containerdInitializer") || tendedRuntime(node) !== "containerd") return NOTHING;
  const content = unitText({
    Unit: ["Description=Prepare containerd's configuration"],
    Service: ["Type=oneshot", "RemainAfterExit=yes", `ExecStart=${PATH}`],
    Install: AT_BOOT,
  });
  const units = [{ name: NAME, command: "start" as const, enable: true, content }];
  if (layout.has("containerdInCriConfig")) {
    const idle = script("# The agent configures containerd. On older nodes containerd still requires this unit.");
    return { units, files: [encodedFile(PATH, MODE, idle)] };
  }
  const dropIn = unitText({ Unit: [`Requires=${NAME}`, `After=${NAME}`] });
  return {
    units,
    files: [
      encodedFile(PATH, MODE, initScript(node)),
      plainFile(`${DROP_INS}/10-require-containerd-initializer.conf`, 0o644, dropIn),
    ],
  };
}
