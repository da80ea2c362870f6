import { kinds } from "../cluster/kinds";
import { checkAge } from "../cluster/snapshot/check-age";
import { isHeader, parseHeader } from "../cluster/snapshot/header";
import { parseSnapshotDocuments, readSnapshotDocuments, SnapshotSource } from "../cluster/snapshot-source";
import type { Checked } from "../findings/finding";
import { type Document, textAt, valueAt } from "../input/document";
import { stdinLabel } from "../objects/read-manifests";
import type { ForecastRequest } from "./forecast-options";

/** The files of `--live`, by the cluster that their objects are from. */
export interface LiveFiles {
  readonly label: string;
  /** Undefined if they hold a garden's objects and no Cluster. */
  readonly seed: SnapshotSource | undefined;
  readonly garden: SnapshotSource | undefined;
}

const gardenKinds = [kinds.shoot, kinds.cloudProfile, kinds.namespacedCloudProfile, kinds.seed];

const is = (value: unknown, { apiVersion, kind }: (typeof gardenKinds)[number]): boolean =>
  textAt(value, "kind") === kind && textAt(value, "apiVersion") === apiVersion;

function isOfGarden(document: Document): boolean {
  if (isHeader(document)) return !!parseHeader(document).value?.reads.some((read) => is(read, kinds.shoot));
  return gardenKinds.some((kind) => is(document.value, kind));
}

/** Manifests that are given as live state would read as a garden in which nothing changes. */
function isManifest({ value }: Document): boolean {
  const written = [["status"], ["metadata", "uid"], ["metadata", "resourceVersion"], ["metadata", "generation"]];
  return is(value, kinds.shoot) && written.every((path) => valueAt(value, path) === undefined);
}

function readFile(file: string, stdin: Uint8Array | undefined): Checked<Document[]> {
  return file === "-" && stdin ? parseSnapshotDocuments(stdin, stdinLabel) : readSnapshotDocuments(file);
}

/** With `garden` false, a garden's objects are left out like those of any other kind. */
export function openLiveFiles(request: ForecastRequest, garden: boolean): Checked<LiveFiles> {
  const { live: files = [], stdin } = request;
  const label = files.map((file) => (file === "-" ? stdinLabel : file)).join(", ");
  const inputs = [...new Set(files)].map((file) => readFile(file, stdin));
  const unreadable = inputs.flatMap(({ findings }) => findings);
  if (unreadable.length > 0) return { value: undefined, findings: unreadable };

  const documents = inputs.flatMap(({ value }) => value ?? []);
  const ofGarden = new Set(documents.filter(isOfGarden));
  const shoots = [...ofGarden].filter(({ value }) => is(value, kinds.shoot));
  const hasGarden = garden && ofGarden.size > 0 && !(shoots.length > 0 && shoots.every(isManifest));
  const others = documents.filter((document) => !ofGarden.has(document));
  const hasSeed = !hasGarden || others.some((document) => isHeader(document) || is(document.value, kinds.cluster));
  const sources = [
    hasSeed ? SnapshotSource.of(label, others) : undefined,
    hasGarden ? SnapshotSource.of(label, [...ofGarden]) : undefined,
  ] as const;
  const faults = sources.flatMap((source) => source?.findings ?? []);
  if (faults.length > 0) return { value: undefined, findings: faults };
  const headers = sources.flatMap((source) => source?.value?.headers ?? []);
  return {
    value: { label, seed: sources[0]?.value, garden: sources[1]?.value },
    findings: checkAge(headers, request, new Date()),
  };
}
