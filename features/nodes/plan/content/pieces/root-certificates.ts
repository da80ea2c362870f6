import { AT_BOOT, script, unitText } from "../formats";
import type { Node } from "../node";
import type { OscFile } from "../osc-spec";
import { KUBELET_KUBECONFIG, LOCAL_CA_DIR, ROOT_CERTIFICATES, SUSE_CA_DIR } from "../paths";
import { encodedFile, NOTHING, type Piece, pathsOf } from "../piece";

const UPDATE = "/usr/sbin/update-ca-certificates";

// Each family of distributions wants its own: Flatcar reads *.pem beside the store, Debian one folder of our choice
// (Garden Linux has /usr read-only, so the image's certificates join ours), and SUSE its trust anchors.
const SCRIPT = script(`shopt -s nullglob
ours=${LOCAL_CA_DIR}
options=(--fresh)
if [ -e /etc/debian_version ]; then
  mkdir -p $ours
  for entry in /usr/local/share/ca-certificates/*; do cp -af "$entry" $ours; done
  options+=(--localcertsdir "$ours")
elif grep -qs flatcar /etc/os-release; then
  for file in "$ours"/*.crt; do cp "$file" "/etc/ssl/certs/$(basename "$file" .crt).pem"; done
  exec ${UPDATE}
fi
exec ${UPDATE} "\${options[@]}"`);

/** Rebuilds the system's trust store from the files at `anchorPaths`. */
export function trustScript({ layout }: Node): OscFile {
  const folder = layout.has("caScriptUnderVarLib") ? "/var/lib/ssl" : "/etc/ssl";
  return encodedFile(`${folder}/update-local-ca-certificates.sh`, 0o744, SCRIPT);
}

export function anchorPaths({ layout }: Node, name: string): [local: string, suse: string] {
  const local = layout.has("localCaDirectory") ? `${LOCAL_CA_DIR}/${name}.crt` : `/etc/ssl/certs/${name}.pem`;
  return [local, `${SUSE_CA_DIR}/${name}.pem`];
}

export function rootCertificates(node: Node): Piece {
  const { layout, caBundle, settings } = node;
  const anchors = (name: string, bundle: string | undefined): OscFile[] =>
    bundle ? anchorPaths(node, name).map((path) => encodedFile(path, 0o644, bundle)) : [];
  const updater = layout.has("localCaDirectory") ? [trustScript(node)] : [];
  const files = [...updater, ...anchors("ROOTcerts", caBundle), ...anchors("registry-ca", settings?.registryCABundle)];
  const prerequisites = "systemd-tmpfiles-setup.service clean-ca-certificates.service";
  const content = unitText({
    Unit: [
      "Description=Add the cluster's certificate authorities to the trust store",
      "DefaultDependencies=no",
      `Wants=${prerequisites}`,
      `After=${prerequisites}`,
      "Before=sysinit.target kubelet.service",
      "ConditionPathIsReadWrite=/etc/ssl/certs",
      layout.has("localCaDirectory") && `ConditionPathIsReadWrite=${LOCAL_CA_DIR}`,
      !layout.has("caUpdateOnRunningNodes") && `ConditionPathExists=!${KUBELET_KUBECONFIG}`,
    ],
    Service: [
      "Type=oneshot",
      `ExecStart=${updater[0]?.path ?? `${UPDATE} --fresh`}`,
      layout.has("caUpdateRestartsDocker") && "ExecStartPost=-/bin/systemctl try-restart docker.service",
    ],
    Install: AT_BOOT,
  });
  return { units: [{ name: "updatecacerts.service", command: "start", content, filePaths: pathsOf(files) }], files };
}

/** containerd reads the trust store once. Without content, the unit stays the image's own. */
export function containerdRestart({ layout }: Node): Piece {
  if (!layout.has("caUpdateOnRunningNodes")) return NOTHING;
  return { units: [{ name: "containerd.service", filePaths: [ROOT_CERTIFICATES] }], files: [] };
}
