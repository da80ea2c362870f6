import { AT_BOOT, type Lines, script, shellWord, unitText } from "../formats";
import type { Node } from "../node";
import type { OscFile, OscUnit } from "../osc-spec";
import { AGENT_BINARY, AGENT_CA, AGENT_DIR } from "../paths";
import { encodedFile, type Piece, placeholderFile } from "../piece";
import { REGISTRY_CA_CONFIG_MAP } from "../registry-ca-objects";
import { agentConfigFiles, agentConfigFlag } from "./agent-config";
import { API_READER } from "./api-reader";
import { anchorPaths, trustScript } from "./root-certificates";

const PATH = `${AGENT_DIR}/init.sh`;
const BOOTSTRAP_TOKEN = `${AGENT_DIR}/credentials/bootstrap-token`;

/** All that a new machine needs to start the agent. It travels in user data, so the script has no comments. */
export function nodeInit(node: Node): Piece {
  const files = [
    placeholderFile(BOOTSTRAP_TOKEN, 0o640, "BOOTSTRAP_TOKEN"),
    initScript(node),
    ...(node.layout.agentAuthorizer ? [placeholderFile(`${AGENT_DIR}/machine-name`, 0o640, "MACHINE_NAME")] : []),
    ...registryCaFiles(node),
    ...agentConfigFiles(node, "provision"),
  ];
  return { units: [initUnit(node)], files };
}

/** For a node that still runs the downloader. It has a token already, and gets the rest from the other pieces. */
export function nodeInitForMigration(node: Node): Piece {
  return { units: [initUnit(node)], files: [initScript(node)] };
}

function initUnit({ settings }: Node): OscUnit {
  const content = unitText({
    Unit: [
      "Description=Install and bootstrap gardener-node-agent",
      // A script that restarts containerd would be stopped with it, if its unit required it.
      `${settings?.registryCABundle ? "Wants" : "Requires"}=containerd.service`,
      "Wants=network-online.target",
      "After=containerd.service network-online.target",
      "StartLimitIntervalSec=0",
    ],
    Service: [
      "Type=oneshot",
      "EnvironmentFile=/etc/environment",
      `ExecStart=${PATH}`,
      "Restart=on-failure",
      "RestartSec=5",
      "StandardOutput=journal+console",
    ],
    Install: AT_BOOT,
  });
  return { name: "gardener-node-init.service", command: "start", enable: true, content, filePaths: [PATH] };
}

// From containerd 2 a pull also wants the manifests of other platforms, which mirrors often lack, unless it is given
// a flag that older versions refuse. Images built with ko keep their binary under /ko-app.
function initScript(node: Node): OscFile {
  const text = script(
    ...trustRegistry(node),
    `image=${shellWord(node.image("nodeAgent"))}
pull=(images pull --hosts-dir /etc/containerd/certs.d)
[[ $(ctr --version) =~ \\ v?1\\.[0-9]+\\. ]] || pull+=(--skip-metadata)
ctr "\${pull[@]}" "$image"
root=$(mktemp -d)
release() { ctr images unmount "$root" && rm -df "$root"; }
trap release EXIT
ctr images mount "$image" "$root"
binary=$root/gardener-node-agent
[ -e "$binary" ] || binary=$root/ko-app/gardener-node-agent
install -D -m 755 "$binary" ${AGENT_BINARY}
trap - EXIT
release || true
exec ${AGENT_BINARY} bootstrap ${agentConfigFlag(node)}`,
  );
  return encodedFile(PATH, 0o755, text);
}

/** Before Gardener had a ConfigMap for the registry's CA, the only way to a new machine is the user data. */
function registryCaFiles(node: Node): OscFile[] {
  const bundle = node.settings?.registryCABundle;
  if (!bundle) return [];
  if (node.layout.has("registryCaConfigMap")) return [trustScript(node)];
  return [trustScript(node), encodedFile(anchorPaths(node, "registry-ca")[0], 0o644, bundle)];
}

function trustRegistry(node: Node): Lines {
  if (!node.settings?.registryCABundle) return [];
  const [local, suse] = anchorPaths(node, "registry-ca");
  const download = [
    `server=${shellWord(node.apiServerUrl)}`,
    `ca=${AGENT_CA}`,
    API_READER,
    `bundle=$(api ${BOOTSTRAP_TOKEN} configmaps/${REGISTRY_CA_CONFIG_MAP} | field bundle.crt | base64 -d)`,
    `mkdir -p ${local.slice(0, local.lastIndexOf("/"))}`,
    `echo "$bundle" >${local}`,
  ];
  return [
    ...(node.layout.has("registryCaConfigMap") ? download : []),
    `install -D -m 644 ${local} ${suse}`,
    trustScript(node).path,
    "systemctl restart containerd",
  ];
}
