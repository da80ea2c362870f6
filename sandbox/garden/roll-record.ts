import { z } from "zod";
import { objectPath } from "../../objects/kube-object";
import type { Cluster } from "../cluster/cluster";
import { eventually } from "../eventually";
import { gardenKinds } from "./kinds";

const poolSchema = z.object({ name: z.string(), maximum: z.number(), machine: z.unknown(), volume: z.unknown() });

const shootSchema = z.object({
  metadata: z.object({ name: z.string(), namespace: z.string(), generation: z.number(), resourceVersion: z.string() }),
  spec: z.object({ provider: z.object({ workers: z.array(poolSchema).default([]) }) }),
  status: z
    .object({ observedGeneration: z.number().optional(), lastOperation: z.object({ state: z.string() }).optional() })
    .prefault({}),
});

type Seen = z.infer<typeof shootSchema>;

/** An edit of a pool's machine or volume, from when the garden stored it until gardenlet was through with it. */
export interface RecordedRoll {
  readonly shoot: string;
  readonly nodes: number;
  /** Revisions of the garden's etcd, which put all events in one order. `to` is infinite while it rolls. */
  readonly from: number;
  to: number;
  outcome?: string;
}

/** What rolled when, from every version of every Shoot that the API server has stored. It reads none of our marks. */
export class RollRecord {
  readonly #rolls: (RecordedRoll & { generation: number })[] = [];
  readonly #latest = new Map<string, Seen>();

  constructor(private readonly garden: Cluster) {
    const stop = new AbortController();
    const watching = (async () => {
      for await (const { object } of garden.client.watch(gardenKinds.shoot, {}, stop.signal))
        this.#see(shootSchema.parse(object));
    })();
    garden.onStop(() => {
      stop.abort();
      return watching;
    });
  }

  /** In the order of their starts, once the watch has caught up with the garden. */
  async rolls(namespace?: string): Promise<RecordedRoll[]> {
    for await (const { metadata } of this.garden.client.list(gardenKinds.shoot, { namespace })) {
      const seen = (): number => Number(this.#latest.get(objectPath(metadata))?.metadata.resourceVersion);
      await eventually("the record of the rolls", () => seen() >= Number(metadata.resourceVersion));
    }
    return this.#rolls.filter(({ shoot }) => namespace === undefined || shoot.startsWith(`${namespace}/`));
  }

  #see(shoot: Seen): void {
    const { metadata, spec, status } = shoot;
    const [name, revision] = [objectPath(metadata), Number(metadata.resourceVersion)];
    const before = this.#latest.get(name);
    this.#latest.set(name, shoot);
    const changed = spec.provider.workers.filter(({ name, machine, volume }) => {
      const old = before?.spec.provider.workers.find((pool) => pool.name === name);
      return old && JSON.stringify([old.machine, old.volume]) !== JSON.stringify([machine, volume]);
    });
    const open = this.#rolls.find((roll) => roll.shoot === name && roll.outcome === undefined);
    const state = status.lastOperation?.state ?? "";
    const isOver =
      ["Succeeded", "Failed"].includes(state) && (status.observedGeneration ?? 0) >= (open?.generation ?? 0);
    if (open && (isOver || changed.length > 0)) {
      Object.assign(open, { to: revision, outcome: isOver ? state : "Replaced" });
    }
    if (!before || changed.length === 0) return;
    const nodes = changed.reduce((sum, { maximum }) => sum + maximum, 0);
    // A confined edit leaves the generation as it is, and is carried out with the next.
    const generation = before.metadata.generation + 1;
    this.#rolls.push({ shoot: name, nodes, from: revision, to: Infinity, generation });
  }
}

/** The most shoots, and the most nodes, that rolled at one time. */
export function peakOf(rolls: readonly RecordedRoll[]): { shoots: number; nodes: number } {
  const moments = rolls.map(({ from }) => rolls.filter((other) => other.from <= from && from < other.to));
  return {
    shoots: Math.max(0, ...moments.map(({ length }) => length)),
    nodes: Math.max(0, ...moments.map((open) => open.reduce((sum, { nodes }) => sum + nodes, 0))),
  };
}
