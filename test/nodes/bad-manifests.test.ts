import assert from "node:assert/strict";
import { listOf, runCli } from "../cli/run-cli";
import { cloudProfile, shoot } from "./fixtures";
import { bundles, cluster, plan } from "./offline-plan";

const here = [cluster(), ...bundles];
const taints = [{ key: "gpu", effect: "Nope" }];

/** A Shoot with the pools `cpu` and `gpu`. The edit gets both, and its `spec.kubernetes`. */
function edited(edit) {
  const manifest = shoot("shop", { pools: ["cpu", "gpu"] });
  edit(...manifest.spec.provider.workers, manifest.spec.kubernetes);
  return manifest;
}

describe("the errors of an owned shoot's manifest", () => {
  it("come at once from admission and from the node configuration", async () => {
    const manifest = edited((cpu, gpu, { kubelet }) => {
      cpu.volume.size = "50G";
      gpu.taints = taints;
      kubelet.maxPods = -1;
    });
    const { errors, nodes } = await plan({ here }, undefined, manifest);
    assert.deepEqual(
      [errors, nodes],
      [["change-rejected", "kubelet-setting-invalid", "node-taint-invalid"], undefined],
    );
  });

  it("come beside what the seed lacks", async () => {
    const manifest = edited((cpu) => Object.assign(cpu, { taints }));
    const { errors } = await plan({ here: [cluster()] }, undefined, manifest);
    assert.ok(errors.length > 1 && errors.includes("node-taint-invalid"), errors.join());
  });

  it("name each field once", async () => {
    for (const edit of [
      (cpu) => Object.assign(cpu, { kubeletDataVolumeName: "none" }),
      (cpu) => Object.assign(cpu, { cri: { name: "rkt" } }),
      (cpu) => Object.assign(cpu.machine, { image: { name: "other" } }),
      (_cpu, _gpu, kubernetes) => Object.assign(kubernetes, { version: "1.29" }),
    ]) {
      const { errors } = await plan({ here }, undefined, edited(edit));
      assert.equal(errors.length, 1, `${edit}: ${errors}`);
    }
  });

  it("come beside those of a manifest that cannot be parsed", async () => {
    for (const broken of ["kind: Shoot\nspec: [", { ...shoot("blog"), spec: {} }]) {
      const result = await runCli(["plan", "--landscape", "l.json", "-o", "json"], {
        "l.json": {
          apiVersion: "shootwright/v1",
          kind: "Landscape",
          gardenerVersion: "1.140.5",
          clusters: { here: { snapshot: "here.json" } },
          seeds: [{ cluster: "here", shoots: [{ manifests: ["shoots"], owner: "stack" }] }],
        },
        "here.json": listOf(here),
        "shoots/profile.json": cloudProfile,
        "shoots/blog.yaml": broken,
        "shoots/shop.json": edited((cpu) => Object.assign(cpu, { taints })),
      });
      const errors = result.json().findings.filter(({ severity }) => severity === "error");
      assert.deepEqual(
        errors.map(({ location }) => location.file.split("/").at(-1)),
        ["blog.yaml", "shop.json"],
      );
    }
  });
});

describe("an unknown kubelet field of an owned shoot", () => {
  async function findingsOf(edit) {
    const { forecast, nodes } = await plan({ here }, undefined, edited(edit));
    const found = forecast.findings.filter(({ code }) => code === "kubelet-field-unknown");
    return { found, nodes };
  }

  it("is an error if it is close to a known one, at any depth", async () => {
    const { found, nodes } = await findingsOf((_cpu, gpu, { kubelet }) => {
      kubelet.maxPod = 200;
      kubelet.kubeReserved.memmory = "2Gi";
      gpu.kubernetes = { kubelet: { evictionHard: { "memory.available": "1Gi" } } };
    });
    assert.deepEqual(
      found.map(({ severity, fix }) => `${severity}: ${fix}`),
      ["maxPods", "memory", "memoryAvailable"].map((name) => `error: Did you mean ${name}?`),
    );
    assert.equal(new Set(found.map(({ location }) => location.line)).size, 3);
    assert.equal(nodes, undefined);
  });

  it("is otherwise a warning, and feature gates are free", async () => {
    const { found, nodes } = await findingsOf((_cpu, _gpu, { kubelet }) =>
      Object.assign(kubelet, { topologyManagerPolicy: "none", featureGates: { Anything: true } }),
    );
    assert.deepEqual(
      found.map(({ severity, message }) => [severity, message.split(":")[0]]),
      [["warning", "spec.kubernetes.kubelet.topologyManagerPolicy"]],
    );
    assert.ok(nodes);
  });
});
