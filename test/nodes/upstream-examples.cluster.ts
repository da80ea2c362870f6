import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readManifests } from "../../sandbox/cluster/crds";
import { Workspace } from "../../sandbox/pulumi/workspace";
import { startSeed } from "../../sandbox/seed/seed";
import { furnishShoot } from "../../sandbox/seed/shoot-namespace";
import { userDataMark } from "../../sandbox/stand-ins/os-extension-result";
import { describeWithShared, realCrds, sharedPath } from "../support/shared";
import { TestLandscape } from "./fixtures";
import { hashesName, seedView } from "./seed-view";

const hash = (text) => createHash("sha256").update(text).digest("hex");

/** By Gardener's formula, with the newest Kubernetes version and image of the profile and admission's reservations. */
function version2Key(minor) {
  const elements = [minor, "local", "local1.0.0", "containerd", "80m-1Gi-20k-<nil>"];
  return `gardener-node-agent-local-${hash(elements.map(hash).join("")).slice(0, 16)}`;
}

describeWithShared("Gardener's own local Shoot, unedited, on the CRDs of its release", function () {
  this.timeout(120_000);
  let seed;
  let stack;
  afterEach(() => Promise.all([stack?.remove(), seed?.stop()]));

  async function apply(gardenerVersion) {
    const tag = `v${gardenerVersion}`;
    const manifests = ["shoot", "cloudprofile"].map((name) =>
      sharedPath("upstream", tag, "examples", `${name}-local.yaml`),
    );
    const [[shoot], [cloudProfile]] = manifests.map(readManifests);
    const landscape = new TestLandscape();
    [seed, stack] = await Promise.all([
      startSeed({ crds: realCrds(tag), controllers: [] }),
      Workspace.create({ landscape: landscape.file }),
    ]);
    const { namespace } = await furnishShoot(seed.client, {
      shoot,
      cloudProfile,
      gardenerVersion,
      withoutDefaults: true,
    });
    const clusters = { local: { kubeconfig: seed.kubeconfig } };
    landscape.write({
      gardenerVersion,
      clusters,
      seeds: [{ cluster: "local", shoots: [{ manifests, owner: "stack" }] }],
    });
    await stack.up();
    await stack.up("--expect-no-changes");
    return { view: seedView(seed, "local", namespace), shoot };
  }

  for (const [version, minor, hasSecret] of [
    ["1.140.5", "1.35", true],
    ["1.149.3", "1.36", false],
  ]) {
    it(`gives the node agent's configs at ${version}`, async () => {
      const { view } = await apply(version);
      assert.deepEqual(await view.names(), [`${version2Key(minor)}-init`, `${version2Key(minor)}-original`]);
      assert.equal((await view.secret(hashesName)) !== undefined, hasSecret);
      assert.ok(await view.resource());
    });
  }

  it("gives the downloader's configs at 1.50.2, with the access secret and secret results", async () => {
    const { view, shoot } = await apply("1.50.2");
    const minor = shoot.spec.kubernetes.version.split(".").slice(0, 2).join(".");
    const key = `cloud-config-local-${hash(`${minor}containerd`).slice(0, 5)}`;
    assert.deepEqual(await view.names(), [`${key}-local-downloader`, `${key}-local-original`]);
    const [config] = await view.configs();
    assert.match(config.metadata.annotations["gardener.cloud/timestamp"], /^\S+ \S+ \+0000 UTC$/);
    const access = await view.secret("shoot-access-cloud-config-downloader");
    assert.equal(access.metadata.labels["resources.gardener.cloud/purpose"], "token-requestor");
    assert.equal(await view.resource(), undefined);

    assert.ok(!stack.readState().includes(userDataMark));
    const { resources } = JSON.parse((await stack.must("stack", "export", "--show-secrets")).stdout).deployment;
    const { outputs } = resources.find(({ urn }) => urn.endsWith("-original"));
    assert.ok(outputs.userData.plaintext.includes(userDataMark));
    assert.match(outputs.command, /cloud_config$/);
    assert.ok(outputs.unitNames.includes("kubelet.service"));
  });
});
