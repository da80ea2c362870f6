import type { Forecast } from "../../features/forecast/plan/forecast";
import { forecastShoot } from "../../features/forecast/plan/forecast-shoot";
import { isError } from "../../findings/finding";
import { version } from "../../gardener/version";
import { shootSchema } from "../../objects/shoot";
import { page, table } from "./markdown";

const gardener = "1.140.5";

/** The fields of one AWS shoot with one pool. */
const settings = {
  kubernetes: "1.33.4",
  machineType: "m5.large",
  imageName: "gardenlinux",
  imageVersion: "1877.4.0",
  cri: "containerd",
  volume: { size: "50Gi", type: "gp3", encrypted: false },
  nodeLocalDns: true,
  proxyMode: "IPTables",
  kubelet: {},
  pool: {},
  operation: "",
};

type Settings = typeof settings;
type Edit = readonly [title: string, edit: Partial<Settings>, given?: Partial<Settings>];

const edits: readonly Edit[] = [
  ["Kubernetes minor", { kubernetes: "1.34.1" }],
  ["Kubernetes patch", { kubernetes: "1.33.5" }],
  ["`machine.type`", { machineType: "m5.xlarge" }],
  ["`machine.image.name`", { imageName: "ubuntu" }],
  ["`machine.image.version`", { imageVersion: "1877.5.0" }],
  ["`volume.size`", { volume: { ...settings.volume, size: "60Gi" } }],
  ["`volume.type`", { volume: { ...settings.volume, type: "io2" } }],
  ["`volume.encrypted`", { volume: { ...settings.volume, encrypted: true } }],
  ["`dataVolumes`", { pool: { dataVolumes: [{ name: "data", size: "10Gi" }] } }],
  ["The pool's `providerConfig`", { pool: { providerConfig: { volume: { iops: 4000 } } } }],
  ["`cri.name`", { cri: "containerd" }, { cri: "docker" }],
  ["Operation `rotate-ca-start`", { operation: "rotate-ca-start" }],
  ["Operation `rotate-serviceaccount-key-start`", { operation: "rotate-serviceaccount-key-start" }],
  ["Operation `rotate-ssh-keypair`", { operation: "rotate-ssh-keypair" }],
  ["Operation `rollout-workers`", { operation: "rollout-workers=cpu" }],
  ["`nodeLocalDNS.enabled`, below Kubernetes 1.34 or with IPVS", { nodeLocalDns: false }],
  ["`nodeLocalDNS.enabled`, from Kubernetes 1.34", { nodeLocalDns: false }, { kubernetes: "1.34.1" }],
  [
    "kube-proxy to or from IPVS, with node-local-dns, from Kubernetes 1.34",
    { proxyMode: "IPVS" },
    { kubernetes: "1.34.1" },
  ],
  ["`kubeReserved`", { kubelet: { kubeReserved: { cpu: "100m" } } }],
  [
    "`systemReserved` (hashed from 1.102 to 1.140)",
    { kubelet: { systemReserved: { cpu: "50m" } } },
    { kubernetes: "1.30.9" },
  ],
  ["`evictionHard`", { kubelet: { evictionHard: { memoryAvailable: "200Mi" } } }],
  ["`cpuManagerPolicy`", { kubelet: { cpuManagerPolicy: "static" } }],
  ["Another kubelet field, such as `maxPods`", { kubelet: { maxPods: 200 } }],
  ["`sysctls`", { pool: { sysctls: { "vm.swappiness": "1" } } }],
  ["`caBundle`", { pool: { caBundle: "PEM" } }],
  [
    "`labels`, `annotations`, `taints`",
    { pool: { labels: { a: "b" }, annotations: { a: "b" }, taints: [{ key: "a", effect: "NoSchedule" }] } },
  ],
  [
    "`minimum`, a higher `maximum`, `maxSurge`, an added zone that leaves each zone its nodes",
    { pool: { minimum: 2, maximum: 9, maxSurge: 2, zones: ["a", "b"] } },
  ],
  ["A `maximum`, or a zone's share of it, below the running nodes", { pool: { minimum: 0, maximum: 0 } }],
  ["The pool's name", { pool: { name: "general" } }],
];

const states = [
  { title: "Version 1", hashVersion: 1, gate: false, inPlace: false },
  { title: "Version 1, both keys stored", hashVersion: 1, gate: true, inPlace: false },
  { title: "Version 2", hashVersion: 2, gate: true, inPlace: false },
  { title: "In place", hashVersion: 2, gate: true, inPlace: true },
] as const;

/** The planner's own answer to each edit. */
export function rollTriggers(): string {
  const rows = edits.map((edit) => [edit[0], ...states.map((state) => outcome(forecastOf(edit, state)))]);
  return page(
    "Roll triggers",
    `The forecast's verdict on each edit to a pool on AWS under Gardener ${gardener}, by the pool's hash version. ` +
      "[What replaces nodes](../roll-triggers.md) has the other providers and versions, and the causes outside the Shoot.",
    [table(["Edit", ...states.map(({ title }) => title)], rows)],
  );
}

function forecastOf([, edit, given]: Edit, { hashVersion, gate, inPlace }: (typeof states)[number]): Forecast {
  const target = { gardenerVersion: version(gardener), featureGates: { NewWorkerPoolHash: gate }, now: new Date(0) };
  const live = { namespace: "shoot--dev--shop", shoot: shootOf({ ...settings, ...given }, inPlace) };
  // One reconcile fills in the keys that a settled pool has stored.
  const [settled] = forecastShoot(
    { ...live, poolHashes: `pools: [{name: cpu, currentVersion: ${hashVersion}}]` },
    undefined,
    target,
  ).shoots;
  const manifest = { shoot: shootOf({ ...settings, ...given, ...edit }, inPlace) };
  return forecastShoot({ ...live, poolHashes: settled?.poolHashes ?? undefined }, manifest, target);
}

function outcome({ pools, findings }: Forecast): string {
  if (findings.some(isError)) return "refused";
  const texts = pools.map(({ verdict, key, hashVersion }) => {
    if (verdict !== "roll") return verdict;
    if (hashVersion.before !== hashVersion.after) return `roll, to version ${hashVersion.after}`;
    return key.before === key.after ? "roll, same key" : "roll";
  });
  return texts.join(" and ");
}

function shootOf(given: Settings, inPlace: boolean): ReturnType<typeof shootSchema.parse> {
  const pool = {
    name: "cpu",
    minimum: 1,
    maximum: 3,
    zones: ["a"],
    machine: { type: given.machineType, image: { name: given.imageName, version: given.imageVersion } },
    cri: { name: given.cri },
    volume: given.volume,
    updateStrategy: inPlace ? "AutoInPlaceUpdate" : "AutoRollingUpdate",
    ...given.pool,
  };
  const kubelet = { kubeReserved: { cpu: "80m", memory: "1Gi", pid: "20k" }, ...given.kubelet };
  return shootSchema.parse({
    metadata: { name: "shop", namespace: "garden-dev", annotations: { "gardener.cloud/operation": given.operation } },
    spec: {
      kubernetes: { version: given.kubernetes, kubelet, kubeProxy: { enabled: true, mode: given.proxyMode } },
      provider: { type: "aws", workers: [pool] },
      systemComponents: { nodeLocalDNS: { enabled: given.nodeLocalDns } },
    },
  });
}
