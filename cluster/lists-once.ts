import { groupBy } from "../input/group-by";
import type { KubeObject } from "../objects/kube-object";
import { hasStatus } from "./api-error";
import { type Kind, kinds } from "./kinds";
import { type ListQuery, listAll, type ObjectSource } from "./object-source";

/** Answers each question once in a run. */
export class ListsOnce {
  readonly #lists = new Map<string, Promise<KubeObject[]>>();
  readonly #byShoot = new Map<string, Promise<Map<string, KubeObject[]> | undefined>>();

  constructor(private readonly source: ObjectSource) {}

  /**
   * With `forAllShoots`, a question about one shoot's namespace or Cluster is put to the whole seed, so that the next
   * shoot's needs no request. Who may not list so widely is asked about the one, and so is a snapshot, which may have
   * been taken with such rights.
   */
  async list(kind: Kind, query: ListQuery, forAllShoots = false): Promise<readonly KubeObject[]> {
    const isCluster = kind === kinds.cluster;
    const shoot = isCluster ? query.name : query.namespace;
    if (forAllShoots && shoot && !this.source.redacted) {
      const wide = { ...query, namespace: undefined, ...((isCluster || query.namesOnly) && { name: undefined }) };
      const all = await once(this.#byShoot, [kind, wide], () => this.#listByShoot(kind, wide));
      if (all) return (all.get(shoot) ?? []).filter(({ metadata }) => metadata.name === (query.name ?? metadata.name));
    }
    return once(this.#lists, [kind, query], () => listAll(this.source, kind, query));
  }

  async #listByShoot(kind: Kind, query: ListQuery): Promise<Map<string, KubeObject[]> | undefined> {
    try {
      return groupBy(await listAll(this.source, kind, query), ({ metadata }) => metadata.namespace ?? metadata.name);
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      return undefined;
    }
  }
}

function once<T>(answers: Map<string, T>, question: unknown, ask: () => T): T {
  const key = JSON.stringify(question);
  const answer = answers.get(key) ?? ask();
  answers.set(key, answer);
  return answer;
}
