import path from "node:path";
import { withDigest } from "../../features/garden/plan/drift";
import { readManifests } from "../../sandbox/cluster/crds";
import { checkout } from "../../sandbox/folders";
import { listOf, runCli } from "../cli/run-cli";

export const example = path.join(checkout, "landscapes", "operator");
export const chart = path.join(example, "chart");
export const [exampleGarden] = readManifests(path.join(example, "garden.yaml"));
export const [exampleExtension] = readManifests(path.join(example, "extensions.yaml"));
export const exampleCrds = ["gardens", "extensions"].flatMap((name) =>
  readManifests(path.join(chart, "files", `crd-${name}.yaml`)),
);

/** A copy with fields set by their dotted paths. Undefined removes one. */
export function edited(object, fields = {}) {
  const copy = structuredClone(object);
  for (const [dotted, value] of Object.entries(fields)) {
    const keys = dotted.split(".");
    const last = keys.pop();
    let parent = copy;
    for (const key of keys) parent = parent[key] ??= {};
    if (value === undefined) delete parent[last];
    else parent[last] = value;
  }
  return copy;
}

export const healthy = ["RuntimeComponentsHealthy", "VirtualComponentsHealthy", "VirtualGardenAPIServerAvailable"].map(
  (type) => ({ type, status: "True" }),
);

/** A Garden that the stack has written and the operator has made ready. */
export function readyGarden(manifest = exampleGarden, version = "v1.140.5") {
  const lastOperation = { state: "Succeeded", progress: 100 };
  const status = { observedGeneration: 4, gardener: { version }, lastOperation, conditions: healthy };
  return edited(withDigest(manifest), { "metadata.generation": 4, status });
}

export function deployment(name, image, metadata = {}) {
  const spec = { template: { spec: { containers: [{ name, image }] } } };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name, namespace: "garden", ...metadata }, spec };
}

/** Runs `shootwright plan` on a snapshot. By default the example is installed, ready and unchanged. */
export async function planGarden({
  version = "1.140.5",
  garden = exampleGarden,
  extensions = [exampleExtension],
  live = [readyGarden(), withDigest(exampleExtension)],
  section = {},
  landscape = {},
  files = {},
  env = { SHOOTWRIGHT_SECRET_backupKey: "hunter2" },
} = {}) {
  const spec = {
    apiVersion: "shootwright/v1",
    kind: "Landscape",
    gardenerVersion: version,
    ...landscape,
    clusters: { runtime: { snapshot: "live.json" }, ...landscape.clusters },
    garden: {
      cluster: "runtime",
      manifest: "garden.yaml",
      extensions: ["extensions.json"],
      secrets: { "etcd-backup": { accessKey: { secretConfig: "backupKey" } } },
      operator: { chart },
      ...section,
    },
  };
  const all = { "garden.yaml": garden, "extensions.json": listOf(extensions), "live.json": listOf(live), ...files };
  const result = await runCli(["plan", "--landscape", "l.json", "-o", "json"], { "l.json": spec, ...all }, { env });
  const { findings, garden: report } = result.json();
  const codes = (wanted) => findings.filter(({ severity }) => severity === wanted).map(({ code }) => code);
  return { ...result, findings, stage: report?.stage, errors: codes("error"), warnings: codes("warning") };
}
