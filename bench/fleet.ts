import { kinds } from "../cluster/kinds";
import { forecastFleet } from "../features/forecast/plan/forecast-fleet";
import { liveFleetOf } from "../features/forecast/plan/live-fleet";
import { POOL_HASHES_SECRET } from "../gardener/pool-hashes";
import { version } from "../gardener/version";
import type { KubeObject } from "../objects/kube-object";
import { KEY_LABEL, POOL_LABEL } from "../objects/worker";

export const poolsPerShoot = 4;
export const runningVersion = "1.140.5";

const core = "core.gardener.cloud/v1beta1";
const time = "2026-01-16T07:40:05Z";
const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));

/** As on a real seed, the copy of the CloudProfile is most of a Cluster. */
export const cloudProfile = {
  apiVersion: core,
  kind: "CloudProfile",
  metadata: { name: "aws", resourceVersion: "1" },
  spec: {
    type: "aws",
    kubernetes: {
      versions: times(20, (at) => ({ version: `1.${30 + (at >> 2)}.${at % 4}`, classification: "supported" })),
    },
    machineImages: [
      {
        name: "gardenlinux",
        versions: times(20, (at) => ({
          version: `1877.${at}.0`,
          classification: "supported",
          architectures: ["amd64", "arm64"],
          cri: [{ name: "containerd", containerRuntimes: [{ type: "gvisor" }] }],
        })),
      },
    ],
    machineTypes: times(150, (at) => ({
      name: `m${at}.large`,
      cpu: `${2 << (at % 5)}`,
      gpu: "0",
      memory: `${8 << (at % 5)}Gi`,
      architecture: "amd64",
      usable: true,
    })),
    regions: times(25, (at) => ({
      name: `region-${at}`,
      zones: [..."abc"].map((zone) => ({ name: `region-${at}${zone}` })),
    })),
    volumeTypes: [{ name: "gp3", class: "standard", usable: true }],
  },
};

function poolsOf(shoot: number) {
  return times(poolsPerShoot, (at) => ({
    name: `pool-${at}`,
    cri: { name: "containerd" },
    machine: {
      type: `m${(shoot + at) % 150}.large`,
      architecture: "amd64",
      image: { name: "gardenlinux", version: `1877.${shoot % 20}.0` },
    },
    minimum: 3,
    maximum: 9,
    maxSurge: 1,
    maxUnavailable: 0,
    volume: { type: "gp3", size: `${50 + (shoot % 200)}Gi` },
    zones: ["region-1a", "region-1b", "region-1c"],
    labels: { team: `team-${shoot % 50}` },
    systemComponents: { allow: true },
    updateStrategy: "AutoRollingUpdate",
  }));
}

/** A Shoot as its owner keeps it. */
export function shootManifest(index: number, reservedCpu = "80m") {
  return {
    apiVersion: core,
    kind: "Shoot",
    metadata: { name: `shoot-${index}`, namespace: `garden-team-${index % 50}` },
    spec: {
      cloudProfile: { kind: "CloudProfile", name: "aws" },
      region: "region-1",
      seedName: "seed-eu",
      kubernetes: {
        version: "1.33.3",
        kubeProxy: { enabled: true, mode: "IPTables" },
        kubelet: {
          failSwapOn: true,
          imageGCHighThresholdPercent: 50,
          kubeReserved: { cpu: reservedCpu, memory: "1Gi", pid: "20k" },
        },
      },
      networking: { type: "calico", pods: "100.96.0.0/11", nodes: "10.250.0.0/16", services: "100.64.0.0/13" },
      provider: { type: "aws", workers: poolsOf(index) },
    },
  };
}

export const namespaceOf = (index: number): string => `shoot--team-${index % 50}--shoot-${index}`;

export const conditions = times(8, (at) => ({
  type: `Condition${at}`,
  status: "True",
  lastTransitionTime: time,
  lastUpdateTime: time,
  reason: "HealthCheckSucceeded",
  message: "Every component that this condition covers answered its last health check in time.",
}));

/** The same profile with as many more machine types as make it about `bytes` long. */
export function largeProfile(bytes: number): object {
  const [type] = cloudProfile.spec.machineTypes;
  const named = (at: number): object => ({ ...type, name: `x${String(at).padStart(5, "0")}.large` });
  const more = Math.round((bytes - JSON.stringify(cloudProfile).length) / (JSON.stringify(named(0)).length + 1));
  const machineTypes = [...cloudProfile.spec.machineTypes, ...times(more, named)];
  return { ...cloudProfile, spec: { ...cloudProfile.spec, machineTypes } };
}

function clusterOf(index: number): KubeObject {
  const gardener = { name: "gardenlet", version: `v${runningVersion}` };
  const status = { gardener, seedName: "seed-eu", technicalID: namespaceOf(index), conditions };
  const seed = { apiVersion: core, kind: "Seed", metadata: { name: "seed-eu" }, status: { conditions } };
  return {
    apiVersion: kinds.cluster.apiVersion,
    kind: "Cluster",
    metadata: { name: namespaceOf(index) },
    spec: { cloudProfile, seed, shoot: { ...shootManifest(index), status } },
  };
}

/** One shoot's Cluster, Secret and Worker, with every pool on hash version 1. */
export function liveObjects(index: number): [cluster: KubeObject, secret: KubeObject, worker: KubeObject] {
  const [cluster, namespace] = [clusterOf(index), namespaceOf(index)];
  const target = {
    gardenerVersion: version(runningVersion),
    featureGates: { NewWorkerPoolHash: false },
    now: new Date(),
  };
  const { pools, shoots } = forecastFleet({ live: liveFleetOf([cluster]), manifests: [] }, target);
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: POOL_HASHES_SECRET, namespace, labels: { persist: "true" } },
    data: { pools: Buffer.from(shoots[0]?.poolHashes ?? "").toString("base64") },
  };
  const workerPools = poolsOf(index).map(({ name, machine, volume, minimum, maximum, zones }) => ({
    ...{ name, volume, minimum, maximum, zones },
    kubernetesVersion: "1.33.3",
    machineType: machine.type,
    machineImage: machine.image,
    labels: { [POOL_LABEL]: name, [KEY_LABEL]: pools.find(({ pool }) => pool === name)?.key.after },
  }));
  const worker = {
    apiVersion: kinds.worker.apiVersion,
    kind: "Worker",
    metadata: { name: `shoot-${index}`, namespace },
    spec: { type: "aws", region: "region-1", pools: workerPools },
  };
  return [cluster, secret, worker];
}
