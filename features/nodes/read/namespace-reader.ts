import { type Kind, kinds } from "../../../cluster/kinds";
import { type ListQuery, listAll, type ObjectSource } from "../../../cluster/object-source";
import { valueOrThrow } from "../../../findings/findings-error";
import { documentOf, parseDocument } from "../../../input/document";
import { type KubeObject, objectPath } from "../../../objects/kube-object";
import { type LiveConfig, liveConfigSchema } from "../../../objects/operating-system-config";
import { type KeyUser, keyUsersOf } from "../plan/keys-in-use";

export type Lister = (kind: Kind, query: ListQuery) => Promise<readonly KubeObject[]>;

/** Reads one shoot's control plane namespace, with the verb `list` alone. */
export class NamespaceReader {
  constructor(
    private readonly lister: Lister,
    readonly namespace: string,
  ) {}

  static of(source: ObjectSource, namespace: string): NamespaceReader {
    return new NamespaceReader((kind, query) => listAll(source, kind, query), namespace);
  }

  list(kind: Kind, query: ListQuery = {}): Promise<readonly KubeObject[]> {
    return this.lister(kind, { ...query, namespace: this.namespace });
  }

  async named(kind: Kind, name: string): Promise<KubeObject | undefined> {
    return (await this.list(kind, { name }))[0];
  }

  async has(kind: Kind, name: string): Promise<boolean> {
    return (await this.list(kind, { name, namesOnly: true })).length > 0;
  }

  async configs(): Promise<LiveConfig[]> {
    return (await this.list(kinds.operatingSystemConfig)).map(parseLiveConfig);
  }

  /** A rig without machine-controller-manager has neither kind. */
  async keyUsers(): Promise<KeyUser[]> {
    const query = { ifServed: true };
    return keyUsersOf(...(await Promise.all([this.list(kinds.machine, query), this.list(kinds.worker, query)])));
  }
}

/** Each of a shoot's steps looks at all of its configs, in one and the same list. */
const parsed = new WeakMap<KubeObject, LiveConfig>();

export function parseLiveConfig(object: KubeObject): LiveConfig {
  const subject = `OperatingSystemConfig ${objectPath(object.metadata)}`;
  const config =
    parsed.get(object) ?? valueOrThrow(parseDocument(documentOf("live state", object), liveConfigSchema, subject));
  parsed.set(object, config);
  return config;
}
