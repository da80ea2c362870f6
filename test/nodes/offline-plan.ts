import { secretsFromEnvironment } from "../../config/secret-ref";
import { wantedObjects } from "../../features/nodes/plan/wanted-objects";
import { openLandscape } from "../../planner/open-landscape";
import { planLandscape } from "../../planner/plan-landscape";
import { liveShoot } from "../../sandbox/seed/live-shoot";
import { writeFiles } from "../support/scratch";
import { cloudProfile, owned, shoot, TestLandscape } from "./fixtures";
import { hashesName } from "./seed-view";

export const namespace = "shoot--dev--shop";

export function secret(name, labels, stringData, metadata = {}) {
  return { apiVersion: "v1", kind: "Secret", metadata: { name, namespace, labels, ...metadata }, stringData };
}
export const pem = (name) => `-----BEGIN CERTIFICATE-----\n${btoa(name)}\n-----END CERTIFICATE-----\n`;
export const hashes = (pools) => secret(hashesName, {}, { pools });
export const bundles = ["ca-bundle", "ca-kubelet-bundle"].map((name) =>
  secret(name, { name }, { "bundle.crt": pem(name) }),
);

export function cluster(options = {}, uid = "here") {
  const spec = { shoot: liveShoot({ shoot: shoot(), cloudProfile, ...options }), cloudProfile };
  return {
    apiVersion: "extensions.gardener.cloud/v1alpha1",
    kind: "Cluster",
    metadata: { name: namespace, uid },
    spec,
  };
}

export async function plan(snapshots, seed = { shoots: [owned(["shop"])] }, manifest = shoot(), stack?) {
  const landscape = new TestLandscape();
  const clusters = {};
  for (const [name, items] of Object.entries(snapshots)) {
    writeFiles(landscape.folder, { [`${name}.json`]: JSON.stringify({ apiVersion: "v1", kind: "List", items }) });
    clusters[name] = { snapshot: `${name}.json` };
  }
  landscape.write({ clusters, seeds: [{ cluster: "here", ...seed }] }, manifest);
  const result = await planLandscape({
    ...openLandscape(landscape.file, secretsFromEnvironment({}), new Date(0)).value,
    stack,
  });
  const errors = result.forecast.findings.filter(({ severity }) => severity === "error").map(({ code }) => code);
  return {
    ...result,
    errors,
    nodes: result.sections.seeds.work?.shoots[0],
    verdicts: result.forecast.pools.map(({ verdict }) => verdict),
  };
}

/** The seed after an `up` of `manifest`. */
export async function applied(seed = {}, manifest = shoot()) {
  const { nodes } = await plan({ here: [cluster(), ...bundles] }, { ...seed, shoots: [owned(["shop"])] }, manifest);
  return [cluster(), ...bundles, ...wantedObjects(nodes)];
}
export const fileOf = ({ nodes }, path) =>
  nodes.pools[0].reconcile.spec.files.find((file) => file.path === path).content.inline.text;
export const gateOff = { featureGates: { NewWorkerPoolHash: false } };
