import assert from "node:assert/strict";
import path from "node:path";
import { ComponentResource } from "@pulumi/pulumi";
import { checkout } from "../../sandbox/folders";
import { mockedRun } from "./mocked-run";

const shootwright = require("../../exports/shootwright");

const offline = (example) => path.join(checkout, "landscapes", example, "offline.yaml");
const withProvider = () => ({ providers: [shootwright.clusterProvider("runtime", undefined, "id")] });
const manifest = { apiVersion: "operator.gardener.cloud/v1alpha1", kind: "Garden", metadata: { name: "garden" } };
const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "backup", namespace: "garden" } };

describe("the exported components, under Pulumi's mocks", () => {
  let nodes;
  before(async () => {
    const context = shootwright.openLandscape(offline("dev"), shootwright.secretsFromEnvironment({}), new Date()).value;
    [nodes] = (await shootwright.planLandscape(context)).sections.seeds.work.shoots;
  });

  const components = {
    Garden: [(cluster) => ({ cluster, manifest }), ["dnsRecords", "gateway"]],
    GardenRestore: [(cluster) => ({ cluster, manifest, after: [] }), ["gateway", "report", "verification"]],
    GardenerOperator: [
      // The mocks of this SDK refuse the transform on the operator's objects, which `offline` leaves out.
      (cluster) => ({ cluster, source: { objects: [] }, extensions: [], offline: true }),
      ["finished", "namespace", "rollout"],
    ],
    GardenPrerequisites: [(cluster) => ({ cluster, objects: [secret], extensions: [] }), ["finished", "resources"]],
    LegacyControlPlane: [(cluster) => ({ migration: { cluster }, state: "stopped" }), ["finished", "step"]],
    Fleet: [(cluster) => ({ cluster }), ["finished"]],
    OvnNetwork: [(cluster) => ({ cluster }), ["finished"]],
    ShootNodeConfig: [(cluster) => ({ plan: { ...nodes, cluster } }), ["pools"]],
    WorkerPoolConfig: [
      (cluster) => ({ shoot: { ...nodes, cluster }, pool: nodes.pools[0], after: [] }),
      ["provision", "reconcile"],
    ],
    MachineClassCredentials: [(cluster) => ({ cluster })],
  };
  const construct = (name, cluster, opts = withProvider) =>
    mockedRun(() => new shootwright[name]("mine", components[name][0](cluster), opts()), {
      state: { gateway: "192.0.2.1", report: [] },
    });
  const writers = ({ resources }) =>
    resources.filter(({ type }) => !type.startsWith("pulumi:") && !(type.split(":").pop() in components));

  it("are all listed here", () => {
    const exported = Object.keys(shootwright).filter(
      (name) => shootwright[name].prototype instanceof ComponentResource,
    );
    assert.deepEqual(
      exported.filter((name) => !(name in components)),
      ["GardenerLandscape"],
    );
  });

  for (const [name, [, outputs]] of Object.entries(components)) {
    if (outputs) {
      it(`${name} registers its outputs`, async () => {
        const { resources, error } = await construct(name, "eu");
        assert.ifError(error);
        assert.deepEqual(Object.keys(resources.find(({ type }) => type.endsWith(`:${name}`)).outputs).sort(), outputs);
      });
    }

    it(`${name} refuses to run without a cluster`, async () => {
      const run = await construct(name, undefined);
      assert.match(run.error.message, /names no cluster/);
      assert.deepEqual(writers(run), []);
    });
  }

  for (const name of ["GardenerOperator", "GardenPrerequisites"]) {
    it(`${name} refuses the default Kubernetes provider`, async () => {
      const run = await construct(name, "eu", () => undefined);
      assert.match(run.error.message, /"mine" needs an explicit Kubernetes provider for cluster eu/);
      assert.deepEqual(writers(run), []);
    });

    for (const [way, opts] of Object.entries({
      providers: withProvider,
      provider: () => ({ provider: withProvider().providers[0] }),
      parent: () => ({ parent: new ComponentResource("mine:index:Parent", "parent", {}, withProvider()) }),
    })) {
      it(`${name} writes through the provider that its option ${way} gives`, async () => {
        const objects = (await construct(name, "eu", opts)).resources.filter(({ type }) => /^kubernetes:/.test(type));
        assert.deepEqual(
          objects.map(({ provider }) => provider.split("::")[3]),
          ["runtime"],
        );
      });
    }
  }
});

describe("GardenerLandscape, under Pulumi's mocks", () => {
  const create = () => shootwright.GardenerLandscape.create("prod");

  it("gives and registers the pools of its owned shoots", async () => {
    const state = { userDataSecret: "user-data" };
    const { result, resources } = await mockedRun(create, { landscape: offline("dev"), state });
    const key = "gardener-node-agent-web-2169bb6e2269489d";
    assert.equal(result.pools["garden-dev/shop"].web.key, key);
    const { pools, pendingDisruptions } = resources[0].outputs;
    assert.deepEqual([pools["garden-dev/shop"].web, pendingDisruptions], [{ key, hashVersion: 2, ...state }, {}]);
  });

  for (const example of ["dev", "credentials", "dual-stack"]) {
    it(`is the parent of all that runLandscapeStack declares for the example ${example}`, async () => {
      const options = { landscape: offline(example), state: { errors: [] } };
      const plain = await mockedRun(shootwright.runLandscapeStack, options);
      const [, ...children] = (await mockedRun(create, options)).resources;
      // The mocks put only the nearest parent into a URN.
      const urns = (resources) => resources.map(({ urn }) => urn.replace("shootwright:index:GardenerLandscape$", ""));
      assert.deepEqual(urns(children).sort(), urns(plain.resources).sort());
      assert.ok(children.length > 0 && children.every(({ urn }) => urn.includes("$")));
    });
  }

  it("registers nothing when it refuses", async () => {
    const { error, resources } = await mockedRun(create, { landscape: offline("dev"), preview: false });
    assert.match(error.message, /snapshot-in-update/);
    assert.deepEqual(resources, []);
  });

  it("refuses to be the second in a stack", async () => {
    const { error, resources } = await mockedRun(() => create().then(create), { landscape: offline("dual-stack") });
    assert.match(error.message, /second in this stack/);
    assert.equal(resources.filter(({ type }) => type.endsWith(":GardenerLandscape")).length, 1);
  });
});
