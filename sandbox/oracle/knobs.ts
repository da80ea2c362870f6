// The fields that random Shoots and edits set. Many are hashed by nothing, which is what would show a false alarm.
import { imageVersions, kubernetesVersions, type Provider } from "./random-profile";

/** A dotted path and the values that it may take. Undefined leaves the field out. */
export type Knob = readonly [path: string, values: readonly unknown[]];

const unset = undefined;
const optional = (path: string, ...values: unknown[]): Knob => [path, [unset, ...values]];
const under = (prefix: string, knobs: readonly Knob[]): Knob[] =>
  knobs.map(([path, values]) => [`${prefix}.${path}`, values]);

const kubelet = [
  optional("kubeReserved", {}, { cpu: "80m", memory: "1Gi", pid: "20k" }),
  optional("kubeReserved.cpu", "80m", "100m", "0.1", 0.1, 1, "1000m"),
  optional("kubeReserved.memory", "1Gi", "1024Mi", "1073741824", "1.5Gi", "1536Mi", "1G", "2e9"),
  optional("kubeReserved.ephemeralStorage", "1Gi", "0", "5G"),
  optional("kubeReserved.pid", "20k", "20000", 20000, "1k"),
  optional("evictionHard", {}),
  optional("evictionHard.memoryAvailable", "100Mi", "5%", "200Mi"),
  optional("evictionHard.imageFSAvailable", "5%", "10%"),
  optional("evictionHard.imageFSInodesFree", "5%", "10%"),
  optional("evictionHard.nodeFSAvailable", "5%", "1Gi"),
  optional("evictionHard.nodeFSInodesFree", "5%", "10%"),
  optional("evictionSoft.memoryAvailable", "200Mi", "10%"),
  optional("evictionMinimumReclaim.memoryAvailable", "0Mi", "50Mi"),
  optional("cpuManagerPolicy", "none", "static"),
  optional("cpuCFSQuota", true, false),
  optional("maxPods", 64, 110),
  optional("podPidsLimit", 2048),
  optional("failSwapOn", true, false),
  optional("imageGCHighThresholdPercent", 50, 80),
  optional("serializeImagePulls", true, false),
  optional("containerLogMaxSize", "10Mi", "100Mi"),
  optional("protectKernelDefaults", true, false),
];

const [first, second] = [
  { name: "data", size: "20Gi", type: "fast" },
  { name: "logs", size: "30Gi", type: "slow" },
];

const dataVolumes = optional(
  "dataVolumes",
  [first],
  [{ ...first, size: "25Gi" }],
  [{ ...first, name: "renamed" }],
  [{ ...first, type: "slow" }],
  [{ ...first, encrypted: true }],
  [{ ...first, encrypted: false }],
  [first, second],
  [second, first],
);

export const shootKnobs: readonly Knob[] = [
  ["kubernetes.version", [...kubernetesVersions, ...kubernetesVersions.slice(0, 4), "1.33", "1.34", "1", unset]],
  ...under("kubernetes.kubelet", kubelet),
  optional("kubernetes.kubeProxy.mode", "IPTables", "IPVS", "NFTables"),
  optional("kubernetes.kubeProxy.enabled", true, false),
  optional("kubernetes.kubeProxy", { mode: "IPVS" }, { mode: "IPVS", enabled: true }),
  optional("systemComponents.nodeLocalDNS", { enabled: true }, { enabled: false }),
  optional("systemComponents.nodeLocalDNS.enabled", true, false),
  optional("provider.workersSettings.sshAccess.enabled", true, false),
  optional("provider.workersSettings.sysctls", { "vm.swappiness": "10" }),
  optional("kubernetes.kubeAPIServer.eventTTL", "2h"),
  optional("systemComponents.coreDNS.autoscaling.mode", "horizontal", "cluster-proportional"),
  optional("kubernetes.clusterAutoscaler.scaleDownUtilizationThreshold", 0.6),
  optional("maintenance.autoUpdate", { kubernetesVersion: false, machineImageVersion: false }),
  optional("purpose", "development", "production"),
];

const anyPool: readonly Knob[] = [
  ["machine.type", ["small", "medium", "large", "arm"]],
  optional("machine.image", { name: "gardenlinux" }, { name: "ubuntu" }, { name: "ubuntu", version: imageVersions[1] }),
  ...imageVersions.map((version): Knob => ["machine.image", [{ name: "gardenlinux", version }]]),
  ["machine.image", ["1877", "1877.4"].map((version) => ({ name: "gardenlinux", version }))],
  optional("machine.architecture", "amd64"),
  ["volume.size", ["50Gi", "050Gi", "80Gi"]],
  ["volume.type", ["fast", "slow"]],
  optional("volume.encrypted", true, false),
  dataVolumes,
  optional("cri", { name: "containerd" }, { name: "containerd", containerRuntimes: [{ type: "gvisor" }] }),
  optional("kubernetes.version", "1.33.4", "1.33.4", "1.33.9", "1.33", "1.34.2"),
  optional("kubernetes.kubelet", {}),
  optional("kubernetes", {}),
  ...under("kubernetes.kubelet", kubelet),
  optional("updateStrategy", "AutoRollingUpdate", "AutoInPlaceUpdate", "ManualInPlaceUpdate"),
  ["zones", [["a"], ["a", "b"], ["a", "b", "c"]]],
  ["maximum", [6, 9]],
  ["minimum", [0, 3]],
  optional("maxSurge", 0, 2, "25%"),
  optional("systemComponents.allow", true),
  optional(
    "machine.image.providerConfig",
    { kind: "ImageConfig", flavour: "a" },
    { kind: "ImageConfig", flavour: "b" },
  ),
  optional("maxUnavailable", 0, 1, "50%"),
  optional("labels", { tier: "a" }, { tier: "b" }),
  optional("annotations", { note: "a" }),
  optional("taints", [{ key: "tier", effect: "NoSchedule" }]),
  optional("sysctls", { "vm.swappiness": "1" }),
  optional("machineControllerManager.machineDrainTimeout", "10m"),
  optional("priority", 10),
];

const [rolling, quiet] = [
  { name: "rack", value: "1", triggerRollingOnUpdate: true },
  { name: "team", value: "a" },
];

const openstack = under("providerConfig", [
  optional("serverGroup", { policy: "soft-anti-affinity" }, { policy: "anti-affinity" }),
  optional(
    "machineLabels",
    [rolling],
    [quiet],
    [{ ...rolling, value: "2" }],
    [{ ...rolling, triggerRollingOnUpdate: false }],
    [rolling, quiet],
    [rolling, { ...quiet, triggerRollingOnUpdate: true }],
    [{ ...quiet, triggerRollingOnUpdate: true }, rolling],
  ),
  optional("additionalSecurityGroups", [], ["one"], ["one", "two"], ["two", "one"]),
  optional("nodeTemplate", { capacity: { cpu: "2", gpu: "0", memory: "8Gi" } }, { virtualCapacity: { dongle: "1" } }),
]);

const noVolume = optional("volume", { size: "50Gi" });

/** A provider's own knobs are listed several times, so that they are turned about as often as the kubelet's. */
export const poolKnobs: Readonly<Record<Provider, readonly Knob[]>> = {
  local: [...anyPool, noVolume, optional("providerConfig.anything", "a", "b")],
  openstack: [...anyPool, noVolume, ...openstack, ...openstack, ...openstack, ...openstack],
  alicloud: [
    ...anyPool,
    ...Array.from({ length: 6 }, () => [dataVolumes, optional("volume.encrypted", true, false)]).flat(),
  ],
};
