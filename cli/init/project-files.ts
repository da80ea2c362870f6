import { dependencies } from "../../package.json";

/** The seed and the garden to forecast from. Without them, the landscape file shows how to add a seed. */
export interface SeedOptions {
  readonly kubeconfig?: string | undefined;
  readonly gardenKubeconfig?: string | undefined;
  readonly gardenerVersion?: string | undefined;
}

export const pluginPath = "plugin/pulumi-resource-shootwright";

/** With `import()`, it runs whether the project is CommonJS or an ES module. */
export const pluginText = `#!/usr/bin/env node
// Commit this file. Pulumi looks for it before \`pulumi install\` has made node_modules.
import("shootwright/plugin").then(({ servePlugin }) => servePlugin(process.argv.slice(2)));
`;

/** The files that only a new project needs. */
export function programFiles(project: string): Record<string, string> {
  return {
    "Pulumi.yaml": `name: ${JSON.stringify(project)}
description: Gardener landscapes, one stack each
runtime:
  name: nodejs
  options:
    typescript: false
main: index.js
plugins:
  providers:
    - name: shootwright
      path: plugin
`,
    "index.js": `module.exports = require("shootwright").runLandscapeStack;\n`,
  };
}

/** Pulumi looks for its SDK, and for the providers to download, among the project's own dependencies. */
export function projectDependencies(shootwright: string): Record<string, string> {
  const { "@pulumi/kubernetes": kubernetes, "@pulumi/pulumi": pulumi } = dependencies;
  return { "@pulumi/kubernetes": kubernetes, "@pulumi/pulumi": pulumi, shootwright };
}

function fleetText({ kubeconfig, gardenKubeconfig, gardenerVersion }: SeedOptions): string {
  return [
    gardenerVersion && `gardenerVersion: ${gardenerVersion}`,
    `clusters:\n  garden: {kubeconfig: ${JSON.stringify(gardenKubeconfig)}}`,
    kubeconfig && `  seed: {kubeconfig: ${JSON.stringify(kubeconfig)}}\nseeds:\n  - cluster: seed`,
    `fleet:
  cluster: garden
  # Your Shoots and CloudProfiles, such as [profiles/, {kustomize: shoots/}]
  manifests: []
  # The stack forecasts and gates them. With true, it also applies them.
  apply: false`,
  ]
    .filter(Boolean)
    .join("\n");
}

function seedText({ kubeconfig, gardenerVersion }: SeedOptions): string {
  const lines = `gardenerVersion: ${gardenerVersion ?? "1.140.5"}
clusters:
  seed: {kubeconfig: ${JSON.stringify(kubeconfig ?? "seed.kubeconfig")}}
seeds:
  - cluster: seed`;
  return `${kubeconfig ? lines : lines.replace(/^/gm, "# ")}
#     shoots:
#       - manifests: [shoots/]`;
}

export function landscapeText(options: SeedOptions): string {
  return `# yaml-language-server: $schema=../../node_modules/shootwright/landscape.schema.json
# Paths are relative to this file. Every section is optional: see node_modules/shootwright/docs/landscape.md.
apiVersion: shootwright/v1
kind: Landscape
${options.gardenKubeconfig ? fleetText(options) : seedText(options)}
rolls:
  approved:
`;
}
