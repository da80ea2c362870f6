import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { readRecord } from "../../features/migration/read/record-store";
import { eventually } from "../../sandbox/eventually";
import { shootKind } from "../../sandbox/migration/garden-server";
import { Rehearsal } from "../../sandbox/migration/rehearsal";
import { stepArguments } from "../../sandbox/migration/without-engine";
import { kubeconfigWith } from "../support/least-rights";
import { sharedPath } from "../support/shared";

export const gardenerDeployments = ["apiserver", "admission-controller", "controller-manager", "scheduler"].map(
  (role) => `gardener-${role}`,
);

export const inGarden = (name) => ({ namespace: "garden", name });

/** With upstream's own legacy manifests, whose gardener-apiserver does not encrypt, and the least rights. */
export async function rehearse(options = {}) {
  const controlPlane = sharedPath("upstream", "v1.140.5", "legacy-control-plane-manifests.yaml");
  const rehearsal = await Rehearsal.start({ controlPlane, ...options });
  const { landscape, legacy, runtime } = rehearsal;
  landscape.connect("legacy.kubeconfig", { kubeconfig: await kubeconfigWith(legacy, "migration") });
  // The gardenlet runs in the legacy cluster, and is reached with its own role.
  landscape.connect("soil.kubeconfig", { kubeconfig: await kubeconfigWith(legacy, "migration-gardenlet") });
  edit(rehearsal, "\nclusters:\n", "\nclusters:\n  soil: { kubeconfig: ./soil.kubeconfig }\n");
  edit(rehearsal, "{ cluster: legacy, seed: soil }", "{ cluster: soil }");
  landscape.connect("runtime.kubeconfig", {
    kubeconfig: await kubeconfigWith(runtime, "garden", "migration", "migration-retry"),
  });
  addSetting(rehearsal, "unencrypted: [gardener-apiserver]");
  addSetting(rehearsal, "timeoutSeconds: 90");
  addSetting(rehearsal, "rollback: false");
  return rehearsal;
}

export function addSetting(rehearsal, line) {
  edit(rehearsal, "  migrateFrom:\n", `  migrateFrom:\n    ${line}\n`);
}

export function edit({ landscape }, before, after) {
  landscape.edit("landscape.yaml", before, after);
}

export async function recordOf({ runtime }) {
  return (await readRecord(runtime.client)).record;
}

export async function replicasOf({ client }, names, kind = kinds.deployment) {
  return Promise.all(names.map(async (name) => (await client.get(kind, inGarden(name))).spec.replicas));
}

export async function shootsOf(side) {
  const { client } = await eventually("the garden's API server", () => side.server);
  return (await listAll(client, shootKind)).map(({ metadata }) => `${metadata.name} ${metadata.uid}`);
}

/** Runs steps as the plugin does. `prepare` may tamper with the clients first. */
export async function apply(rehearsal, steps, prepare = async (_clusters) => {}) {
  const [inputs, context] = stepArguments(rehearsal);
  try {
    await prepare(context.clusters);
    let outputs;
    for (const step of steps) outputs = await step.apply(inputs, context);
    return outputs;
  } finally {
    await context.clusters.close();
  }
}

/** The legacy side runs upstream's own Deployments and Service again, with its data, and the new side has stopped. */
export async function assertRolledBack(rehearsal, shoots) {
  const { legacy, legacySide, newSide } = rehearsal;
  assert.deepEqual(await shootsOf(legacySide), shoots);
  assert.equal(newSide.server, undefined);
  assert.deepEqual(await replicasOf(legacy, gardenerDeployments), [1, 3, 1, 1]);
  const server = await legacy.client.get(kinds.deployment, inGarden("gardener-apiserver"));
  assert.match(server.spec.template.spec.containers[0].image, /gardener\/apiserver:v1\.140\.5$/);
  assert.equal(server.metadata.annotations["resources.gardener.cloud/origin"], undefined);
  const service = await legacy.client.get(kinds.service, inGarden("gardener-apiserver"));
  assert.deepEqual([service.spec.selector.release, service.spec.ports[0].port], ["controlplane", 443]);
  assert.equal(rehearsal.overlapped, false);
  assert.ok((await recordOf(rehearsal)).rollback.finishedAt);
}

export function assertHoldsNoKey({ setting }, text) {
  const { ca, frontProxyCa, serviceAccountKey, kubeEncryption } = setting.keys;
  for (const key of [ca.key, frontProxyCa.key, serviceAccountKey]) {
    for (const piece of [key.split("\n")[10], btoa(key).slice(800, 860)]) assert.ok(!text.includes(piece));
  }
  for (const piece of [kubeEncryption.secret, btoa(kubeEncryption.secret), "PRIVATE KEY"])
    assert.ok(!text.includes(piece));
}
