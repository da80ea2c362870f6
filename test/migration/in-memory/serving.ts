import assert from "node:assert/strict";

const shootsOf = (garden) => garden.list("shoots").map(({ metadata }) => `${metadata.name} ${metadata.uid}`);

/** That side alone serves, with all its servers and every Shoot of the legacy garden, and the gardenlet reaches it. */
export function assertServes(world, side) {
  world.settle();
  assert.ok(!world.overlapped, "two ETCDs ran at once");
  const garden = world.serving(side);
  assert.ok(garden, `the ${side} garden is down`);
  assert.ok(
    !world.runs(...(side === "new" ? [world.legacy, "etcd-main"] : [world.runtime, "virtual-garden-etcd-main"])),
  );
  assert.deepEqual(shootsOf(garden), shootsOf(world.legacyGarden));
  assert.ok(world.gardenletsGarden() === garden, "the gardenlet does not reach it");
  assert.ok(world.gardenletsGarden(world.childServer) === garden, "the managed seed's gardenlet does not reach it");
  const cluster = side === "new" ? world.runtime : world.legacy;
  for (const role of ["apiserver", "admission-controller", "controller-manager", "scheduler"]) {
    const { metadata } = cluster.get("deployments", `gardener-${role}`);
    assert.ok(world.runs(cluster, metadata.name), `${metadata.name} is down`);
    assert.equal("resources.gardener.cloud/origin" in metadata.annotations, side === "new", metadata.name);
  }
  const { annotations } = cluster.get("services", "gardener-apiserver").metadata;
  assert.equal("resources.gardener.cloud/origin" in annotations, side === "new");
  for (const { webhooks } of garden.list("validatingwebhookconfigurations")) {
    assert.ok(
      webhooks.every((each) => !each.matchConditions),
      "a webhook is still suspended",
    );
  }
}

export const secretsWebhook = {
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: { name: "admission-cloud" },
  webhooks: [
    {
      name: "secrets.cloud.example.org",
      clientConfig: { url: "https://127.0.0.1:1/" },
      rules: [{ operations: ["UPDATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["secrets"] }],
      failurePolicy: "Fail",
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
    },
  ],
};
