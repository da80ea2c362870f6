import { annotate, cluster, KEY_1, KEY_2, machine, set, settled, storedShoot, worker } from "./example-seed";

const defaults = set({
  "pool.maxSurge": 1,
  "pool.maxUnavailable": 0,
  "pool.machineControllerManager.machineDrainTimeout": "2h0m0s",
});
const inPlace = set({ "pool.updateStrategy": "AutoInPlaceUpdate" });
const bigger = set({ "pool.volume.size": "60Gi" });
const second = (shoot, pool) => shoot.spec.provider.workers.push({ ...pool, name: "gpu" });
const typed = (shoot) => ({ apiVersion: "core.gardener.cloud/v1beta1", kind: "Shoot", ...shoot });

function run(live, manifests, { to = "1.140.5", base = [] } = {}) {
  const list = (items) => ({ apiVersion: "v1", kind: "List", items });
  const files = {
    "live.json": list(live),
    "shoots.json": list(manifests.map(typed)),
    "base.json": list(base.map(typed)),
  };
  const inputs = [
    ...(manifests.length > 0 ? ["shoots.json"] : []),
    ...(base.length > 0 ? ["--base", "base.json"] : []),
  ];
  return {
    files,
    args: ["forecast", ...inputs, "--live", "live.json", "--gardener-version", to, "--check", "-o", "json"],
  };
}

const edit = (given, edits, { state = "v2", extra = [] } = {}) =>
  run([...settled(storedShoot(given), state), ...extra], [storedShoot(given, ...edits)]);

/** Runs of the CLI that need approval. `released-ids.json` has the ids that the first release printed for each. */
export const releasedEdits = {
  "a volume": () => edit(undefined, [bigger]),
  "a volume, with the Worker and Machines": () =>
    edit(defaults, [bigger], { extra: [worker(KEY_2), machine("m", KEY_2)] }),
  "a volume, with the default pace spelled out": () => edit(undefined, [bigger, defaults]),
  "a volume, at a pace that stays": () => edit(set({ "pool.maxUnavailable": "50%" }), [bigger]),
  "a volume, with a lower maximum that may take no node": () => edit(undefined, [bigger, set({ "pool.maximum": 4 })]),
  "a machine type on hash version 1": () =>
    edit(undefined, [set({ "pool.machine.type": "m5.xlarge" })], { state: "v1" }),
  "a Kubernetes minor for two pools": () => edit(second, [set({ "spec.kubernetes.version": "1.34.1" })]),
  "a provider's setting": () => edit(undefined, [set({ "pool.providerConfig.volume.iops": 4000 })]),
  "an unknown provider's setting": () =>
    edit(set({ "spec.provider.type": "other" }), [set({ "pool.providerConfig.a": 1 })]),
  "an in-place update with a surge": () =>
    edit(inPlace, [set({ "kubelet.kubeReserved.cpu": "100m", "pool.maxSurge": 2 })]),
  "a rotation": () => edit(undefined, [annotate("rotate-ca-start")]),
  "a rollout": () => edit(undefined, [annotate("rollout-workers=cpu")]),
  "a removed pool": () => run(settled(storedShoot(second)), [storedShoot()], { base: [storedShoot(second)] }),
  "a deleted Shoot": () => run(settled(storedShoot(defaults)), [], { base: [storedShoot(defaults)] }),
  "a lost secret": () => run([cluster(storedShoot()), worker(KEY_1)], [storedShoot()]),
  "an upgrade": () => run(settled(storedShoot(second), "v1"), [], { to: "1.146.0" }),
  "an unknown version": () => run(settled(storedShoot(defaults)), [storedShoot(defaults, bigger)], { to: "2.0.0" }),
};
