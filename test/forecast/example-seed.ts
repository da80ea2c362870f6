import assert from "node:assert/strict";
import { liveFleetOf } from "../../features/forecast/plan/live-fleet";
import { version } from "../../gardener/version";
import { cloudProfileSchema } from "../../objects/cloud-profile";
import { shootSchema } from "../../objects/shoot";
import { forecastFleet } from "../../planner/seeds/forecast-fleet";

export const NAMESPACE = "shoot--dev--shop";
/** Gardener's own code gives these two keys for the pool of `storedShoot()`. */
export const KEY_1 = "gardener-node-agent-cpu-6d652";
export const KEY_2 = "gardener-node-agent-cpu-8ccc10ad0be0dec6";
export const NOW = new Date("2026-01-01T00:00:00Z");

export function profile() {
  const inPlaceUpdates = { supported: true, minVersionForUpdate: "1877.0.0" };
  return {
    kind: "CloudProfile",
    metadata: { name: "example" },
    spec: {
      kubernetes: {
        versions: [
          ...["1.30.9", "1.33.4", "1.33.5", "1.34.1", "1.35.0"].map((version) => ({ version })),
          { version: "1.33.6", classification: "preview" },
        ],
      },
      machineImages: [
        {
          name: "gardenlinux",
          versions: [
            { version: "1592.9.0" },
            { version: "1877.4.0", inPlaceUpdates },
            { version: "1877.5.0", inPlaceUpdates },
            { version: "1877.6.0", classification: "deprecated" },
            { version: "2000.0.0", classification: "preview" },
            { version: "2100.0.0", architectures: ["arm64"] },
          ],
        },
      ],
      machineTypes: [
        { name: "m5.large", cpu: "2", memory: "4Gi" },
        { name: "m5.xlarge", cpu: "4", memory: "4Gi" },
      ],
    },
  };
}

/** A Shoot as Gardener stores it, after the edits. Each edit gets the Shoot and its first pool. */
export function storedShoot(...edits) {
  const shoot = {
    metadata: { name: "shop", namespace: "garden-dev" },
    spec: {
      cloudProfile: { name: "example" },
      kubernetes: {
        version: "1.33.4",
        kubeProxy: { enabled: true, mode: "IPTables" },
        kubelet: {
          failSwapOn: true,
          imageGCHighThresholdPercent: 50,
          imageGCLowThresholdPercent: 40,
          serializeImagePulls: true,
          imageMinimumGCAge: "2m0s",
          kubeReserved: { cpu: "80m", memory: "1Gi", pid: "20k" },
        },
      },
      provider: {
        type: "aws",
        workers: [
          {
            name: "cpu",
            minimum: 2,
            maximum: 5,
            zones: ["a", "b"],
            cri: { name: "containerd" },
            machine: { type: "m5.large", image: { name: "gardenlinux", version: "1877.4.0" } },
            volume: { size: "50Gi", type: "gp3" },
          },
        ],
      },
      systemComponents: { nodeLocalDNS: { enabled: true } },
    },
    status: {
      seedName: "eu",
      credentials: {
        rotation: { certificateAuthorities: { phase: "Completed", lastInitiationTime: "2025-03-04T05:06:07Z" } },
      },
    },
  };
  for (const edit of edits) edit?.(shoot, shoot.spec.provider.workers[0]);
  return shoot;
}

/** An edit that sets dotted paths; `pool.` starts in the first pool, and undefined removes. */
export function set(values) {
  return (shoot, pool) => {
    for (const [path, value] of Object.entries(values)) {
      const keys = path.replace(/^kubelet\./, "spec.kubernetes.kubelet.").split(".");
      let parent = keys[0] === "pool" ? { pool } : shoot;
      for (const key of keys.slice(0, -1)) {
        parent[key] ??= {};
        parent = parent[key];
      }
      if (value === undefined) delete parent[keys.at(-1)];
      else parent[keys.at(-1)] = structuredClone(value);
    }
  };
}

export function annotate(operation) {
  return set({ "metadata.annotations": { "gardener.cloud/operation": operation } });
}

export function cluster(shoot, running = "1.140.5") {
  const status = { ...shoot.status, gardener: { version: `v${running}` } };
  return {
    apiVersion: "extensions.gardener.cloud/v1alpha1",
    kind: "Cluster",
    metadata: { name: `shoot--dev--${shoot.metadata.name}` },
    spec: { shoot: { ...shoot, status }, cloudProfile: profile() },
  };
}

export function secret(text, namespace = NAMESPACE) {
  const metadata = { name: "worker-pools-operatingsystemconfig-hashes", namespace };
  return { apiVersion: "v1", kind: "Secret", metadata, data: { pools: Buffer.from(text).toString("base64") } };
}

const nodeLabels = (key) => ({
  "worker.gardener.cloud/pool": "cpu",
  "worker.gardener.cloud/gardener-node-agent-secret-name": key,
});

export function worker(key, fields = {}) {
  const spec = { pools: [{ name: "cpu", labels: nodeLabels(key), ...fields }] };
  const metadata = { name: "shop", namespace: NAMESPACE };
  return { apiVersion: "extensions.gardener.cloud/v1alpha1", kind: "Worker", metadata, spec };
}

export function machine(name, key) {
  const spec = { nodeTemplate: { metadata: { labels: nodeLabels(key) } } };
  return {
    apiVersion: "machine.sapcloud.io/v1alpha1",
    kind: "Machine",
    metadata: { name, namespace: NAMESPACE },
    spec,
  };
}

export function target({ to = "1.140.5", gates = {}, profiles = [], admission = undefined } = {}) {
  const cloudProfiles = profiles.map((it) => cloudProfileSchema.parse(it));
  return { gardenerVersion: version(to), featureGates: gates, cloudProfiles, admission, now: NOW };
}

export function manifest(shoot) {
  return { shoot: shootSchema.parse(shoot), locate: (path) => ({ file: path.join(".") }) };
}

export function forecastOf(objects, shoots = [], { base = [], newShoots = [], ...settings } = {}) {
  const input = { live: liveFleetOf(objects), manifests: shoots.map(manifest), base: base.map(manifest), newShoots };
  return forecastFleet(input, target(settings));
}

/** The Cluster and secret of a shoot whose pools are on `v1` (stores 1), `v1+2` (stores both) or `v2`. */
export function settled(shoot, state = "v2", running = "1.140.5") {
  const reconciled = (text, NewWorkerPoolHash) =>
    forecastOf([cluster(shoot, running), secret(text)], [], { to: running, gates: { NewWorkerPoolHash } }).shoots[0]
      .poolHashes;
  const pools = shoot.spec.provider.workers.map(
    ({ name }) => `- {name: "${name}", currentVersion: ${state === "v2" ? 2 : 1}}`,
  );
  const text = reconciled(`pools:\n${pools.join("\n")}`, state !== "v1");
  return [cluster(shoot, running), ...(text === null ? [] : [secret(text)])];
}

/** The forecast of an edit to `storedShoot(given)`, with its first pool's entry spread into it. */
export function change(edit, { given = undefined, state = "v2", from = undefined, extra = [], ...settings } = {}) {
  const live = settled(storedShoot(given), state, from ?? settings.to);
  const gates = { NewWorkerPoolHash: state !== "v1" };
  const forecast = forecastOf([...live, ...extra], edit ? [storedShoot(given, edit)] : [], { gates, ...settings });
  return { ...forecast, ...forecast.pools[0] };
}

export function codes({ findings }) {
  return findings.map(({ code }) => code);
}

/** Asserts that the manifest is refused for exactly this field, and that the shoot gets no verdict. */
export function assertRejected({ findings, pools }, path, message = /./) {
  const errors = findings.filter(({ severity }) => severity === "error");
  assert.deepEqual(
    errors.map(({ location }) => location.file),
    [path.replace(/^pool/, "spec.provider.workers.0")],
  );
  assert.match(errors[0].message, message);
  assert.deepEqual(pools, []);
}
