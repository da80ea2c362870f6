import { statSync } from "node:fs";
import path from "node:path";
import { kinds } from "../cluster/kinds";
import type { KubeClient } from "../cluster/kube-client";
import { POOL_HASHES_SECRET } from "../gardener/pool-hashes";
import { startCluster } from "../sandbox/cluster/cluster";
import { temporaryFolder } from "../sandbox/folders";
import { findTool } from "../sandbox/tools/find-tool";
import type { Benchmark, Results } from "./benchmark";
import { liveObjects, namespaceOf, poolsPerShoot } from "./fleet";
import { describeMeasurement, type Measurement, measure, measureCli, summarise } from "./measure";
import { expectRolls, upgradeFlags } from "./upgrade";

const rounds = 3;

async function addShoots(client: KubeClient, from: number, to: number): Promise<void> {
  let next = from;
  const work = async (): Promise<void> => {
    for (let index = next++; index < to; index = next++) {
      const [cluster, secret, worker] = liveObjects(index);
      await client.create(kinds.namespace, { metadata: { name: namespaceOf(index) } });
      await client.create(kinds.cluster, cluster);
      await client.create(kinds.secret, secret);
      await client.create(kinds.worker, worker);
    }
  };
  await Promise.all(Array.from({ length: 8 }, work));
}

/** The two commands that fetch what a forecast reads. */
async function measureKubectl(kubeconfig: string, folder: string): Promise<Measurement & { bytes: number }> {
  const kubectl = await findTool("kubectl");
  const common = ["--kubeconfig", kubeconfig, "--cache-dir", folder, "get", "--all-namespaces", "--output", "json"];
  const output = path.join(folder, "kubectl.json");
  const total = { seconds: 0, megabytes: 0, bytes: 0 };
  for (const what of [
    ["clusters.extensions.gardener.cloud,workers,machines"],
    ["secrets", "--field-selector", `metadata.name=${POOL_HASHES_SECRET}`],
  ]) {
    total.seconds += (await measure(kubectl, [...common, ...what], output)).seconds;
    total.bytes += statSync(output).size;
  }
  return total;
}

/** The floor: the same paged lists, parsed and thrown away. */
function measureBareList(kubeconfig: string, folder: string): Promise<Measurement> {
  return measure(process.execPath, [path.join(__dirname, "bare-list.js"), kubeconfig], path.join(folder, "bare.txt"));
}

/** The programs take turns, so that a change in the machine's load falls on each. */
async function compare(kubeconfig: string, shoots: number, { figure }: Results): Promise<[Measurement, Measurement]> {
  const folder = temporaryFolder("bench");
  const output = path.join(folder, "output.json");
  const [ours, theirs]: [Measurement[], (Measurement & { bytes: number })[]] = [[], []];
  const floor: Measurement[] = [];
  for (let round = 0; round < rounds; round++) {
    ours.push(await measureCli(["forecast", "--kubeconfig", kubeconfig, ...upgradeFlags], output));
    theirs.push(await measureKubectl(kubeconfig, folder));
    floor.push(await measureBareList(kubeconfig, folder));
  }
  expectRolls(output, shoots * poolsPerShoot);
  const pools = `${shoots * poolsPerShoot} pools (median of ${rounds})`;
  const printed = `${((theirs[0]?.bytes ?? 0) / 1e6).toFixed(0)} MB`;
  figure(`forecast of ${pools}`, describeMeasurement(summarise(ours)));
  figure(`kubectl get -o json of the same objects, ${printed}`, describeMeasurement(summarise(theirs)));
  const share = (summarise(floor).seconds / summarise(theirs).seconds).toFixed(2);
  figure("a bare paged list of them", `${describeMeasurement(summarise(floor))}, ${share} of kubectl's time`);
  return [summarise(ours), summarise(theirs)];
}

export const benchmark: Benchmark = async (results) => {
  results.figure("one Cluster", `${(JSON.stringify(liveObjects(0)[0]).length / 1000).toFixed(0)} kB`);
  const cluster = await startCluster({ controllers: [] });
  try {
    await addShoots(cluster.client, 0, 250);
    const [small] = await compare(cluster.kubeconfig, 250, results);
    await addShoots(cluster.client, 250, 2500);
    const [large, kubectl] = await compare(cluster.kubeconfig, 2500, results);
    results.goal("10000 pools, times kubectl's time", large.seconds / kubectl.seconds, 0.25);
    results.goal("10000 pools, MB", large.megabytes, 300);
    results.goal("ten times the pools, times the time", large.seconds / small.seconds, 10);
    results.goal("ten times the pools, times the memory", large.megabytes / small.megabytes, 10);
  } finally {
    await cluster.stop();
  }
};
