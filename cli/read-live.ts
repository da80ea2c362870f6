import { checkAge } from "../cluster/snapshot/check-age";
import { parseSnapshotDocuments, SnapshotSource } from "../cluster/snapshot-source";
import type { LiveFleet } from "../features/forecast/plan/inputs";
import { readSeed } from "../features/forecast/read/read-seed";
import type { Checked } from "../findings/finding";
import type { Document } from "../input/document";
import { readText } from "../input/read-documents";
import { stdinLabel } from "../objects/read-manifests";
import type { LiveSeed } from "../planner/seeds/forecast-seeds";
import type { ForecastRequest } from "./forecast-options";

const labelOf = (files: readonly string[]): string =>
  files.map((file) => (file === "-" ? stdinLabel : file)).join(", ");

function readFile(file: string, stdin: Uint8Array | undefined): Checked<Document[]> {
  if (file === "-" && stdin) return parseSnapshotDocuments(stdin, stdinLabel);
  const { value, findings } = readText(file);
  return value === undefined ? { value, findings } : parseSnapshotDocuments(value, file);
}

async function readFiles(request: ForecastRequest): Promise<Checked<LiveFleet>> {
  const { live: files = [], stdin } = request;
  const inputs = [...new Set(files)].map((file) => readFile(file, stdin));
  const findings = inputs.flatMap((input) => input.findings);
  if (findings.length > 0) return { value: undefined, findings };
  const source = SnapshotSource.of(
    labelOf(files),
    inputs.flatMap(({ value }) => value ?? []),
  );
  if (!source.value) return { value: undefined, findings: source.findings };
  return { value: await readSeed(source.value), findings: checkAge(source.value.headers, request, new Date()) };
}

async function readCluster(path: string, context: string | undefined): Promise<LiveFleet> {
  // Its HTTP and TLS modules are not needed for files.
  const { KubeClient }: typeof import("../cluster/kube-client") = require("../cluster/kube-client");
  const client = await KubeClient.open(context ?? path, { path, context });
  try {
    return await readSeed(client);
  } finally {
    client.close();
  }
}

/** The seed that `--live` or `--kubeconfig` names. */
export async function readLive(request: ForecastRequest): Promise<Checked<LiveSeed[]>> {
  const { live = [], kubeconfig, context, gardenerVersion, featureGate: featureGates } = request;
  const { value, findings } = kubeconfig
    ? { value: await readCluster(kubeconfig, context), findings: [] }
    : await readFiles(request);
  return {
    value: value && [{ label: kubeconfig ?? labelOf(live), live: value, gardenerVersion, featureGates }],
    findings,
  };
}
