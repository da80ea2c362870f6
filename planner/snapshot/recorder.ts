import { ApiError } from "../../cluster/api-error";
import type { Kind } from "../../cluster/kinds";
import { ObjectIndex } from "../../cluster/object-index";
import type { ListQuery, ObjectSource } from "../../cluster/object-source";
import { answerTo, type Header, headerType, type Read, readOf, repeatRefusal } from "../../cluster/snapshot/header";
import type { KubeObject, ObjectRef } from "../../objects/kube-object";

/**
 * Stands between a plan and its cluster, and keeps each answer. The plan is handed the redacted objects, and so asks
 * just what it will ask of the file.
 */
export class Recorder implements ObjectSource {
  readonly redacted = true;
  readonly label: string;
  /** Of the reads that got no answer worth keeping. A snapshot with any must not be saved. */
  readonly failures: unknown[] = [];
  readonly #reads: Read[] = [];
  readonly #asked = new Map<string, Promise<Read>>();
  readonly #objects = new ObjectIndex<{ object: KubeObject }>();
  #kubernetesVersion: string | undefined;

  constructor(
    private readonly cluster: ObjectSource,
    private readonly redact: (object: KubeObject) => KubeObject,
  ) {
    this.label = cluster.label;
  }

  async *list(kind: Kind, query: ListQuery = {}): AsyncIterable<KubeObject> {
    await this.#ask(kind, query, () => this.cluster.list(kind, { ...query, ifServed: false }));
    for (const { object } of this.#objects.list(kind, query)) yield object;
  }

  async get(kind: Kind, ref: ObjectRef, options: Pick<ListQuery, "ifServed"> = {}): Promise<KubeObject | undefined> {
    const { cluster } = this;
    await this.#ask(kind, { ...options, namespace: ref.namespace, name: ref.name }, async function* () {
      const object = await cluster.get(kind, ref);
      if (object) yield object;
    });
    return this.#objects.get(kind, ref)?.object;
  }

  async kubernetesVersion(): Promise<string | undefined> {
    this.#kubernetesVersion ??= await this.cluster.kubernetesVersion?.().catch((error) => this.#fail(error));
    return this.#kubernetesVersion;
  }

  async apiGroups(): Promise<readonly string[] | undefined> {
    return this.cluster.apiGroups?.();
  }

  /** The header, and then the objects. Both are sorted, so that two snapshots can be compared. */
  items(name: string, takenAt: Date): [Header, ...KubeObject[]] {
    const reads = this.#reads.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
    const about = { metadata: { name }, takenAt: takenAt.toISOString(), kubernetesVersion: this.#kubernetesVersion };
    return [{ ...headerType, ...about, reads }, ...this.#objects.sorted().map(({ object }) => object)];
  }

  async #ask(kind: Kind, query: ListQuery, fetch: () => AsyncIterable<KubeObject>): Promise<void> {
    const read = readOf(kind, query);
    const key = JSON.stringify(read);
    const answer = answerTo(this.#reads, read) ?? this.#asked.get(key) ?? this.#record(read, fetch());
    if (answer instanceof Promise) this.#asked.set(key, answer);
    repeatRefusal(await answer, query);
  }

  async #record(read: Read, objects: AsyncIterable<KubeObject>): Promise<Read> {
    try {
      for await (const object of objects) this.#objects.add({ object: this.redact(object) });
    } catch (error) {
      if (!(error instanceof ApiError && (error.status === 403 || error.kindAbsent))) this.#fail(error);
      read.refused = { status: error.kindAbsent ? 404 : 403, message: error.message };
    }
    this.#reads.push(read);
    return read;
  }

  #fail(error: unknown): never {
    this.failures.push(error);
    throw error;
  }
}
