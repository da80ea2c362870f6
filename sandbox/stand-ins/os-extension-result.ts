import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { inlineText, type OsConfig, type OsFile } from "./os-config";

/** Stands in all user data, so that a test can look for it where no user data may be. */
export const userDataMark = "stand-in-os-user-data";

const tuningScript = "/opt/bin/stand-in-os-tuning.sh";

/** What the stand-in adds to every node of the node-agent layout. */
const extensionContent = {
  extensionUnits: [
    {
      name: "stand-in-os-tuning.service",
      command: "start",
      enable: true,
      content: `[Service]\nType=oneshot\nExecStart=${tuningScript}\n\n[Install]\nWantedBy=multi-user.target\n`,
      filePaths: [tuningScript],
    },
  ],
  extensionFiles: [
    { path: tuningScript, permissions: 0o755, content: { inline: { encoding: "", data: "#!/bin/sh\ntrue\n" } } },
  ],
};

/** Why a real extension could not turn this into user data. */
export function renderingProblem({ spec }: OsConfig): string | undefined {
  const file = spec.purpose === "provision" ? spec.files?.find(({ content }) => content.imageRef) : undefined;
  return file && `user data cannot hold ${file.path}, which comes from an image`;
}

/** Writes the result secret where there is one, and returns the fields for the status. */
export async function publishResult(client: KubeClient, config: OsConfig): Promise<object> {
  const { purpose, reloadConfigFilePath, units, inPlaceUpdates } = config.spec;
  if (purpose === "provision") return { cloudConfig: await writeUserData(client, config) };
  // Only the downloader layout names a file to reload, and has its running nodes configured by a script too.
  if (reloadConfigFilePath) {
    const command = `/usr/bin/env bash ${reloadConfigFilePath}`;
    return { cloudConfig: await writeUserData(client, config), command, units: units?.map(({ name }) => name) };
  }
  const osUpdate = { command: "/opt/bin/stand-in-os-update", args: [] };
  return { ...extensionContent, inPlaceUpdates: inPlaceUpdates ? { osUpdate } : null };
}

async function writeUserData(client: KubeClient, config: OsConfig): Promise<object> {
  const { apiVersion, kind, metadata } = config;
  const secretRef = { namespace: metadata.namespace, name: `osc-result-${metadata.name}` };
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  const secret = { metadata: { ...secretRef, ownerReferences }, stringData: { cloud_config: userData(config) } };
  if (!(await client.mergePatch(kinds.secret, secretRef, secret))) await client.create(kinds.secret, secret);
  return { secretRef };
}

function userData({ spec }: OsConfig): string {
  const write = (path: string, text: string): string =>
    `base64 -d >'${path}' <<<${Buffer.from(text).toString("base64")}`;
  // machine-controller-manager fills in placeholders, so it has to see them.
  const writeFile = (file: OsFile): string =>
    file.content.transmitUnencoded
      ? `cat >'${file.path}' <<'END'\n${inlineText(file)}\nEND`
      : write(file.path, inlineText(file));
  return [
    "#!/bin/bash",
    `# ${userDataMark}`,
    ...(spec.files ?? []).map(writeFile),
    ...(spec.units ?? []).map(({ name, content }) => write(`/etc/systemd/system/${name}`, content ?? "")),
    "",
  ].join("\n");
}
