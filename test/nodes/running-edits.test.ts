import assert from "node:assert/strict";
import { ApiError } from "../../cluster/api-error";
import { wantedObjects } from "../../features/nodes/plan/wanted-objects";
import { NamespaceReader } from "../../features/nodes/read/namespace-reader";
import { readApiServerVersion } from "../../features/nodes/read/read-api-server";
import { error } from "../../findings/finding";
import { FindingsError } from "../../findings/findings-error";
import { redactor } from "../../planner/snapshot/redact";
import { set } from "../forecast/example-seed";
import { shoot } from "./fixtures";
import { applied, bundles, cluster, namespace, plan } from "./offline-plan";

function edited(values) {
  const manifest = shoot();
  set(values)(manifest, manifest.spec.provider.workers[0]);
  return manifest;
}
const planOn = (objects, values = {}) => plan({ here: objects }, undefined, edited(values));
const inSnapshot = redactor({ text: () => "token", unlessPublished: () => "token" });

describe("a live edit to an owned pool", () => {
  const reasons = ({ forecast }) =>
    forecast.pools[0].reasons.map(({ field, before, after }) => `${field} ${before} ${after}`);
  const pods = { "kubelet.maxPods": 200 };

  it("names its fields, against the last write and also from a snapshot", async () => {
    const first = await planOn(await applied(), pods);
    assert.deepEqual([first.verdicts, reasons(first)], [["live"], ["spec.kubernetes.kubelet.maxPods 100 200"]]);
    const written = wantedObjects(first.nodes).map((object) =>
      object.kind === "Secret" ? object : inSnapshot(object),
    );
    const second = await planOn([cluster(), ...bundles, ...written], { ...pods, "pool.labels": { team: "a" } });
    assert.deepEqual(reasons(second), ["spec.provider.workers[cpu].labels.team null a"]);
  });

  it("rewrites no config to record its settings, and goes by the Cluster where there are none", async () => {
    const objects = await applied();
    for (const { metadata } of objects.filter(({ kind }) => kind === "OperatingSystemConfig")) {
      const { settings: _, ...record } = JSON.parse(metadata.annotations["shootwright/applied"]);
      metadata.annotations["shootwright/applied"] = JSON.stringify(record);
    }
    assert.deepEqual(wantedObjects((await planOn(objects, { "pool.maximum": 9 })).nodes), objects.slice(3));
    assert.deepEqual(reasons(await planOn(objects, pods)), ["spec.kubernetes.kubelet.maxPods 100 200"]);
  });
});

describe("an owned pool's kubelet", () => {
  const apiServer = (tag) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "kube-apiserver", namespace },
    spec: {
      template: { spec: { containers: [{ name: "kube-apiserver", image: `example.org:5000/kube-apiserver${tag}` }] } },
    },
  });
  const skew = ({ forecast }) =>
    forecast.findings.filter(({ code }) => code === "kubelet-ahead-of-api-server").map(({ severity }) => severity);
  const withCluster = (version) => [cluster({ shoot: shoot("shop", { version }) }), ...bundles];

  it("must not be newer than the API server's image, whatever the Cluster says", async () => {
    for (const [inCluster, tag, expected] of [
      ["1.33.4", ":v1.32.9", ["error"]],
      ["1.33.4", ":v1.33.3@sha256:0a1b", ["error"]],
      ["1.23.6", ":v1.33.4", []],
      ["1.33.4", ":v1.34.0", []],
      ["1.23.6", "@sha256:0a1b", ["warning"]],
      ["1.33.4", "@sha256:0a1b", []],
    ]) {
      assert.deepEqual(skew(await planOn([...withCluster(inCluster), apiServer(tag)])), expected, tag);
    }
  });

  it("may be as old as the API server, in a Shoot that is newer", async () => {
    const objects = [...withCluster("1.33.4"), apiServer(":v1.33.4")];
    const pinned = await planOn(objects, { "spec.kubernetes.version": "1.34.1", "pool.kubernetes.version": "1.33.4" });
    assert.deepEqual([skew(pinned), pinned.errors], [[], []]);
  });

  it("gets only a warning where it is ahead already", async () => {
    assert.deepEqual(skew(await planOn([...(await applied()), apiServer(":v1.32.9")])), ["warning"]);
  });

  it("is planned without the right to Deployments and from an older snapshot, but not past another failure", async () => {
    const failing = (failure) => readApiServerVersion(new NamespaceReader(() => Promise.reject(failure), namespace));
    assert.equal(await failing(new ApiError("list", 403, "")), undefined);
    assert.equal(await failing(new FindingsError([error("snapshot-incomplete", "", "", "")])), undefined);
    await assert.rejects(failing(new ApiError("list", 500, "")));
  });
});
