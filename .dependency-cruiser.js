/** Top to bottom. A folder may import only from those after it. */
const layers = [
  "exports",
  "stacks",
  "components",
  "provider",
  "cli",
  "planner",
  "features",
  "cluster",
  "config",
  "objects",
  "input",
  "findings",
  "gardener",
];

/** Every feature may import `shared`. These are the other features that it may import. */
const features = {
  shared: [],
  forecast: [],
  nodes: ["forecast"],
  networks: [],
  credentials: [],
  garden: [],
  migration: ["garden"],
  maintenance: ["forecast"],
  fleet: ["forecast", "maintenance"],
};

const anyOf = (folders) => `^(${folders.join("|")})/`;
const inFeatures = (...parts) => `^features/[^/]+/(${parts.join("|")})`;
const forbid = (name, from, to) => ({ name, severity: "error", from: { path: from }, to });
const inputOutput = "^(node:)?(fs|net|https?|child_process|os|timers)(/|$)|@kubernetes/|^(config|objects|input)/read-";

module.exports = {
  forbidden: [
    ...layers.map((layer, index) =>
      forbid(`${layer}-imports-downwards`, `^${layer}/`, {
        path: anyOf([...layers.slice(0, index), "sandbox", "scripts", "bench", "test"]),
      }),
    ),
    forbid("nothing-imports-the-cli", anyOf(layers.slice(0, layers.indexOf("cli"))), { path: "^cli/" }),
    forbid("cli-runs-without-pulumi", anyOf(layers.slice(layers.indexOf("cli"))), { path: "@pulumi/" }),
    ...Object.entries(features).map(([feature, others]) =>
      forbid(`${feature}-keeps-to-itself`, `^features/${feature}/`, {
        path: "^features/",
        pathNot: `^features/(${[feature, "shared", ...others].join("|")})/`,
      }),
    ),
    forbid("a-section-does-not-write", inFeatures("section"), { path: inFeatures("write/") }),
    forbid("a-step-needs-no-section", inFeatures("write/"), { path: inFeatures("section") }),
    forbid("reads-import-only-plans", inFeatures("read/"), { path: inFeatures("write/", "section") }),
    forbid("decisions-have-no-io", [inFeatures("plan/"), "^gardener/"], {
      path: [inputOutput, "^cluster/", inFeatures("read/", "write/", "section")],
    }),
    forbid("product-needs-no-dev-dependency", anyOf(layers), {
      dependencyTypes: ["npm-dev"],
      dependencyTypesNot: ["type-only", "type-import"],
    }),
    // A stand-in that shares the product's constant or decision would agree with it where it is wrong.
    {
      name: "stand-ins-follow-upstream",
      severity: "error",
      // These drive the product's steps and judge its forecast, and stand in for nothing.
      from: { path: "^sandbox/", pathNot: "^sandbox/(migration/without-engine|oracle/)" },
      to: { path: anyOf(["planner", "features", "gardener"]) },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true, preserveSymlinks: true },
};
