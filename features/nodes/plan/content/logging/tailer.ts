import { AT_BOOT, lines, script, unitText, yamlText } from "../formats";
import type { Node } from "../node";
import type { OscFile, OscUnit } from "../osc-spec";
import { encodedFile, imageFile, NOTHING, type Piece, pathsOf } from "../piece";
import { DOWNLOADER_SHELL, DOWNLOADER_TOKEN, DOWNLOADER_UNIT } from "../pieces/downloader";
import { shipperUnitText } from "./shipper-unit";
import { type TailerTarget, tailerConfig } from "./tailer-config";

type Name = TailerTarget["name"];

/** promtail, or its successor valitail. */
export function tailer(node: Node): Piece {
  const { layout, logHost, apiServerUrl, runtime } = node;
  const name = layout.has("valitail") ? "valitail" : "promtail";
  if (!logHost) return layout.nodeAgent ? NOTHING : switchedOff(name);
  const configPath = `/var/lib/${name}/config/config`;
  const config = encodedFile(configPath, 0o644, yamlText(tailerConfig({ name, logHost, apiServerUrl, runtime })));
  const ca = encodedFile(`/var/lib/${name}/ca.crt`, 0o644, node.caBundle);
  // The tailer keeps the pods whose node name equals HOSTNAME, and node names are in lower case.
  const start = `ExecStart=/bin/sh -c 'HOSTNAME=$$(hostname | tr A-Z a-z) exec /opt/bin/${name} -config.file=${configPath}'`;
  if (layout.nodeAgent) {
    const files = [config, ca, imageFile(`/opt/bin/${name}`, 0o755, node.image(name), `/usr/bin/${name}`)];
    return { units: [{ ...started(name, shipperUnitText(name, [start])), filePaths: pathsOf(files) }], files };
  }
  const journalLink = layout.has("journalLinkScript") ? [journalLinkScript(name)] : [];
  const content = shipperUnitText(name, [
    `ExecStartPre=/usr/bin/docker run --rm --volume /opt/bin:/host --entrypoint cp ${node.image(name)} /usr/bin/${name} /host/`,
    ...journalLink.map(({ path }) => `ExecStartPre=/bin/sh ${path}`),
    start,
  ]);
  const token = tokenFetcher(name);
  return { units: [started(name, content), ...token.units], files: [config, ...token.files, ca, ...journalLink] };
}

function started(name: string, content: string): OscUnit {
  return { name: `${name}.service`, command: "start", enable: true, content };
}

/** Without an agent to keep the tailer's token fresh, the downloader's credentials fetch it. */
function tokenFetcher(name: Name): Piece {
  const path = `/var/lib/${name}/scripts/fetch-token.sh`;
  const text = script(
    DOWNLOADER_SHELL,
    `token=$(api ${DOWNLOADER_TOKEN} secrets/gardener-${name} | field token | base64 -d)`,
    `save /var/lib/${name}/auth-token "$token"`,
  );
  const content = unitText({
    Unit: [`Description=Fetch the token of ${name}`, `After=${DOWNLOADER_UNIT}`],
    Service: [
      "EnvironmentFile=/etc/environment",
      `ExecStart=${path}`,
      "RuntimeMaxSec=120",
      "Restart=always",
      "RestartSec=300",
    ],
    Install: AT_BOOT,
  });
  return { units: [started(`${name}-fetch-token`, content)], files: [encodedFile(path, 0o744, text)] };
}

/** promtail reads the journal from /var/log/journal, which a node with a volatile journal lacks. */
function journalLinkScript(name: Name): OscFile {
  const text = lines("#!/bin/sh", "[ -e /var/log/journal ] || ln -sfn /run/log/journal /var/log/journal");
  return encodedFile(`/var/lib/${name}/scripts/set_active_journal_file.sh`, 0o644, text);
}

/** The downloader removes no unit from a node, so logging is switched off by units of the same names that do nothing. */
function switchedOff(name: Name): Piece {
  const content = unitText({
    Unit: ["Description=Node logging is off"],
    Service: ["Type=oneshot", "RemainAfterExit=yes", `ExecStart=/bin/rm -f /var/lib/${name}/auth-token`],
    Install: AT_BOOT,
  });
  return { units: [started(name, content), started(`${name}-fetch-token`, content)], files: [] };
}
