import { readFailure } from "../cluster/read-failure";
import { checkAge } from "../cluster/snapshot/check-age";
import { parseSnapshotDocuments, SnapshotSource } from "../cluster/snapshot-source";
import { failedForecast } from "../features/forecast/plan/forecast";
import type { LiveFleet } from "../features/forecast/plan/inputs";
import { readSeed } from "../features/forecast/read/read-seed";
import type { Checked } from "../findings/finding";
import type { Document } from "../input/document";
import { readText } from "../input/read-documents";
import { identityOf } from "../input/read-file-list";
import { stdinLabel } from "../objects/read-manifests";
import type { LiveSeed } from "../planner/seeds/forecast-seeds";
import type { ForecastRequest } from "./forecast-options";

interface KubeconfigFile {
  readonly path: string;
  readonly context: string | undefined;
}

const labelOf = (files: readonly string[]): string =>
  files.map((file) => (file === "-" ? stdinLabel : file)).join(", ");

function readFile(file: string, stdin: Uint8Array | undefined): Checked<Document[]> {
  if (file === "-" && stdin) return parseSnapshotDocuments(stdin, stdinLabel);
  const { value, findings } = readText(file);
  return value === undefined ? { value, findings } : parseSnapshotDocuments(value, file);
}

async function readFiles(request: ForecastRequest, read: typeof readSeed): Promise<Checked<LiveFleet>> {
  const { live: files = [], stdin } = request;
  const inputs = [...new Set(files)].map((file) => readFile(file, stdin));
  const findings = inputs.flatMap((input) => input.findings);
  if (findings.length > 0) return { value: undefined, findings };
  const source = SnapshotSource.of(
    labelOf(files),
    inputs.flatMap(({ value }) => value ?? []),
  );
  if (!source.value) return { value: undefined, findings: source.findings };
  return { value: await read(source.value), findings: checkAge(source.value.headers, request, new Date()) };
}

async function readCluster(path: string, context: string | undefined, read: typeof readSeed): Promise<LiveFleet> {
  // Its HTTP and TLS modules are not needed for files.
  const { KubeClient }: typeof import("../cluster/kube-client") = require("../cluster/kube-client");
  const client = await KubeClient.open(context ?? path, { path, context });
  try {
    return await read(client);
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
    const { value: live, findings } = await readFiles(request, read);
    return { value: live && [{ label: labelOf(request.live), live, ...settings }], findings };
  }
  const seeds = clustersOf(request).map(async ({ path, context }) => {
    const label = context === undefined ? path : `${path} (${context})`;
    return { label, ...settings, ...(await liveOrFailure("live state", readCluster(path, context, read))) };
  });
  return { value: await Promise.all(seeds), findings: [] };
}
