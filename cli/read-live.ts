import type { KubeconfigFile } from "../cluster/access/kubeconfig";
import { withClient } from "../cluster/with-client";
import { readSeed } from "../features/forecast/read/read-seed";
import type { Checked } from "../findings/finding";
import { identityOf } from "../input/read-file-list";
import { type LiveSeed, liveOrFailure } from "../planner/seeds/forecast-seeds";
import type { ForecastRequest } from "./forecast-options";
import { openLiveFiles } from "./live-files";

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
    return {
      label,
      ...settings,
      ...(await liveOrFailure("live state", withClient(context ?? path, { path, context }, read))),
    };
  });
  return { value: await Promise.all(seeds), findings: [] };
}
