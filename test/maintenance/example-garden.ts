import { listOf, runCli } from "../cli/run-cli";

export const DAY = 86_400_000;

/** Midnight in UTC, this many days from today. */
export const inDays = (days: number) => new Date((Math.floor(Date.now() / DAY) + days) * DAY).toISOString();

const offered = (versions) =>
  Object.entries(versions).map(([version, more]) =>
    typeof more === "string" ? { version, expirationDate: more } : { version, ...more },
  );

/** Each version maps to its expiry, or to its other fields. */
export function profileWith({ images = { "1877.4.0": {} }, kubernetes = { "1.34.1": {} }, strategy = "minor" } = {}) {
  return {
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "CloudProfile",
    metadata: { name: "local" },
    spec: {
      type: "local",
      kubernetes: { versions: offered(kubernetes) },
      machineImages: [{ name: "gardenlinux", updateStrategy: strategy, versions: offered(images) }],
      machineTypes: ["small", "large"].map((name) => ({ name, cpu: "2", memory: "8Gi" })),
    },
  };
}

/** A Shoot with one pool of three nodes, as the API server stores it. */
export function shootWith(name = "shop", { auto = false, window = ["220000+0000", "230000+0000"], edit } = {}) {
  const pool = {
    name: "web",
    machine: { type: "small", architecture: "amd64", image: { name: "gardenlinux", version: "1877.4.0" } },
    cri: { name: "containerd" },
    minimum: 3,
    maximum: 3,
  };
  const kubelet = {
    failSwapOn: true,
    imageGCHighThresholdPercent: 50,
    imageGCLowThresholdPercent: 40,
    kubeReserved: { cpu: "80m", memory: "1Gi", pid: "20k" },
  };
  const shoot = {
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "Shoot",
    metadata: { name, namespace: "garden-dev" },
    spec: {
      cloudProfile: { kind: "CloudProfile", name: "local" },
      kubernetes: { version: "1.34.1", kubelet },
      maintenance: {
        autoUpdate: { kubernetesVersion: auto, machineImageVersion: auto },
        timeWindow: { begin: window[0], end: window[1] },
      },
      provider: { type: "local", workers: [pool] },
    },
  };
  edit?.(shoot, pool);
  return shoot;
}

export function seedOf(shoots, cloudProfile, gardener = "1.155.2") {
  const status = {
    gardener: { version: `v${gardener}` },
    seedName: "eu",
    lastOperation: { type: "Reconcile", state: "Succeeded" },
  };
  return listOf(
    shoots.map((shoot) => ({
      apiVersion: "extensions.gardener.cloud/v1alpha1",
      kind: "Cluster",
      metadata: { name: `shoot--dev--${shoot.metadata.name}` },
      spec: { cloudProfile, shoot: { ...shoot, status: { ...status, ...shoot.status } } },
    })),
  );
}

/** Runs a command on the seed, with the manifests if there are any. */
export function run(command, seed, flags = [], manifests = [], files = {}) {
  const named = manifests.length > 0 ? ["manifests.json"] : [];
  return runCli([command, ...named, "--live", "seed.json", ...flags], {
    "seed.json": seed,
    "manifests.json": listOf(manifests),
    ...files,
  });
}

export const codesOf = ({ findings }) => findings.map(({ code }) => code).filter((code) => code !== "version-assumed");
