import { cpSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { KubeObject } from "../../objects/kube-object";
import { checkout, temporaryFolder } from "../folders";
import { findTool } from "../tools/find-tool";

/** The example's migration, with these objects as a snapshot of its legacy cluster. Gives the landscape file. */
export function offlineLandscape(legacy: readonly KubeObject[], migrateFrom: object = {}): string {
  const folder = temporaryFolder("landscape");
  cpSync(path.join(checkout, "landscapes/migration/garden.yaml"), path.join(folder, "garden.yaml"));
  writeFileSync(path.join(folder, "legacy.json"), JSON.stringify({ apiVersion: "v1", kind: "List", items: legacy }));
  const landscape = {
    apiVersion: "shootwright/v1",
    kind: "Landscape",
    gardenerVersion: "1.140.5",
    clusters: { legacy: { snapshot: "legacy.json" }, runtime: { kubeconfig: "not-made-yet.kubeconfig" } },
    garden: { cluster: "runtime", manifest: "garden.yaml", migrateFrom: { cluster: "legacy", ...migrateFrom } },
  };
  const file = path.join(folder, "landscape.yaml");
  writeFileSync(file, JSON.stringify(landscape));
  return file;
}

/** The flags that give `shootwright rehearse` the sandbox's programs. */
export async function toolFlags(): Promise<string[]> {
  return ["--etcd", await findTool("etcd"), "--kube-apiserver", await findTool("kube-apiserver")];
}
