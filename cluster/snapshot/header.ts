import { z } from "zod";
import { type Checked, error, type Finding, type Location } from "../../findings/finding";
import { FindingsError } from "../../findings/findings-error";
import { type Document, parseDocument, valueAt } from "../../input/document";
import { ApiError } from "../api-error";
import { labelSelectors } from "../api-urls";
import type { Kind } from "../kinds";
import type { ListQuery } from "../object-source";

export const headerType = { apiVersion: "shootwright/v1", kind: "Snapshot" } as const;

const readSchema = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  labels: z.record(z.string(), z.union([z.string(), z.literal(true)])).optional(),
  /** 403 where the read was not allowed, and 404 where the kind is not served. */
  refused: z.object({ status: z.union([z.literal(403), z.literal(404)]), message: z.string() }).optional(),
});

const headerSchema = z.object({
  apiVersion: z.literal(headerType.apiVersion, { error: "is of another release of Shootwright" }),
  kind: z.literal(headerType.kind),
  metadata: z.object({ name: z.string() }),
  takenAt: z.iso.datetime({ offset: true }),
  kubernetesVersion: z.string().optional(),
  reads: z.array(readSchema),
});

/** A question that was put to the cluster. The snapshot holds every object that answers it. */
export type Read = z.infer<typeof readSchema>;

/** The first item of a file that `shootwright snapshot` wrote. */
export type Header = z.infer<typeof headerSchema>;

export interface LocatedHeader extends Header {
  readonly location: Location;
}

export const takeAgain = "Take it again with shootwright snapshot.";

export function isHeader({ value }: Document): boolean {
  return valueAt(value, ["kind"]) === headerType.kind && /^shootwright\//.test(String(valueAt(value, ["apiVersion"])));
}

export function parseHeader(document: Document): Checked<LocatedHeader> {
  const { value, findings } = parseDocument(document, headerSchema, "snapshot");
  return {
    value: value && { ...value, location: document.locate([]) },
    findings: findings.map((finding) => ({ ...finding, fix: takeAgain })),
  };
}

export function readOf({ apiVersion, kind }: Kind, { namespace, name, labels }: ListQuery): Read {
  return { apiVersion, kind, namespace: namespace || undefined, name, labels };
}

function includes(wide: Read, narrow: Read): boolean {
  return (
    wide.apiVersion === narrow.apiVersion &&
    wide.kind === narrow.kind &&
    (wide.namespace === undefined || wide.namespace === narrow.namespace) &&
    (wide.name === undefined || wide.name === narrow.name) &&
    Object.entries(wide.labels ?? {}).every(([key, value]) =>
      value === true ? narrow.labels?.[key] !== undefined : narrow.labels?.[key] === value,
    )
  );
}

/** The read that answers `wanted`. A 403 answers only its own question, since a narrower one may be allowed. */
export function answerTo(reads: readonly Read[], wanted: Read): Read | undefined {
  const wider = reads.filter((read) => includes(read, wanted));
  return wider.find(({ refused }) => refused?.status !== 403) ?? wider.find((read) => includes(wanted, read));
}

/** Throws what the cluster threw for this read. */
export function repeatRefusal({ refused }: Read, { ifServed }: Pick<ListQuery, "ifServed">): void {
  if (!refused || (refused.status === 404 && ifServed)) return;
  throw Object.assign(new ApiError("", refused.status, ""), { message: refused.message });
}

/** What a snapshot was not asked for is unknown, and never absent. */
export function requireAnswer(header: LocatedHeader, kind: Kind, query: ListQuery): void {
  const answer = answerTo(header.reads, readOf(kind, query));
  if (!answer) throw new FindingsError([notCovered(header, kind, query)]);
  repeatRefusal(answer, query);
}

function notCovered({ metadata, location }: LocatedHeader, { kind, plural }: Kind, query: ListQuery): Finding {
  const labels = labelSelectors(query.labels);
  const what = [
    query.name ? `${kind} ${query.name}` : plural,
    labels.length > 0 && `labelled ${labels.join(",")}`,
    query.namespace && `in namespace ${query.namespace}`,
  ];
  const message = `it was taken for a plan that did not read ${what.filter(Boolean).join(" ")}`;
  const fix = "Take it again with shootwright snapshot --landscape, from the landscape file as it is now.";
  return error("snapshot-incomplete", `snapshot of ${metadata.name}`, message, fix, location);
}
