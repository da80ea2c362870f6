import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { load } from "js-yaml";
import { kinds } from "../../cluster/kinds";
import { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { eventually } from "../../sandbox/eventually";
import { type Seed, startSeed } from "../../sandbox/seed/seed";
import { addMachine, furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { realCrds } from "../support/shared";

const kind = kinds.operatingSystemConfig;
const namespace = "shoot--dev--shop";
const operation = "gardener.cloud/operation";
const shoot = {
  metadata: { name: "shop", namespace: "garden-dev" },
  spec: { provider: { type: "local", workers: [{ name: "cpu", machine: { type: "small" } }] } },
};
const cloudProfile = {
  spec: {
    kubernetes: {
      versions: [{ version: "1.9.0" }, { version: "1.34.3" }, { version: "1.35.0", classification: "preview" }],
    },
    machineImages: [{ name: "ubuntu", versions: [{ version: "22.04" }, { version: "24.04" }] }],
  },
};

describe("a sandbox seed", function () {
  this.timeout(120_000);
  let seed: Seed;

  const read = async (name) => JSON.parse(JSON.stringify((await seed.client.get(kind, { namespace, name })) ?? null));
  const create = (name, spec = {}, metadata = {}) =>
    seed.client.create(kind, {
      metadata: { namespace, name, ...metadata },
      spec: { type: "ubuntu", purpose: "provision", ...spec },
    });
  const annotate = (name, annotations) =>
    seed.client.mergePatch(kind, { namespace, name }, { metadata: { annotations } });
  const reached = (name, type, state) =>
    eventually(`${name} to be ${type}/${state}`, async () => {
      const live = await read(name);
      const last = live.status?.lastOperation;
      return last?.type === type && last.state === state && !live.metadata.annotations?.[operation] && live;
    });
  let barriers = 0;
  /** The extension sees changes in order, so once it has finished a later object it has seen the earlier ones. */
  const caughtUp = async () => reached((await create(`barrier-${barriers++}`)).metadata.name, "Create", "Succeeded");

  before(async () => {
    seed = await startSeed({ crds: realCrds(), audit: true, webhook: true, extension: { state: () => ({ own: 1 }) } });
    await furnishShoot(seed.client, { shoot, cloudProfile });
  });
  afterEach(() => seed.extension.recover());
  after(() => seed?.stop());

  it("furnishes a shoot's namespace as a gardenlet leaves it", async () => {
    const live = JSON.parse(JSON.stringify(await seed.client.get(kinds.cluster, { name: namespace }))).spec.shoot;
    assert.equal(live.metadata.annotations["shoot.gardener.cloud/ignore"], "true");
    assert.equal(live.spec.kubernetes.version, "1.34.3");
    assert.deepEqual(live.spec.provider.workers[0].machine.image, { name: "ubuntu", version: "24.04" });
    const [bundle] = await listAll(seed.client, kinds.secret, { namespace, labels: { name: "ca-bundle" } });
    assert.equal(new X509Certificate(atob(bundle.data["bundle.crt"])).ca, true);
    const [ssh] = await listAll(seed.client, kinds.secret, { namespace, labels: { name: "ssh-keypair" } });
    assert.match(atob(ssh.data["id_rsa.pub"]), /^ssh-rsa AAAA\S+\n$/);
    const name = await addMachine(seed.client, { namespace, pool: "cpu", key: "the-key" });
    assert.match(JSON.stringify(await seed.client.get(kinds.machine, { namespace, name })), /secret-name":"the-key"/);
  });

  it("answers a provision config with user data that it owns", async () => {
    const inline = { encoding: "", data: "<<BOOTSTRAP_TOKEN>>" };
    await create("init", { files: [{ path: "/token", content: { inline, transmitUnencoded: true } }] });
    const live = await reached("init", "Create", "Succeeded");
    assert.deepEqual(live.metadata.finalizers, ["extensions.gardener.cloud/operatingsystemconfigs"]);
    assert.deepEqual(live.status.cloudConfig.secretRef, { namespace, name: "osc-result-init" });
    const secret = await seed.client.get(kinds.secret, live.status.cloudConfig.secretRef);
    assert.match(atob(secret.data.cloud_config), /<<BOOTSTRAP_TOKEN>>/);
    assert.equal(secret.metadata.ownerReferences[0].uid, live.metadata.uid);
  });

  it("ignores a changed spec until the annotation asks", async () => {
    await create("original", { purpose: "reconcile" });
    const first = await reached("original", "Create", "Succeeded");
    assert.equal(first.status.cloudConfig, undefined);
    assert.equal(first.status.extensionUnits.length, 1);
    await seed.client.mergePatch(kind, first.metadata, { spec: { units: [{ name: "a.service" }] } });
    await caughtUp();
    assert.equal((await read("original")).status.observedGeneration, 1);
    await annotate("original", { [operation]: "reconcile" });
    assert.equal((await reached("original", "Reconcile", "Succeeded")).status.observedGeneration, 2);
  });

  it("reports nothing without a Cluster", async () => {
    const { metadata } = await create("stray", {}, { namespace: "kube-system" });
    await caughtUp();
    assert.equal((await seed.client.get(kind, metadata)).status, undefined);
  });

  it("fails and stalls on request, and recovers", async () => {
    seed.extension.failWith("no such image", { codes: ["ERR_CONFIGURATION_PROBLEM"] });
    await create("faulty");
    const { status } = await reached("faulty", "Create", "Error");
    assert.equal(status.lastError.description, "no such image");
    assert.equal(status.observedGeneration, 1);
    seed.extension.stall(({ name }) => name === "faulty");
    await reached("faulty", "Create", "Processing");
    await caughtUp();
    assert.equal((await read("faulty")).status.lastOperation.state, "Processing");
    seed.extension.recover();
    assert.equal((await reached("faulty", "Create", "Succeeded")).status.lastError, undefined);
  });

  it("lets go at a migration, and ignores reconciles until a restore", async () => {
    await create("leaving");
    await reached("leaving", "Create", "Succeeded");
    await annotate("leaving", { [operation]: "migrate" });
    const migrated = await reached("leaving", "Migrate", "Succeeded");
    assert.equal(migrated.metadata.finalizers, undefined);
    assert.deepEqual(migrated.status.state, { own: 1 });
    await annotate("leaving", { [operation]: "reconcile" });
    await reached("leaving", "Migrate", "Succeeded");
    await annotate("leaving", { [operation]: "restore" });
    assert.equal((await reached("leaving", "Restore", "Succeeded")).metadata.finalizers.length, 1);
  });

  it("waits for the state, and restores from it", async () => {
    const { metadata } = await create("arriving", {}, { annotations: { [operation]: "wait-for-state" } });
    await caughtUp();
    assert.equal((await read("arriving")).status, undefined);
    await seed.client.mergePatch(kind, metadata, { status: { state: { carried: true } } }, "status");
    await annotate("arriving", { [operation]: "restore" });
    assert.deepEqual((await reached("arriving", "Restore", "Succeeded")).status.state, { carried: true });
    assert.deepEqual(seed.extension.operations.find(({ name }) => name === "arriving").state, { carried: true });
  });

  it("deletes only after a confirmation, and the user data goes too", async () => {
    const { metadata } = await create("doomed");
    await reached("doomed", "Create", "Succeeded");
    await assert.rejects(seed.client.delete(kind, metadata), /403.*confirmation\.gardener\.cloud\/deletion/);
    await annotate("doomed", { "confirmation.gardener.cloud/deletion": "true" });
    await seed.client.delete(kind, metadata);
    const result = { namespace, name: "osc-result-doomed" };
    await eventually(
      "both to go",
      async () => !(await read("doomed")) && !(await seed.client.get(kinds.secret, result)),
    );
  });

  it("rewrites the kubelet's unit and configuration once, however often it is written", async () => {
    const labels = { "provider.extensions.gardener.cloud/mutated-by-controlplane-webhook": "true" };
    const inline = { encoding: "b64", data: btoa("maxPods: 7\n") };
    const units = [{ name: "kubelet.service", content: "[Service]\n# why\nExecStart=/kubelet \\\n --v=2\n" }];
    const files = [{ path: "/var/lib/kubelet/config/kubelet", content: { inline } }];
    await create("mutated", { purpose: "reconcile", units, files }, { labels });
    const { spec, metadata } = await reached("mutated", "Create", "Succeeded");
    assert.equal(metadata.generation, 1);
    assert.equal(spec.units.length, 2);
    assert.equal(
      spec.units[0].content,
      "[Service]\nExecStart=/kubelet \\\n    --v=2 \\\n    --cloud-provider=external\n",
    );
    assert.deepEqual(load(atob(spec.files[0].content.inline.data)), { maxPods: 7, failSwapOn: false });
  });

  it("enforces RBAC, and logs each user's requests in order", async () => {
    const admin = await KubeClient.open("admin", { path: seed.kubeconfig });
    const guest = await KubeClient.open("guest", { path: seed.kubeconfigFor("guest") });
    await admin.create(kinds.configMap, { metadata: { namespace, name: "earlier" } });
    await seed.audit.clear();
    await admin.create(kinds.configMap, { metadata: { namespace, name: "later" } });
    await admin.get(kinds.configMap, { namespace, name: "later" });
    await admin.delete(kinds.configMap, { namespace, name: "later" });
    await assert.rejects(guest.get(kinds.configMap, { namespace, name: "earlier" }), /403/);
    const summary = ({ verb, name, status }) => `${verb} ${name} ${status}`;
    assert.deepEqual((await seed.audit.writes()).map(summary), ["create later 201", "delete later 200"]);
    assert.deepEqual((await seed.audit.requests("guest")).map(summary), ["get earlier 403"]);
    admin.close();
    guest.close();
  });
});
