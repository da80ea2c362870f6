import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import Ajv from "ajv";
import { dump } from "js-yaml";
import jsonata from "jsonata";
import { runProcess } from "../../sandbox/processes";
import { ensureCached } from "../../sandbox/tools/cache";
import { requireDownloads } from "../../sandbox/tools/find-tool";
import { profileWith } from "../maintenance/example-garden";
import { shootOf } from "../report/example-fleet";
import { recipe } from "./recipes";

/** Each package's validators are generated from that project's own CRDs or OpenAPI description. */
const packages = { "fluxcd.io": "@kubernetes-models/flux-cd", "argoproj.io": "@kubernetes-models/argo-cd" };

function validate(object) {
  const [, name = "kubernetes-models"] =
    Object.entries(packages).find(([group]) => object.apiVersion.includes(group)) ?? [];
  const Model = require(`${name}/${object.apiVersion}/${object.kind}`)[object.kind];
  new Model(object).validate();
}

describe("the recipes' manifests", () => {
  for (const file of [
    "flux/sync.yaml",
    "argo-cd/application.yaml",
    "pulumi-operator/retry.yaml",
    "pulumi-operator/service-account.yaml",
  ]) {
    it(`in ${file} are valid by their tool's schema`, () => recipe(file).forEach(validate));
  }

  it("would fail that check with a field missing or of another type", () => {
    const [, sync] = recipe("flux/sync.yaml");
    assert.throws(() => validate({ ...sync, spec: { ...sync.spec, prune: undefined } }), /prune/);
    const [application] = recipe("argo-cd/application.yaml");
    assert.throws(() => validate({ ...application, spec: { ...application.spec, project: 1 } }), /project/);
  });

  it("let Flux and Argo CD follow the branch that the workflow pushes, and delete no Shoot", () => {
    const [, branch] = /refs\/heads\/(\S+)/.exec(recipe("flux/merge.yaml")[0].jobs.promote.steps.at(-1).run);
    const [[source, sync], [{ spec }]] = [recipe("flux/sync.yaml"), recipe("argo-cd/application.yaml")];
    assert.deepEqual([source.spec.ref.branch, spec.source.targetRevision], [branch, branch]);
    assert.deepEqual([sync.spec.prune, spec.syncPolicy.automated.prune], [false, false]);
  });
});

describe("the Stacks for the Pulumi Kubernetes Operator", () => {
  const stacks = ["landscape", "per-seed"].flatMap((file) => recipe(`pulumi-operator/${file}.yaml`));

  it("mount their kubeconfigs so that a rotation arrives", () => {
    for (const { spec } of stacks) {
      const pod = spec.workspaceTemplate.spec.podTemplate.spec;
      validate({ apiVersion: "v1", kind: "Pod", spec: pod });
      const [
        {
          name,
          volumeMounts: [mount],
        },
      ] = pod.containers;
      assert.deepEqual([spec.secretsRef, name, mount.subPath], [undefined, "pulumi", undefined]);
      assert.ok(pod.volumes.find((volume) => volume.name === mount.name).secret);
    }
  });

  it("are all retried, each time with a new value, by an account that may do it", () => {
    const [job, account, role, binding] = recipe("pulumi-operator/retry.yaml");
    const {
      serviceAccountName,
      containers: [{ args, env }],
    } = job.spec.jobTemplate.spec.template.spec;
    const [, label, value] = /--selector=(\S+)=(\S+)/.exec(args.join(" "));
    for (const { metadata } of stacks)
      assert.deepEqual([metadata.labels[label], metadata.namespace], [value, job.metadata.namespace]);
    assert.deepEqual(
      [args.at(-1), env[0].valueFrom.fieldRef.fieldPath],
      [`pulumi.com/reconciliation-request=$(${env[0].name})`, "metadata.name"],
    );
    assert.deepEqual(
      [serviceAccountName, binding.subjects[0].name, binding.roleRef.name],
      [account.metadata.name, account.metadata.name, role.metadata.name],
    );
    assert.ok(["list", "patch"].every((verb) => role.rules[0].verbs.includes(verb)));
  });
});

/** From Renovate's package, which is not installed, since it needs a later Node.js and hundreds of others. */
async function renovateSchema(version = "44.121.2") {
  const file = "package/renovate-schema.json";
  const folder = await ensureCached(`renovate-schema-${version}`, async (cwd) => {
    requireDownloads();
    mkdirSync(cwd);
    await runProcess("npm", ["pack", "--silent", `renovate@${version}`], { cwd });
    await runProcess("tar", ["-xzf", `renovate-${version}.tgz`, file], { cwd });
  });
  return JSON.parse(readFileSync(path.join(folder, file), "utf8"));
}

describe("the Renovate rule", function () {
  this.timeout(180_000);
  const [config] = recipe("renovate/renovate.json");

  it("is valid by Renovate's schema, and uses only options that it has", async () => {
    const schema = await renovateSchema();
    const ajv = new Ajv({
      strict: false,
      logger: false,
      unicodeRegExp: false,
      inlineRefs: false,
      code: { optimize: false },
    });
    assert.ok(ajv.validate(schema, config), ajv.errorsText());
    assert.ok(!ajv.validate(schema, { customManagers: [{ customType: "pattern" }] }));
    const options = [
      config,
      config.customDatasources.cloudprofile,
      ...config.customManagers,
      ...config.packageRules,
    ].flatMap(Object.keys);
    const text = JSON.stringify(schema);
    assert.deepEqual(
      options.filter((key) => !text.includes(`"${key}":`)),
      [],
    );
  });

  it("finds a pool's image in block and flow style, and no other version", () => {
    const pattern = new RegExp(config.customManagers[0].matchStrings[0], "g");
    for (const flowLevel of [-1, 5]) {
      const found = [...dump(shootOf("shop"), { flowLevel }).matchAll(pattern)].map(({ groups }) => ({ ...groups }));
      assert.deepEqual(found, [{ depName: "gardenlinux", currentValue: "1877.4.0" }]);
    }
  });

  it("offers the CloudProfile's supported versions alone", async () => {
    const images = {
      "1877.4.0": { classification: "deprecated" },
      "1877.5.0": { classification: "supported" },
      "1877.6.0": { classification: "preview" },
    };
    const expression = config.customDatasources.cloudprofile.transformTemplates[0].replace(
      "{{packageName}}",
      "gardenlinux",
    );
    assert.equal(
      JSON.stringify(await jsonata(expression).evaluate(profileWith({ images }))),
      '{"releases":[{"version":"1877.5.0"}]}',
    );
  });
});
