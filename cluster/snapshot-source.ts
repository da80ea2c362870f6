import { isDeepStrictEqual } from "node:util";
import { type Checked, error, type Finding } from "../findings/finding";
import { type Document, parseDocument } from "../input/document";
import { parseTopLevel, refuseFile, unwrapLists } from "../input/parse-documents";
import { readText } from "../input/read-documents";
import { readLargeList } from "../input/read-large-list";
import { type KubeObject, kubeObjectSchema, type ObjectRef, objectLabel } from "../objects/kube-object";
import { asStored } from "../objects/secret-data";
import type { Kind } from "./kinds";
import { ObjectIndex } from "./object-index";
import type { ListQuery, ObjectSource } from "./object-source";
import { isHeader, type LocatedHeader, parseHeader, requireAnswer } from "./snapshot/header";

interface Entry {
  readonly object: KubeObject;
  readonly document: Document;
}

/** Live state from a file that `shootwright snapshot` wrote, or as `kubectl get -o yaml` or `-o json` prints it. */
export class SnapshotSource implements ObjectSource {
  /** One for each file of `shootwright snapshot`. What kubectl printed has none, and is taken to be complete. */
  readonly headers: LocatedHeader[] = [];
  private readonly objects = new ObjectIndex<Entry>();

  private constructor(private readonly files: string) {}

  static of(label: string, documents: readonly Document[]): Checked<SnapshotSource> {
    const source = new SnapshotSource(label);
    const findings: Finding[] = [];
    for (const document of documents) {
      findings.push(...(isHeader(document) ? source.addHeader(document) : source.add(document)));
      if (findings.length >= 10) break;
    }
    return { value: findings.length === 0 ? source : undefined, findings };
  }

  get label(): string {
    const [header, other] = this.headers;
    return header && !other ? `cluster ${header.metadata.name}` : this.files;
  }

  get redacted(): boolean {
    return this.headers.length > 0;
  }

  async kubernetesVersion(): Promise<string | undefined> {
    return this.headers[0]?.kubernetesVersion;
  }

  async *list(kind: Kind, query: ListQuery = {}): AsyncIterable<KubeObject> {
    for (const header of this.headers) requireAnswer(header, kind, query);
    for (const { object } of this.objects.list(kind, query)) yield object;
  }

  async get(kind: Kind, ref: ObjectRef, options: Pick<ListQuery, "ifServed"> = {}): Promise<KubeObject | undefined> {
    for (const header of this.headers)
      requireAnswer(header, kind, { ...options, namespace: ref.namespace, name: ref.name });
    return this.objects.get(kind, ref)?.object;
  }

  /** The text that an object was read from, for findings with a line. */
  documentOf(object: KubeObject): Document | undefined {
    const entry = this.objects.get(object, object.metadata);
    return entry && { ...entry.document, value: object };
  }

  private addHeader(document: Document): readonly Finding[] {
    const { value, findings } = parseHeader(document);
    if (value) this.headers.push(value);
    return findings;
  }

  private add(document: Document): readonly Finding[] {
    const parsed = parseDocument(document, kubeObjectSchema, "not a Kubernetes object");
    if (!parsed.value) return parsed.findings;
    const entry = { object: asStored(parsed.value), document };
    const earlier = this.objects.add(entry);
    return !earlier || isDeepStrictEqual(earlier.object, entry.object) ? [] : [givenTwice(earlier, entry)];
  }
}

function givenTwice(earlier: Entry, { object, document }: Entry): Finding {
  const { file, line } = earlier.document.locate([]);
  const message = `the snapshot holds it twice, with different content (also at ${file}:${line})`;
  const fix = "Take the snapshot again, from one cluster.";
  return error("duplicate-object", objectLabel(object), message, fix, document.locate([]));
}

/** The objects in a snapshot's text. An empty List is a cluster with nothing in it; an empty file is a failed command. */
export function parseSnapshotDocuments(input: Uint8Array | string, label: string): Checked<Document[]> {
  const topLevel = parseTopLevel(input, label);
  if (topLevel.value?.length !== 0) return topLevel.value ? unwrapLists(topLevel.value) : topLevel;
  return refuseFile(label, {
    code: "snapshot-empty",
    message: "it is empty",
    fix: "Check that the command that wrote it succeeded; it should hold what kubectl get -o yaml prints.",
  });
}

export function readSnapshotDocuments(file: string, label = file): Checked<Document[]> {
  const list = readLargeList(file, label);
  if (list) return unwrapLists([list]);
  const { value, findings } = readText(file, label);
  return value === undefined ? { value, findings } : parseSnapshotDocuments(value, label);
}

function sourceOf(label: string, { value, findings }: Checked<Document[]>): Checked<SnapshotSource> {
  return value ? SnapshotSource.of(label, value) : { value, findings };
}

export function parseSnapshot(input: Uint8Array | string, label: string): Checked<SnapshotSource> {
  return sourceOf(label, parseSnapshotDocuments(input, label));
}

export function readSnapshot(file: string, label = file): Checked<SnapshotSource> {
  return sourceOf(label, readSnapshotDocuments(file, label));
}
