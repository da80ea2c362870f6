import { isDeepStrictEqual } from "node:util";
import { type Document, isMapping, parseDocument } from "../config/document";
import type { Checked, Finding } from "../config/finding";
import { type KubeObject, kubeObjectSchema, type ObjectRef, objectPath } from "../config/kube-object";
import { parseTopLevel, refuseFile, unwrapLists } from "../config/parse-documents";
import { readText } from "../config/read-documents";
import type { Kind } from "./kinds";
import type { ListQuery, ObjectSource } from "./object-source";

interface Entry {
  readonly object: KubeObject;
  readonly document: Document;
}

/** One object may be served in several versions of its group, so the version is no part of its identity. */
function kindKey({ apiVersion, kind }: Pick<Kind, "apiVersion" | "kind">): string {
  return `${kind}.${apiVersion.slice(0, apiVersion.lastIndexOf("/") + 1)}`;
}

function matches({ metadata }: KubeObject, { name, labels = {} }: ListQuery): boolean {
  if (name !== undefined && metadata.name !== name) return false;
  return Object.entries(labels).every(([key, wanted]) => {
    const actual = metadata.labels?.[key];
    return wanted === true ? actual !== undefined : actual === wanted;
  });
}

/** A Secret as the API server would store it: `stringData` is encoded into `data`, and wins. */
function stored(object: KubeObject): KubeObject {
  if (object.kind !== "Secret" || !isMapping(object.stringData)) return object;
  const { stringData, ...secret } = object;
  const encoded = Object.entries(stringData).map(([key, text]) => [
    key,
    typeof text === "string" ? Buffer.from(text).toString("base64") : text,
  ]);
  return { ...secret, data: { ...(isMapping(secret.data) && secret.data), ...Object.fromEntries(encoded) } };
}

/** Live state from a file, as `kubectl get -o yaml` or `-o json` prints it. */
export class SnapshotSource implements ObjectSource {
  private readonly byKind = new Map<string, Map<string, Entry>>();
  private readonly byNamespace = new Map<string, Entry[]>();

  private constructor(readonly label: string) {}

  static of(label: string, documents: readonly Document[]): Checked<SnapshotSource> {
    const source = new SnapshotSource(label);
    const findings: Finding[] = [];
    for (const document of documents) {
      findings.push(...source.add(document));
      if (findings.length >= 10) break;
    }
    return { value: findings.length === 0 ? source : undefined, findings };
  }

  async *list(kind: Kind, query: ListQuery = {}): AsyncIterable<KubeObject> {
    const entries = query.namespace
      ? this.byNamespace.get(`${kindKey(kind)} ${query.namespace}`)
      : this.byKind.get(kindKey(kind))?.values();
    for (const { object } of entries ?? []) if (matches(object, query)) yield object;
  }

  async get(kind: Kind, ref: ObjectRef): Promise<KubeObject | undefined> {
    return this.byKind.get(kindKey(kind))?.get(objectPath(ref))?.object;
  }

  /** The text that an object was read from, for findings with a line. */
  documentOf(object: KubeObject): Document | undefined {
    const entry = this.byKind.get(kindKey(object))?.get(objectPath(object.metadata));
    return entry && { ...entry.document, value: object };
  }

  private add(document: Document): readonly Finding[] {
    const parsed = parseDocument(document, kubeObjectSchema, "not a Kubernetes object");
    if (!parsed.value) return parsed.findings;
    const entry = { object: stored(parsed.value), document };
    const [kind, path] = [kindKey(entry.object), objectPath(entry.object.metadata)];
    const ofKind = this.byKind.get(kind) ?? new Map<string, Entry>();
    const earlier = ofKind.get(path);
    if (earlier) return isDeepStrictEqual(earlier.object, entry.object) ? [] : [givenTwice(earlier, entry)];
    this.byKind.set(kind, ofKind.set(path, entry));
    const scope = `${kind} ${entry.object.metadata.namespace ?? ""}`;
    const neighbours = this.byNamespace.get(scope) ?? [];
    neighbours.push(entry);
    this.byNamespace.set(scope, neighbours);
    return [];
  }
}

function givenTwice(earlier: Entry, { object, document }: Entry): Finding {
  const { file, line } = earlier.document.locate([]);
  return {
    code: "duplicate-object",
    severity: "error",
    subject: `${object.kind} ${objectPath(object.metadata)}`,
    message: `the snapshot holds it twice, with different content (also at ${file}:${line})`,
    fix: "Take the snapshot again, from one cluster.",
    location: document.locate([]),
  };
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

export function parseSnapshot(input: Uint8Array | string, label: string): Checked<SnapshotSource> {
  const { value, findings } = parseSnapshotDocuments(input, label);
  return value ? SnapshotSource.of(label, value) : { value, findings };
}

export function readSnapshot(file: string, label = file): Checked<SnapshotSource> {
  const { value, findings } = readText(file, label);
  return value === undefined ? { value, findings } : parseSnapshot(value, label);
}
