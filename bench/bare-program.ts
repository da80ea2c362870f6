import { readFileSync } from "node:fs";
import { apiextensions, core, Provider } from "@pulumi/kubernetes";
import { Config } from "@pulumi/pulumi";
import type { KubeObject } from "../objects/kube-object";

// The yardstick of owned-pools.bench.ts: ready-made objects, declared with nothing but Pulumi's Kubernetes provider.
const config = new Config("shootwright");
const provider = new Provider("seed", { kubeconfig: config.require("kubeconfig") });
const objects: KubeObject[] = JSON.parse(readFileSync(config.require("objects"), "utf8"));
for (const { metadata, ...object } of objects) {
  const { name, namespace = "", labels } = metadata;
  const args = { ...object, metadata: { name, namespace, labels: labels ?? {} } };
  const id = `${namespace}/${name}`;
  if (object.kind === "Secret") new core.v1.Secret(id, { ...args, apiVersion: "v1", kind: "Secret" }, { provider });
  else new apiextensions.CustomResource(id, args, { provider });
}
