import path from "node:path";
import { Clusters } from "../../cluster/clusters";
import { checkLandscape } from "../../config/check-landscape";
import { planMigrationSection } from "../../features/migration/section";
import { documentOf } from "../../input/document";
import { readManifests } from "../../sandbox/cluster/crds";
import { checkout } from "../../sandbox/folders";
import { createLegacyKeys, legacyObjects } from "../../sandbox/migration/legacy-objects";
import { listOf } from "../cli/run-cli";
import { edited } from "../garden/garden-case";
import { scratchFolder } from "../support/scratch";

export const [exampleGarden, ...companions] = readManifests(path.join(checkout, "landscapes/migration/garden.yaml"));

let cached;

/** Keys take a while to make, so all tests share one set. */
export function legacy() {
  if (!cached) {
    const keys = createLegacyKeys();
    cached = { keys, objects: legacyObjects({ keys, port: 1, buckets: "/buckets" }) };
  }
  return cached;
}

/** The legacy objects with some changed, by `Kind/name`: fields by their dotted paths, a whole object, or null for none. */
export function legacyWith(changes = {}) {
  const byName = new Map(legacy().objects.map((object) => [`${object.kind}/${object.metadata.name}`, object]));
  for (const [name, change] of Object.entries(changes)) {
    if (change === null) byName.delete(name);
    else byName.set(name, change.kind ? change : edited(byName.get(name), change));
  }
  return [...byName.values()];
}

export function recordMap(record) {
  const metadata = { name: "shootwright-migration", namespace: "garden" };
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata,
    data: { record: JSON.stringify({ version: 1, id: "abc", round: 1, ...record }) },
  };
}

/** The migration's part of the plan, from two snapshots. */
export async function planMigration({
  changes = {},
  runtime = [],
  garden = {},
  from = {},
  version = "1.140.5",
  secrets = {},
  declared = {},
  now = new Date(),
} = {}) {
  const folder = scratchFolder({
    "legacy.json": JSON.stringify(listOf(legacyWith(changes))),
    "runtime.json": JSON.stringify(listOf(runtime)),
  });
  const spec = {
    apiVersion: "shootwright/v1",
    kind: "Landscape",
    gardenerVersion: version,
    clusters: { legacy: { snapshot: "legacy.json" }, runtime: { snapshot: "runtime.json" } },
    garden: { cluster: "runtime", manifest: "garden.yaml", migrateFrom: { cluster: "legacy", ...from } },
  };
  const { value: landscape, findings: faults } = checkLandscape(documentOf(path.join(folder, "landscape.yaml"), spec));
  if (!landscape) throw new Error(JSON.stringify(faults));
  const config = { get: (key) => secrets[key], howToSet: (key) => `set ${key}` };
  const manifest = edited(exampleGarden, garden);
  const plan = {
    cluster: "runtime",
    version,
    garden: manifest,
    gardenDocument: documentOf("garden.yaml", manifest),
    secrets: {},
    companions: [],
    ...declared,
  };
  const context = { landscape, clusters: new Clusters(landscape, config), secrets: config, now };
  const section = await planMigrationSection(context, { plan, findings: [], lines: [] });
  const codes = (wanted) => section.findings.filter(({ severity }) => severity === wanted).map(({ code }) => code);
  return { ...section, stage: section.json.garden.stage, errors: codes("error"), warnings: codes("warning") };
}
