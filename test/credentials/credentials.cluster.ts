import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import path from "node:path";
import { kinds } from "../../cluster/kinds";
import { type Cluster, startCluster } from "../../sandbox/cluster/cluster";
import { Workspace } from "../../sandbox/pulumi/workspace";
import {
  cloudShoot,
  createAll,
  credentialMark,
  deleteClass,
  encoded,
  loginKeys,
  machineClass,
  madeUpLogin,
  type Provider,
  secretFinalizer,
  setSource,
} from "../../sandbox/seed/cloud-shoot";
import { secretTexts, standInMachineDeletion } from "../../sandbox/stand-ins/machine-controller";
import { kubeconfigWith } from "../support/least-rights";
import { scratchFolder, writeFiles } from "../support/scratch";
import { realCrds } from "../support/shared";
import { refusePatches } from "./refuse-patches";
import { landscapeText } from "./snapshot-plan";

const providers = Object.keys(loginKeys) as Provider[];
const type = "shootwright:credentials:MachineClassCredentials";
const [oldAws, newAws] = [madeUpLogin("aws", "old"), madeUpLogin("aws", "new")];
const foreignFinalizer = "example.org/backup";
const refused = { namespace: "guarded", name: "refused" };

/** The metal extension writes only the older label. */
const labelsOf = (provider: Provider) => ({
  [provider === "metal" ? "garden.sapcloud.io/purpose" : "gardener.cloud/purpose"]: "machineclass",
});

describe("credentials on a real API server, through the real engine", function () {
  this.timeout(180_000);
  const folder = scratchFolder();
  const printed: string[] = [];
  let cluster: Cluster;
  let kubeconfig: string;
  let workspace: Workspace;

  const texts = (namespace: string, name: string) => secretTexts(cluster.client, { namespace, name });
  const stuck = (namespace: string, provider: Provider, validGeneration = "new") =>
    standInMachineDeletion(cluster.client, { namespace, provider, validGeneration });
  const written = async () =>
    (await cluster.audit.writes()).map(({ verb, namespace, name }) => `${verb} ${namespace}/${name}`);
  const writeLandscape = (setting: unknown = true, more = {}) =>
    writeFiles(folder, {
      "landscape.yaml": landscapeText({ seed: { kubeconfig }, ...more }, setting),
    });
  const pulumi = async (status: "succeeds" | "fails", ...args: string[]) => {
    await cluster.audit.clear();
    const result = await workspace.run(...args);
    printed.push(result.output, workspace.readState());
    assert.equal(result.status === 0, status === "succeeds", result.output);
    return result.output;
  };
  const up = (status: "succeeds" | "fails" = "succeeds", ...args: string[]) =>
    pulumi(status, "up", "--yes", "--skip-preview", ...args);

  before(async () => {
    writeFiles(folder, { "landscape.yaml": "" });
    [cluster, workspace] = await Promise.all([
      startCluster({ crds: realCrds(), controllers: [], audit: true }),
      Workspace.create({ landscape: path.join(folder, "landscape.yaml") }),
    ]);
    kubeconfig = await kubeconfigWith(cluster, "credentials");
    writeLandscape();
    await Promise.all(providers.map(furnish));
  });

  after(() => Promise.all([workspace?.remove(), cluster?.stop()]));

  async function furnish(provider: Provider) {
    const { client } = cluster;
    const [old, wrong, current] = [
      madeUpLogin(provider, "old"),
      madeUpLogin(provider, "wrong"),
      madeUpLogin(provider, "new"),
    ];
    const labels = labelsOf(provider);
    const [plain, rolling, retried, deleted] = ["plain", "rolling", "retried", "deleted"].map(
      (name) => `${name}-${provider}`,
    ) as [string, string, string, string];
    await createAll(client, [
      ...cloudShoot(plain, provider, { ...current.source, credentialsFile: credentialMark }),
      ...machineClass(plain, "lacking", { labels }),
      ...machineClass(plain, "outdated", { labels, data: { ...old.inClass, own: "kept" } }),
      ...machineClass(plain, "unlabelled", { labels: {} }),
      ...machineClass(plain, "modern", { labels, byReference: true }),
      ...cloudShoot(rolling, provider, current.source),
      ...machineClass(rolling, "outgoing", { labels, data: old.inClass, machine: true }),
      ...machineClass(rolling, "incoming", { labels, data: current.inClass, machine: true }),
      ...cloudShoot(retried, provider, wrong.source),
      ...machineClass(retried, "outgoing", { labels, data: old.inClass, machine: true }),
      ...cloudShoot(deleted, provider, current.source),
      ...machineClass(deleted, "only", { labels, data: wrong.inClass, machine: true }),
    ]);
    const metadata = { finalizers: [secretFinalizer, foreignFinalizer] };
    await client.mergePatch(kinds.secret, { namespace: retried, name: "outgoing" }, { metadata });
    await client.delete(kinds.machine, { namespace: rolling, name: "outgoing" });
    await deleteClass(client, retried, "outgoing");
    await deleteClass(client, deleted, "only");
    await client.delete(kinds.namespace, { name: deleted });
  }

  it("previews the stale secrets and their keys, with one resource and no write", async () => {
    for (const provider of providers) {
      assert.deepEqual(await stuck(`rolling-${provider}`, provider), ["outgoing"]);
      assert.deepEqual(await stuck(`deleted-${provider}`, provider), ["only"]);
    }
    await cluster.audit.clear();
    const preview = await workspace.preview();
    printed.push(preview.output);
    assert.deepEqual(
      preview.steps.map((step) => step.type),
      ["pulumi:pulumi:Stack", type],
    );
    assert.match(preview.output, /update rolling-aws\/outgoing: providerAccessKeyId, providerSecretAccessKey/);
    assert.match(preview.output, /30 to update, 6 up to date, 6 skipped/);
    assert.deepEqual(await written(), []);
    const requests = await cluster.audit.requests();
    assert.deepEqual(
      requests.filter(({ verb, namespace }) => namespace || verb !== "list"),
      [],
    );
  });

  it("patches exactly those", async () => {
    await up();
    const stale = ["plain-*/lacking", "plain-*/outdated", "rolling-*/outgoing", "retried-*/outgoing", "deleted-*/only"];
    const expected = providers.flatMap((provider) => stale.map((secret) => `patch ${secret.replace("*", provider)}`));
    assert.deepEqual((await written()).sort(), expected.sort());
  });

  for (const provider of providers) {
    const { inClass } = madeUpLogin(provider, "new");

    it(`${provider}: a labelled secret gains or changes the keys, and the others stay`, async () => {
      const namespace = `plain-${provider}`;
      assert.deepEqual(await texts(namespace, "lacking"), { userData: "boot lacking", ...inClass });
      assert.deepEqual(await texts(namespace, "outdated"), { userData: "boot outdated", own: "kept", ...inClass });
      assert.deepEqual(await texts(namespace, "unlabelled"), { userData: "boot unlabelled" });
      assert.deepEqual(await texts(namespace, "modern"), { userData: "boot modern" });
    });

    it(`${provider}: keys revoked in a rollout no longer keep the outgoing machine`, async () => {
      assert.deepEqual(await stuck(`rolling-${provider}`, provider), []);
      assert.equal(
        await cluster.client.get(kinds.machine, { namespace: `rolling-${provider}`, name: "outgoing" }),
        undefined,
      );
    });

    it(`${provider}: a shoot deleted with invalid keys loses its machine once they are put right`, async () => {
      assert.deepEqual(await stuck(`deleted-${provider}`, provider), []);
      assert.equal(
        await cluster.client.get(kinds.secret, { namespace: `deleted-${provider}`, name: "only" }),
        undefined,
      );
    });
  }

  it("changes nothing in a second up, after a refresh and after secrets have gone", async () => {
    await up("succeeds", "--refresh", "--expect-no-changes");
    assert.deepEqual(await written(), []);
  });

  it("mends a terminating secret again without a refresh, and fails at the end for a refused patch", async () => {
    for (const provider of providers) {
      assert.deepEqual(await stuck(`retried-${provider}`, provider), ["outgoing"]);
      await setSource(cluster.client, `retried-${provider}`, madeUpLogin(provider, "new").source);
    }
    await createAll(cluster.client, [
      ...cloudShoot("guarded", "aws", newAws.source),
      ...["refused", "allowed"].flatMap((name) => machineClass("guarded", name, { data: oldAws.inClass })),
    ]);
    const allow = await refusePatches(cluster.client, refused);
    assert.match(await up("fails", "--diff"), /guarded\/refused: it is still stale .* status 422/);
    await allow();
    assert.deepEqual(await texts("guarded", "allowed"), { userData: "boot allowed", ...newAws.inClass });
    for (const provider of providers) {
      const ref = { namespace: `retried-${provider}`, name: "outgoing" };
      const secret = await cluster.client.get(kinds.secret, ref);
      assert.deepEqual(secret?.metadata.finalizers, [secretFinalizer, foreignFinalizer]);
      assert.deepEqual(await stuck(ref.namespace, provider), []);
    }
  });

  it("succeeds without a write once someone else has put that secret right", async () => {
    await cluster.client.mergePatch(kinds.secret, refused, { data: encoded(newAws.inClass) });
    await up();
    assert.deepEqual(await written(), []);
  });

  it("removes nothing when it is destroyed", async () => {
    assert.match(await pulumi("succeeds", "destroy", "--yes", "--skip-preview"), /2 deleted/);
    assert.deepEqual(await written(), []);
  });

  it("mends the good shoots through up's own preview, one by a given mapping, and fails naming the bad", async () => {
    const data = oldAws.inClass;
    await createAll(cluster.client, [
      ...cloudShoot("incomplete", "aws", { accessKeyID: credentialMark }),
      ...machineClass("incomplete", "a", { data }),
      ...cloudShoot("unknown", "example", { token: credentialMark }),
      ...machineClass("unknown", "a"),
      ...cloudShoot("mapped", "hcloud", { token: credentialMark }),
      ...machineClass("mapped", "a"),
      ...cloudShoot("frozen", "aws", newAws.source),
      ...machineClass("frozen", "a", { data, immutable: true }),
      ...machineClass("frozen", "b", { data }),
    ]);
    const providers = { hcloud: { keys: { token: "hcloudToken" } }, local: false };
    writeLandscape({ providers }, { away: { kubeconfig: "absent" } });
    const output = await pulumi("fails", "up", "--yes");
    assert.deepEqual((await written()).sort(), ["patch frozen/b", "patch mapped/a"]);
    assert.deepEqual(await texts("mapped", "a"), { userData: "boot a", hcloudToken: credentialMark });
    const end = output.slice(output.lastIndexOf("error: frozen/a"));
    for (const name of [
      "frozen/a: it is stale",
      "incomplete: the secret",
      "unknown: the credential keys",
      "seed away:",
    ]) {
      assert.equal(end.split(name).length, 2, `${name} once in:\n${output}`);
    }
  });

  it("removes nothing when it is turned off", async () => {
    writeLandscape(false);
    assert.match(await up(), /1 deleted/);
    assert.deepEqual(await written(), []);
  });

  it("has let no value, nor a digest of one, into output or state", () => {
    const values = providers.flatMap((provider) =>
      ["old", "wrong", "new"].flatMap((generation) => Object.values(madeUpLogin(provider, generation).source)),
    );
    const digests = values
      .flatMap((value) => [value, btoa(value)])
      .flatMap((text) =>
        ["md5", "sha1", "sha256"].map((hash) => createHash(hash).update(text).digest("hex").slice(0, 12)),
      );
    const all = printed.join("\n");
    assert.ok(all.includes(type));
    assert.deepEqual(
      [credentialMark, btoa(credentialMark), ...digests].filter((text) => all.includes(text)),
      [],
    );
  });
});
