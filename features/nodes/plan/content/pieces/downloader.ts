import { AT_BOOT, script, shellWord, unitText } from "../formats";
import type { Node } from "../node";
import type { OscFile } from "../osc-spec";
import { DOWNLOADER_DIR, DOWNLOADER_SERVER } from "../paths";
import { encodedFile, type Piece, placeholderFile } from "../piece";
import { API_READER } from "./api-reader";

const CREDENTIALS = `${DOWNLOADER_DIR}/credentials`;
const PATH = `${DOWNLOADER_DIR}/download-cloud-config.sh`;
export const DOWNLOADER_UNIT = "cloud-config-downloader.service";
export const DOWNLOADER_TOKEN = `${CREDENTIALS}/token`;

/** The API reader with the downloader's address and CA, and `save FILE TEXT`, which never leaves half a file. */
export const DOWNLOADER_SHELL = `umask 077
server=$(<${DOWNLOADER_SERVER})
ca=${CREDENTIALS}/ca.crt
${API_READER}
save() {
  printf '%s\\n' "$2" >"$1.new"
  mv "$1.new" "$1"
}`;

const UNIT_TEXT = unitText({
  Unit: [
    "Description=Fetch and apply this node's configuration",
    "Wants=docker.socket",
    "After=docker.service docker.socket",
  ],
  Service: [
    "EnvironmentFile=/etc/environment",
    `ExecStart=${PATH}`,
    "RuntimeMaxSec=1200",
    "Restart=always",
    "RestartSec=30",
  ],
  Install: AT_BOOT,
});

/** Every node runs this twice a minute, so it reads the large secret only when its checksum has changed. */
function downloadScript(key: string): string {
  return script(
    DOWNLOADER_SHELL,
    `token=${DOWNLOADER_TOKEN}
known=$token
[ -s $known ] || known=${CREDENTIALS}/bootstrap-token
fresh=$(api $known secrets/cloud-config-downloader | field token | base64 -d)
save $token "$fresh"

secret=${shellWord(`secrets/${key}`)}
downloads=${DOWNLOADER_DIR}/downloads
executor=$downloads/execute-cloud-config.sh
applied=$downloads/execute-cloud-config-checksum
metadata='Accept: application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1'
wanted=$(api $token "$secret" -H "$metadata" | field checksum/data-script)
if [ ! -x $executor ] || [ "$wanted" != "$(cat $applied 2>/dev/null)" ]; then
  object=$(api $token "$secret")
  text=$(field script <<<"$object" | base64 -d)
  mkdir -p $downloads
  save $executor "$text"
  chmod +x $executor
  save $applied "$(field checksum/data-script <<<"$object")"
fi
umask 022
exec $executor`,
  );
}

function lastingFiles({ apiServerUrl, facts, key }: Node): OscFile[] {
  const secretRef = { name: facts.clusterCa.secretName, dataKey: "bundle.crt" };
  return [
    encodedFile(DOWNLOADER_SERVER, 0o644, apiServerUrl),
    { path: `${CREDENTIALS}/ca.crt`, permissions: 0o644, content: { secretRef } },
    encodedFile(PATH, 0o744, downloadScript(key)),
  ];
}

/** All that a new machine needs to fetch the rest. */
export function downloader(node: Node): Piece {
  return {
    units: [{ name: DOWNLOADER_UNIT, command: "start", enable: true, content: UNIT_TEXT }],
    files: [...lastingFiles(node), placeholderFile(`${CREDENTIALS}/bootstrap-token`, 0o644, "BOOTSTRAP_TOKEN")],
  };
}

/**
 * Keeps the downloader of a running node up to date. The token's placeholder would overwrite a real token, and as a
 * unit the downloader would be restarted by the script that it is running, so its unit is a plain file.
 */
export function downloaderUpdate(node: Node): Piece {
  const unitFile = encodedFile(`/etc/systemd/system/${DOWNLOADER_UNIT}`, 0o644, UNIT_TEXT);
  return { units: [], files: [...lastingFiles(node), unitFile] };
}
