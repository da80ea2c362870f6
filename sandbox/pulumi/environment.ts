import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { tetherScript } from "../processes";
import { findKubernetesProvider, kubernetesProviderVersion } from "../tools/kubernetes-provider";

/** Variables through which a user's own Pulumi login, clusters or Helm settings would reach the sandbox. */
export function isAmbient(name: string): boolean {
  return /^(PULUMI_|KUBECONFIG$|KUBERNETES_|HELM_)/.test(name);
}

export function withoutAmbient(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isAmbient(name)));
}

/** Prepares a Pulumi home and a file backend in `folder`, and returns the variables that select them. */
export function preparePulumiHome(folder: string): Record<string, string> {
  const home = path.join(folder, "home");
  const backend = path.join(folder, "backend");
  mkdirSync(backend, { recursive: true });
  // The engine looks here last, so an official language host beside the CLI or on PATH wins.
  installPlugin(home, "language", "nodejs", "0.0.1", [process.execPath, path.join(__dirname, "language-host.js")]);
  // Unset, the variable would mean ~/.kube/config.
  const kubeconfig = path.join(folder, "empty.kubeconfig");
  writeFileSync(kubeconfig, "apiVersion: v1\nkind: Config\n");
  return {
    PULUMI_HOME: home,
    PULUMI_BACKEND_URL: `file://${backend}`,
    PULUMI_CONFIG_PASSPHRASE: "sandbox",
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    KUBECONFIG: kubeconfig,
    // Node's gRPC client would send even loopback connections through a configured proxy.
    no_proxy: ["127.0.0.1", "localhost", process.env.no_proxy ?? process.env.NO_PROXY].filter(Boolean).join(","),
  };
}

export async function installKubernetesProvider(folder: string): Promise<void> {
  // It leaves a copy of its kubeconfig in the temporary folder at each start.
  const command = ["env", `TMPDIR=${folder}`, await findKubernetesProvider()];
  installPlugin(path.join(folder, "home"), "resource", "kubernetes", kubernetesProviderVersion, command);
}

/** The engine gives each plugin its own process group and a pipe as standard input, which is what the tether needs. */
function installPlugin(home: string, kind: string, name: string, version: string, command: readonly string[]): void {
  const folder = path.join(home, "plugins", `${kind}-${name}-v${version}`);
  mkdirSync(folder, { recursive: true });
  const script = `#!/bin/sh\nexec /bin/sh ${[tetherScript, ...command].map(shellWord).join(" ")} "$@"\n`;
  writeFileSync(path.join(folder, `pulumi-${kind}-${name}`), script, { mode: 0o755 });
}

export function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
