import assert from "node:assert/strict";
import { load } from "js-yaml";
import { tieFiles } from "../../features/nodes/plan/cluster-ties";
import { deliverySecrets } from "../../features/nodes/plan/delivery";
import { keys, owned, shoot } from "./fixtures";
import { applied, bundles, cluster, namespace, pem, plan, secret } from "./offline-plan";

const isConfig = ({ kind }) => kind === "OperatingSystemConfig";
const linesOf = ({ sections }) => sections.seeds.lines.join("\n");
const reasonsOf = ({ sections }) => sections.seeds.consents.map(({ id, reason }) => `${id} ${reason}`).join("\n");
const warningsOf = ({ forecast }) => forecast.findings.map(({ code }) => code);
const on = (gardenerVersion, more = {}) => ({ gardenerVersion, shoots: [owned(["shop"])], ...more });
const old = (options = {}) => shoot("shop", { version: "1.23.6", ...options });

function machine(key) {
  const labels = { "worker.gardener.cloud/pool": "cpu", "worker.gardener.cloud/gardener-node-agent-secret-name": key };
  return {
    apiVersion: "machine.sapcloud.io/v1alpha1",
    kind: "Machine",
    metadata: { name: "m", namespace },
    spec: { nodeTemplate: { metadata: { labels } } },
  };
}

/** `objects` with `other` in the place of the one of its kind and name. */
const replacing = (objects, other) =>
  objects.map((each) => (each.kind === other.kind && each.metadata.name === other.metadata.name ? other : each));
const asInSnapshot = (it) => (isConfig(it) ? { ...it, spec: { ...it.spec, files: tieFiles(it.spec.files) } } : it);
const bundle = (name, text) => secret(name, { name }, { "bundle.crt": text });

describe("a write that could cut running nodes off", () => {
  const elsewhere = cluster({ status: { advertisedAddresses: [{ name: "internal", url: "https://api.other" }] } });

  for (const [layout, seed, manifest] of [
    ["node agent", on("1.140.5"), shoot()],
    ["downloader", on("1.50.2"), old()],
  ]) {
    it(`needs approval on the ${layout}, also when judged from what a snapshot keeps`, async () => {
      const others = [elsewhere, bundle("ca-bundle", pem("new")), bundle("ca-kubelet-bundle", pem("new"))];
      const here = others.reduce(replacing, await applied(seed, manifest));
      const edited = structuredClone(manifest);
      edited.spec.networking.services = "10.0.0.0/16";
      const reasons = reasonsOf(await plan({ here }, seed, edited));
      assert.match(reasons, /^cut-off:garden-dev\/shop@[0-9a-f]{8} /);
      for (const cause of [
        /address changes from https:\S+ to https:\/\/api\.other/,
        /cluster's CA bundle has no/,
        /kubelet's CA bundle has no/,
        /DNS address changes from 100\.64\.0\.10 to 10\.0\.0\.10/,
      ]) {
        assert.match(reasons, cause);
      }
      assert.equal(reasonsOf(await plan({ here: here.map(asInSnapshot) }, seed, edited)), reasons);
    });
  }

  it("is not a step of a CA rotation, however its certificates are wrapped", async () => {
    const both = bundle("ca-bundle", pem("new") + pem("ca-bundle").replaceAll("\n", "\r\n"));
    const result = await plan({ here: replacing(await applied(), both) });
    assert.deepEqual([result.verdicts, reasonsOf(result)], [["live"], ""]);
  });

  it("is a move to a seed that has made CAs of its own, and each CA has its own id", async () => {
    const moved = { shoots: [owned(["shop"], { migrateFrom: { cluster: "old" } })] };
    const old = await applied();
    const onto = async (name) =>
      reasonsOf(
        await plan({ here: replacing([cluster({}, "new"), ...bundles], bundle("ca-bundle", pem(name))), old }, moved),
      );
    assert.match(await onto("one"), /^cut-off:/);
    assert.notEqual(await onto("one"), await onto("two"));
  });
});

describe("what the plan says of older configs", () => {
  const larger = shoot("shop", { type: "m5.xlarge" });
  const names = `:\n  ${keys.v2}-init\n  ${keys.v2}-original`;

  it("is which of them go, and which stay for whom", async () => {
    const here = await applied();
    assert.equal(linesOf(await plan({ here })), "");
    assert.ok(
      linesOf(await plan({ here }, undefined, larger)).endsWith(`deleted, since nothing uses their key${names}`),
    );
    const kept = linesOf(await plan({ here: [...here, machine(keys.v2)] }, undefined, larger));
    assert.ok(kept.endsWith(`while a Machine uses their key (Pulumi's \`delete\` only forgets them)${names}`), kept);
  });

  it("is that gardenlet's are left alone at a take-over", async () => {
    const foreign = (it) => ({ ...it, metadata: { name: it.metadata.name, namespace } });
    const here = (await applied()).map((it) => (isConfig(it) ? foreign(it) : it));
    assert.ok(linesOf(await plan({ here }, undefined, larger)).endsWith(`left alone, as not the stack's${names}`));
  });

  it("is that an edit cannot be seen once they are deleted", async () => {
    const last = await applied({}, shoot("shop", { maxPods: 50 }));
    const here = [...last.filter((it) => !isConfig(it)), machine(keys.v2)];
    assert.match(linesOf(await plan({ here })), /pool cpu has no reconcile/);
  });
});

describe("nodes that a write does not reach", () => {
  it("are those of the downloader, at an edit and at the change to the agent", async () => {
    const here = await applied(on("1.84.3"), old());
    const warns = async (seed, manifest) => warningsOf(await plan({ here }, seed, manifest)).includes("not-delivered");
    assert.equal(await warns(on("1.84.3"), old()), false);
    assert.equal(await warns(on("1.84.3"), old({ maxPods: 50 })), true);
    assert.equal(await warns(on("1.85.5", { featureGates: { UseGardenerNodeAgent: true } }), old()), true);
  });

  it("are those whose key does not come along in a move", async () => {
    const moved = { shoots: [owned(["shop"], { migrateFrom: { cluster: "old" } })] };
    const seeds = { here: [cluster({}, "new"), ...bundles], old: [...(await applied()), machine(keys.v2)] };
    const warns = async (manifest) => warningsOf(await plan(seeds, moved, manifest)).includes("old-key-left-behind");
    assert.deepEqual([await warns(shoot()), await warns(shoot("shop", { type: "m5.xlarge" }))], [false, true]);
  });

  it("are those whose agents skip the versions in which they get a certificate", async () => {
    const warns = async (from, to) => {
      const here = (await applied(on(from))).map(asInSnapshot);
      return warningsOf(await plan({ here }, on(to))).includes("agent-loses-access");
    };
    assert.equal(await warns("1.115.0", "1.124.0"), true);
    assert.deepEqual([await warns("1.115.0", "1.123.0"), await warns("1.123.0", "1.124.0")], [false, false]);
  });

  it("are those of a failed shoot, which extensions skip", async () => {
    const failed = cluster({ status: { lastOperation: { type: "Reconcile", state: "Failed" } } });
    failed.spec.shoot.metadata.annotations = { "shoot.gardener.cloud/ignore": "true" };
    assert.ok(warningsOf(await plan({ here: [failed, ...bundles] })).includes("extension-skips-shoot"));
  });
});

describe("the roles that are delivered for the agent", () => {
  async function roles(seed) {
    const { agentRights } = (await plan({ here: [cluster(), ...bundles] }, seed)).nodes;
    const configs = [keys.v1, keys.v2].map((key) => ({ metadata: { name: `${key}-original` }, spec: {} }));
    const { data } = deliverySecrets(configs, [], () => "", agentRights).at(-1);
    const objects = Object.values(data).map((text) => load(atob(text)));
    return Object.fromEntries(
      objects.filter((it) => it.metadata.name === "gardener-node-agent").map((it) => [it.kind, it]),
    );
  }
  const resources = ({ rules }) => rules.flatMap((rule) => rule.resources);
  const subjects = (binding) => binding.subjects.map(({ name }) => name);

  it("let it read the secret of every delivered key, and no other", async () => {
    const { Role, RoleBinding, ClusterRole, ClusterRoleBinding } = await roles(on("1.100.2"));
    assert.deepEqual(Role.rules[0].resourceNames, ["gardener-node-agent", "gardener-valitail", keys.v1, keys.v2]);
    assert.deepEqual(resources(Role), ["secrets", "leases"]);
    assert.deepEqual(resources(ClusterRole), ["nodes", "nodes/status", "events"]);
    assert.deepEqual(subjects(RoleBinding), ["system:bootstrappers", "gardener-node-agent"]);
    assert.deepEqual(subjects(ClusterRoleBinding), ["gardener-node-agent"]);
  });

  it("follow the authorizer's gate, and end with 1.123", async () => {
    assert.equal(resources((await roles(on("1.123.0"))).ClusterRole).at(-1), "certificatesigningrequests");
    const off = await roles(on("1.120.0", { featureGates: { NodeAgentAuthorizer: false } }));
    assert.equal(resources(off.ClusterRole).at(-1), "pods");
    assert.equal(subjects(off.ClusterRoleBinding).at(-1), "gardener.cloud:node-agents");
    assert.deepEqual(await roles(on("1.124.0")), {});
  });
});
