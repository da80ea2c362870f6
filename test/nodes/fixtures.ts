import path from "node:path";
import { dump } from "js-yaml";
import { scratchFolder, writeFiles } from "../support/scratch";

/** The keys that Gardener 1.140.5 gives the pool of `shoot()`. */
export const keys = { v1: "gardener-node-agent-cpu-6d652", v2: "gardener-node-agent-cpu-c7f0ff04783d502f" };

export const cloudProfile = {
  apiVersion: "core.gardener.cloud/v1beta1",
  kind: "CloudProfile",
  metadata: { name: "local" },
  spec: {
    type: "local",
    kubernetes: { versions: [{ version: "1.33.4" }, { version: "1.23.6" }] },
    machineImages: [{ name: "gardenlinux", versions: [{ version: "1877.4.0" }] }],
    machineTypes: [
      { name: "m5.large", cpu: "2", memory: "8Gi" },
      { name: "m5.xlarge", cpu: "4", memory: "16Gi" },
    ],
  },
};

export function shoot(name = "shop", { type = "m5.large", maxPods = 100, version = "1.33.4", pools = ["cpu"] } = {}) {
  const pool = (poolName) => ({
    name: poolName,
    minimum: 1,
    maximum: 3,
    machine: { type, image: { name: "gardenlinux", version: "1877.4.0" } },
    volume: { type: "gp3", size: "50Gi" },
    cri: { name: "containerd" },
  });
  return {
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "Shoot",
    metadata: { name, namespace: "garden-dev" },
    spec: {
      cloudProfile: { name: "local" },
      region: "local",
      kubernetes: { version, kubelet: { maxPods, kubeReserved: { cpu: "80m", memory: "1Gi", pid: "20k" } } },
      networking: { type: "calico", services: "100.64.0.0/13" },
      provider: { type: "local", workers: pools.map(pool) },
    },
  };
}

/** A landscape file with its manifests, in a scratch folder. Each `write` replaces the fields and files that it names. */
export class TestLandscape {
  readonly folder = scratchFolder({ "cloudprofile.yaml": dump(cloudProfile) });
  readonly file = path.join(this.folder, "landscape.yaml");
  private fields = { apiVersion: "shootwright/v1", kind: "Landscape", gardenerVersion: "1.140.5" };

  write(fields = {}, ...manifests) {
    this.fields = { ...this.fields, ...fields };
    const files = manifests.map((manifest) => [`${manifest.metadata.name}.yaml`, dump(manifest)]);
    writeFiles(this.folder, { "landscape.yaml": dump(this.fields), ...Object.fromEntries(files) });
    return this;
  }

  /** Adds the lines that a refusal printed, as a user would. */
  approve(output) {
    const approved = [...output.matchAll(/^\s+- (\S+@[0-9a-f]+)/gm)].map(([, id]) => id);
    if (approved.length === 0) throw new Error(`nothing to approve in:\n${output}`);
    return this.write({ rolls: { approved } });
  }
}

export const owned = (names, more = {}) => ({
  manifests: ["cloudprofile.yaml", ...names.map((name) => `${name}.yaml`)],
  owner: "stack",
  ...more,
});
