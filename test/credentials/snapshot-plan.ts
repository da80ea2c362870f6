import assert from "node:assert/strict";
import path from "node:path";
import { planCredentialsSection } from "../../features/credentials/section";
import { openLandscape } from "../../planner/open-landscape";
import { scratchFolder } from "../support/scratch";

export const noSecrets = { get: () => undefined, howToSet: (key: string) => key };

/** A landscape file whose seeds all have the given setting. */
export function landscapeText(clusters: Record<string, object>, setting: unknown = true) {
  const seeds = Object.keys(clusters).map((cluster) => ({ cluster, syncMachineClassCredentials: setting }));
  return JSON.stringify({ apiVersion: "shootwright/v1", kind: "Landscape", clusters, seeds }, undefined, 2);
}

/** A landscape with one seed, `seed`, whose snapshot holds `items`. */
export function openSnapshot(items: readonly object[], setting: unknown = true, more: Record<string, object> = {}) {
  const folder = scratchFolder({
    "landscape.yaml": landscapeText({ seed: { snapshot: "seed.json" }, ...more }, setting),
    "seed.json": JSON.stringify({ apiVersion: "v1", kind: "List", items }, undefined, 2),
  });
  return openLandscape(path.join(folder, "landscape.yaml"), noSecrets, new Date(0));
}

export function snapshotContext(...args: Parameters<typeof openSnapshot>) {
  const { value, findings } = openSnapshot(...args);
  assert.ok(value, JSON.stringify(findings));
  return value;
}

export function planSnapshot(...args: Parameters<typeof openSnapshot>) {
  return planCredentialsSection(snapshotContext(...args));
}
