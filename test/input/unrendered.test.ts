// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are the subject
import assert from "node:assert/strict";
import { dump } from "js-yaml";
import { readManifests } from "../../objects/read-manifests";
import { listOf, liveShoot, runCli, shootNamed } from "../cli/run-cli";
import { scratchFolder } from "../support/scratch";

const shop = dump(shootNamed("shop"));

function read(files, patterns = ["."], options = {}) {
  const texts = Object.entries(files).map(([name, content]) => [
    name,
    typeof content === "string" || Buffer.isBuffer(content) ? content : dump(content),
  ]);
  const { findings } = readManifests(patterns, { base: scratchFolder(Object.fromEntries(texts)), ...options });
  return findings.map(({ severity, code }) => `${severity} ${code}`);
}

describe("a Shoot that would be skipped", () => {
  const blog = shootNamed("blog");
  const { apiVersion, kind, ...bare } = blog;
  for (const [name, content] of Object.entries({
    "in a List without its kind": { apiVersion: "v1", items: [blog] },
    "in a List with a misspelt kind": { kind: "list", items: [blog] },
    "in a typed list without its kind": { apiVersion, items: [bare] },
    "in a List whose dash is missing": { kind: "List", items: blog },
    "in a List with misspelt items": { kind: "List", item: [blog] },
    "in a template": { apiVersion: "template.openshift.io/v1", kind: "Template", objects: [blog] },
    "below a key": { shoot: blog },
    "encrypted by SOPS": { ...blog, apiVersion: "ENC[AES256_GCM,data:a]", kind: "ENC[AES256_GCM,data:b]" },
    "quoted as a whole": JSON.stringify(dump(blog)),
    "behind a link that Git wrote as text": "../shared/blog.yaml",
    "behind an LFS pointer": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
  })) {
    it(`is an error ${name}`, () =>
      assert.deepEqual(read({ "a.yaml": shop, "b.yaml": content }), ["error unknown-kind"]));
  }

  it("is an error in a file that git-crypt has not unlocked", () => {
    assert.deepEqual(read({ "a.yaml": shop, "b.yaml": Buffer.from("\0GITCRYPT\0xyz") }), ["error input-encoding"]);
  });

  it("is an error behind an empty pipe, also beside other manifests", () => {
    const files = { "a.yaml": shop, "b.yaml": "" };
    assert.deepEqual(read(files, ["a.yaml", "-"], { stdin: Buffer.alloc(0) }), ["error no-manifests"]);
    assert.deepEqual([read(files, ["a.yaml", "b.yaml"]), read(files)], [["warning no-manifests"], []]);
  });

  it("is not seen in a snapshot, or in a reference to a Shoot", () => {
    const reference = { kind: "Policy", spec: { target: { apiVersion, kind, name: "shop" } } };
    assert.deepEqual(read({ "a.yaml": shop, "seed.json": listOf(liveShoot("shop")), "b.yaml": reference }), []);
  });
});

describe("a Kustomization", () => {
  const patches = [{ target: { kind: "Shoot" }, patch: "- {op: replace, path: /spec/region, value: x}" }];
  const resources = ["shop.yaml"];
  const beside = (kustomization, ...rest) => read({ "shop.yaml": shop, "kustomization.yaml": kustomization }, ...rest);
  const [refused, noted] = [["error kustomization-ignored"], ["warning kustomization-ignored"]];

  for (const [name, kustomization] of Object.entries({
    patches: { apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization", resources, patches },
    "patches, and no kind": { resources, patches },
    "a patch in a file": { resources, patchesStrategicMerge: ["p.txt"] },
    replacements: { resources, replacements: [{ path: "r.txt" }] },
    components: { resources, components: ["../big"] },
    "a name prefix": { resources, namePrefix: "eu-" },
    "another namespace": { resources, namespace: "garden-prod" },
    "a resource that was not read": { resources: [...resources, "../base"] },
    "a Shoot's file left out": { resources: [] },
  })) {
    it(`is an error with ${name}`, () => assert.deepEqual(beside(kustomization), refused));
  }

  it("is only noted where it changes no Shoot", () => {
    const other = [{ target: { kind: "Deployment" }, patch: "" }];
    assert.deepEqual(beside({ resources, namespace: "garden-dev", patches: other }), noted);
    const app = { "app/kustomization.yaml": { resources: ["d.yaml"], namePrefix: "a" }, "app/d.yaml": { kind: "Job" } };
    assert.deepEqual(read({ "shop.yaml": shop, ...app }), noted);
  });

  it("is an error as an overlay, as Flux's, and where it cannot be parsed", () => {
    const overlay = { "base/shop.yaml": shop, "eu/kustomization.yml": { resources: ["../base"], patches } };
    const flux = { apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", spec: { patches } };
    assert.deepEqual([read(overlay), beside(flux), beside("a: [")], [refused, refused, ["error input-syntax"]]);
  });

  it("counts without being named, but not for its saved output", () => {
    const files = { "shop.yaml": shop, "out.yaml": shop, Kustomization: { resources, patches } };
    assert.deepEqual([read(files, ["shop.yaml"]), read(files, ["out.yaml"])], [refused, []]);
  });
});

describe("a placeholder", () => {
  const withImage = (text) => shop.replace("1877.4.0", () => text);
  for (const text of [
    "${IMAGE_VERSION}",
    "1877.${MINOR:=4}.0",
    "$IMAGE_VERSION",
    "$(image.version)",
    '"{{ .Values.version }}"',
    "<no value>",
    "<%= version %>",
    "<path:kv/images#version>",
    "(( images.version ))",
    "#@ data.values.version",
  ]) {
    it(`${text} is an error`, () =>
      assert.deepEqual(read({ "a.yaml": withImage(text) }), ["error unrendered-template"]));
  }

  it("is named as one where it also breaks the schema or the syntax", () => {
    for (const text of [
      shop.replace("maximum: 5", "maximum: ${MAX}"),
      shop.replace("1.33.4", "${KUBERNETES}"),
      shop.replace("maximum: 5", "zones: [${ZONE}]"),
      shop.replace("maximum: 5", "${MORE}"),
    ]) {
      assert.deepEqual(read({ "a.yaml": text }), ["error unrendered-template"], text);
    }
  });

  it("has its field and line, and no roll to approve", async () => {
    const files = { "a.yaml": withImage("${V}"), "eu.json": listOf(liveShoot("shop")) };
    const { status, stdout, stderr } = await runCli(["forecast", "a.yaml", "--live", "eu.json"], files);
    const line = shop.split("\n").findIndex((each) => each.includes("1877.4.0")) + 1;
    assert.deepEqual([status, stdout], [1, "No forecast: 1 error.\n"]);
    assert.match(stderr, new RegExp(`a.yaml:${line}:\\d+: garden-dev/shop: \\S+image.version holds a placeholder`));
  });

  it("is an error in an extension's release, and nowhere else in its manifest", () => {
    const deployment = (values) => ({
      apiVersion: "core.gardener.cloud/v1",
      kind: "ControllerDeployment",
      metadata: { name: "provider-aws" },
      helm: { ociRepository: { ref: "example.org/provider-aws:v1.60.0" }, values },
    });
    assert.deepEqual(read({ "a.yaml": deployment({ image: { tag: "${V}" } }) }), ["error unrendered-template"]);
    assert.deepEqual(read({ "a.yaml": deployment({ replicas: "${N}" }) }), []);
  });

  it("is left to annotations, scripts and extensions", () => {
    const shoot = shootNamed("shop");
    shoot.metadata.annotations = { link: "${HOST}" };
    shoot.spec.extensions = [{ type: "a", providerConfig: { format: "{{.Time}}" } }];
    shoot.spec.provider.workers[0].providerConfig = { userData: "echo ${HOME}" };
    assert.deepEqual(read({ "a.yaml": shoot }), []);
  });
});

describe("a large file among the manifests", () => {
  const numbers = JSON.stringify(Array(1_000_000).fill(1));

  it("is skipped if it was merely found, and refused if it is named", () => {
    const files = { "a.yaml": shop, "data.json": numbers };
    assert.deepEqual([read(files), read(files, ["a.yaml", "data.json"])], [[], ["error input-too-large"]]);
  });

  it("is an error, and no crash, with a fault in each of very many values", () => {
    const shoot = shootNamed("shop");
    shoot.spec.provider.workers[0].zones = Array(150_000).fill(1);
    assert.deepEqual(read({ "a.json": JSON.stringify(shoot) }), ["error invalid-value"]);
  });

  it("gets no more than a thousand errors", () => {
    assert.equal(read({ "a.json": JSON.stringify(Array(3000).fill({ kind: "Shot" })) }).length, 1000);
  });
});
