import { main } from "../../cli/main";
import { scratchFolder } from "../support/scratch";

/** Runs the CLI in this process, in a new folder that holds `files`. Objects among them are saved as JSON. */
export async function runCli(args: string[], files = {}, { stdin = "", colour = false, env = {} } = {}) {
  const texts = Object.entries(files).map(([name, content]) => [
    name,
    typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, undefined, 1),
  ]);
  const before = process.cwd();
  process.chdir(scratchFolder(Object.fromEntries(texts)));
  let [stdout, stderr] = ["", ""];
  try {
    const status = await main(args, {
      stdin: async () => Buffer.from(stdin),
      stdout(text) {
        stdout += text;
      },
      stderr(text) {
        stderr += text;
      },
      env,
      colour: { stdout: colour, stderr: colour },
    });
    return { status, stdout, stderr, json: () => JSON.parse(stdout) };
  } finally {
    process.chdir(before);
  }
}

export const listOf = (items) => ({ apiVersion: "v1", items, kind: "List" });

/** Shoot garden-dev/NAME, whose pools are `cpu` and `gpu`. */
export function shootNamed(name: string, { machineType = "m5.large" } = {}) {
  const pool = (poolName, type) => ({
    name: poolName,
    machine: { type, image: { name: "gardenlinux", version: "1877.4.0" } },
    minimum: 2,
    maximum: 5,
  });
  return {
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "Shoot",
    metadata: { name, namespace: "garden-dev" },
    spec: {
      kubernetes: { version: "1.33.4", kubelet: { kubeReserved: { cpu: "80m", memory: "1Gi", pid: "20k" } } },
      provider: {
        type: "local",
        workers: [pool("cpu", machineType), pool("gpu", "p3.large")].map((each) => ({
          ...each,
          cri: { name: "containerd" },
        })),
      },
    },
  };
}

/** Its Cluster and pool-hashes Secret, on hash version 1, where Gardener's key for 1.33 with containerd ends in 6d652. */
export function liveShoot(name: string, poolHashes?: string) {
  const namespace = `shoot--dev--${name}`;
  const status = { gardener: { version: "v1.119.2" }, seedName: "seed-eu", technicalID: namespace };
  const entry = (pool) =>
    `    - name: ${pool}\n      currentVersion: 1\n      hashVersionToOSCKey:\n        1: gardener-node-agent-${pool}-6d652\n`;
  return [
    {
      apiVersion: "extensions.gardener.cloud/v1alpha1",
      kind: "Cluster",
      metadata: { name: namespace },
      spec: { shoot: { ...shootNamed(name), status } },
    },
    {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "worker-pools-operatingsystemconfig-hashes", namespace },
      data: { pools: btoa(poolHashes ?? `pools:\n${entry("cpu")}${entry("gpu")}`) },
    },
  ];
}

export function machineOf(shoot: string, pool: string, index: number) {
  const labels = {
    "worker.gardener.cloud/pool": pool,
    "worker.gardener.cloud/gardener-node-agent-secret-name": `gardener-node-agent-${pool}-6d652`,
  };
  return {
    apiVersion: "machine.sapcloud.io/v1alpha1",
    kind: "Machine",
    metadata: { name: `${pool}-${index}`, namespace: `shoot--dev--${shoot}` },
    spec: { nodeTemplate: { metadata: { labels } } },
  };
}

export const verdictsOf = ({ pools }) => pools.map(({ shoot, pool, verdict }) => `${shoot}/${pool} ${verdict}`);
