import type { ObjectSource } from "../cluster/object-source";
import { readFailure } from "../cluster/read-failure";
import { failedForecast } from "../features/forecast/plan/forecast";
import type { LiveFleet } from "../features/forecast/plan/inputs";
import { readSeed } from "../features/forecast/read/read-seed";
import type { Checked } from "../findings/finding";
import { identityOf } from "../input/read-file-list";
import type { LiveSeed } from "../planner/seeds/forecast-seeds";
import type { ForecastRequest } from "./forecast-options";
import { openLiveFiles } from "./live-files";

interface KubeconfigFile {
  readonly path: string;
  readonly context: string | undefined;
}

/** Opens a cluster for one piece of work. */
export async function withClient<T>(
  path: string,
  context: string | undefined,
  work: (client: ObjectSource) => Promise<T>,
): Promise<T> {
  // Its HTTP and TLS modules are not needed for files.
  const { KubeClient }: typeof import("../cluster/kube-client") = require("../cluster/kube-client");
  const client = await KubeClient.open(context ?? path, { path, context });
  try {
    return await work(client);
  } finally {
    client.close();
  }
}

/** One seed that cannot be read does not hide the others. */
export function liveOrFailure(
  subject: string,
  reading: Promise<LiveFleet>,
): Promise<Pick<LiveSeed, "live" | "judged">> {
  return reading.then(
    (live) => ({ live }),
    (error) => ({ live: undefined, judged: failedForecast(readFailure(error, subject)) }),
  );
}

/** Each context of the one kubeconfig, or each kubeconfig with the context in the same position. Each once. */
function clustersOf({ kubeconfig = [], context = [] }: ForecastRequest): KubeconfigFile[] {
  const pairs = kubeconfig.flatMap((path, index): KubeconfigFile[] =>
    kubeconfig.length === 1 && context.length > 1
      ? context.map((name) => ({ path, context: name }))
      : [{ path, context: context[index] }],
  );
  return [...new Map(pairs.map((pair) => [`${identityOf(pair.path)}\0${pair.context}`, pair])).values()];
}

/** The seeds that `--live` or `--kubeconfig` names. */
export async function readLive(request: ForecastRequest, read = readSeed): Promise<Checked<LiveSeed[]>> {
  const settings = { gardenerVersion: request.gardenerVersion, featureGates: request.featureGate };
  if (request.live) {
    const { value: files, findings } = openLiveFiles(request, false);
    return { value: files?.seed && [{ label: files.label, live: await read(files.seed), ...settings }], findings };
  }
  const seeds = clustersOf(request).map(async ({ path, context }) => {
    const label = context === undefined ? path : `${path} (${context})`;
    return { label, ...settings, ...(await liveOrFailure("live state", withClient(path, context, read))) };
  });
  return { value: await Promise.all(seeds), findings: [] };
}
