import { dependencies } from "../../package.json";

export interface ProjectOptions {
  readonly project: string;
  readonly stack: string;
  /** The seed to forecast. Without one, the landscape file shows how to add it. */
  readonly seed?: { readonly kubeconfig: string; readonly gardenerVersion: string } | undefined;
}

export const pluginPath = "plugin/pulumi-resource-shootwright";

/** The files of a new project by path, but for package.json. */
export function projectFiles(options: ProjectOptions): Record<string, string> {
  const { project, stack } = options;
  const landscape = landscapePath(stack);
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
    [`Pulumi.${stack}.yaml`]: `config:\n  shootwright:landscape: ${landscape}\n`,
    "index.js": `module.exports = require("shootwright").runLandscapeStack;\n`,
    [pluginPath]: `#!/usr/bin/env node
// Commit this file. Pulumi looks for it before \`pulumi install\` has made node_modules.
require("shootwright/plugin").servePlugin(process.argv.slice(2));
`,
    [landscape]: landscapeText(options),
  };
}

export function landscapePath(stack: string): string {
  return `landscapes/${stack}/landscape.yaml`;
}

/** Pulumi looks for its SDK, and for the providers to download, among the project's own dependencies. */
export function projectDependencies(shootwright: string): Record<string, string> {
  const { "@pulumi/kubernetes": kubernetes, "@pulumi/pulumi": pulumi } = dependencies;
  return { "@pulumi/kubernetes": kubernetes, "@pulumi/pulumi": pulumi, shootwright };
}

function landscapeText({ seed }: ProjectOptions): string {
  const lines = `gardenerVersion: ${seed?.gardenerVersion ?? "1.140.5"}
clusters:
  seed: {kubeconfig: ${JSON.stringify(seed?.kubeconfig ?? "seed.kubeconfig")}}
seeds:
  - cluster: seed`;
  return `# yaml-language-server: $schema=../../node_modules/shootwright/landscape.schema.json
# Paths are relative to this file. Every section is optional: see node_modules/shootwright/docs/landscape.md.
apiVersion: shootwright/v1
kind: Landscape
${seed ? lines : lines.replace(/^/gm, "# ")}
#     shoots:
#       - manifests: [shoots/]
rolls:
  approved:
`;
}
