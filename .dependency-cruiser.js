/** Top to bottom. A folder may import only from those after it. */
const layers = ["exports", "stacks", "components", "provider", "cli", "cluster", "plan", "config", "gardener"];
const anyOf = (folders) => `^(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    ...layers.map((layer, index) => ({
      name: `${layer}-imports-downwards`,
      severity: "error",
      from: { path: `^${layer}/` },
      to: { path: anyOf([...layers.slice(0, index), "sandbox", "scripts", "bench", "test"]) },
    })),
    {
      name: "decisions-have-no-io",
      severity: "error",
      from: { path: anyOf(["plan", "gardener"]) },
      to: { path: "^(node:)?(fs|net|https?|child_process|os|timers)(/|$)|@kubernetes/|^config/read-" },
    },
    {
      name: "cli-runs-without-pulumi",
      severity: "error",
      from: { path: anyOf(layers.slice(layers.indexOf("cli"))) },
      to: { path: "@pulumi/" },
    },
    {
      name: "product-needs-no-dev-dependency",
      severity: "error",
      from: { path: anyOf(layers) },
      to: { dependencyTypes: ["npm-dev"], dependencyTypesNot: ["type-only"] },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true, preserveSymlinks: true },
};
