import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { Readable } from "node:stream";
import { z } from "zod";
import { singleKubeconfig } from "../objects/single-kubeconfig";
import { temporaryFolder } from "../sandbox/folders";
import type { Benchmark } from "./benchmark";
import { largeProfile, liveObjects, poolsPerShoot } from "./fleet";
import { describeMeasurement, measureCli, repeat } from "./measure";
import { expectRolls, upgradeFlags } from "./upgrade";

const [shootCount, profileBytes] = [250, 948_000];

function* page(items: readonly object[]): Iterable<string> {
  yield '{"metadata":{},"items":[';
  for (const [index, item] of items.entries()) yield (index > 0 ? "," : "") + JSON.stringify(item);
  yield "]}";
}

/** A stand-in for the API server sends all Clusters in one page, each with a profile near the size that etcd allows. */
export const benchmark: Benchmark = async ({ figure, goal }) => {
  const cloudProfile = largeProfile(profileBytes);
  const shoots = Array.from({ length: shootCount }, (_, index) => liveObjects(index));
  const lists: Record<string, object[]> = {
    clusters: shoots.map(([cluster]) => ({ ...cluster, spec: { ...Object(cluster.spec), cloudProfile } })),
    secrets: shoots.map(([, secret]) => secret),
    workers: shoots.map(([, , worker]) => worker),
  };
  const server = createServer(({ url = "" }, response) => {
    Readable.from(page(lists[path.basename(url.split("?")[0] ?? "")] ?? [])).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const { port } = z.object({ port: z.number() }).parse(server.address());
    const folder = temporaryFolder("bench");
    const [kubeconfig, output] = [path.join(folder, "kubeconfig"), path.join(folder, "output.json")];
    writeFileSync(kubeconfig, JSON.stringify(singleKubeconfig("seed", { server: `http://127.0.0.1:${port}` }, {})));
    const result = await repeat(3, () => measureCli(["forecast", "--kubeconfig", kubeconfig, ...upgradeFlags], output));
    expectRolls(output, shootCount * poolsPerShoot);
    const size = `${(JSON.stringify(cloudProfile).length / 1000).toFixed(0)} kB`;
    figure(`${shootCount} Clusters with a profile of ${size} (median of 3)`, describeMeasurement(result));
    goal("their memory, MB", result.megabytes, 300);
  } finally {
    server.close();
  }
};
