import type { Wave } from "../../../config/fleet";
import { groupBy } from "../../../input/group-by";
import type { CloudProfile } from "../../../objects/cloud-profile";
import { type KubeObject, objectPath } from "../../../objects/kube-object";
import { type Shoot, shootSchema } from "../../../objects/shoot";
import type { Forecast, PoolForecast } from "../../forecast/plan/forecast";
import type { AdmittedChange } from "../../forecast/plan/inputs";
import type { LiveGarden } from "../../forecast/plan/live-garden";
import { shootName } from "../../forecast/plan/pool-view";
import { rollStart } from "../../maintenance/plan/roll-start";
import { counted } from "../../shared/plan/counted";
import { changedFields } from "./changed-fields";
import type { FleetObject } from "./fleet-objects";
import { caused, causedByWrite, forecastWrite, nodesById, nodesOf } from "./judge-write";
import { MANIFEST, markOf } from "./marks";
import { type PlannedWrite, specDigest } from "./planned-write";
import { waveOf, withRest } from "./waves";

export interface WriteContext {
  readonly waves: readonly Wave[];
  readonly garden: LiveGarden;
  /** The stored ones, and after them the manifests: the step writes those first. */
  readonly profiles: readonly CloudProfile[];
  /** By label, what the garden's dry run made of a changed profile. */
  readonly triedProfiles: ReadonlyMap<string, KubeObject>;
  readonly forecast: Forecast;
  readonly now: Date;
}

/** What the step is to do with one object, and the lines that `pulumi preview --diff` shows for it. */
export interface Planned {
  readonly write: PlannedWrite;
  readonly lines: readonly string[];
}

/** Turns the forecast that the gate judges into writes. */
export class WritePlanner {
  readonly #pools: ReadonlyMap<string, readonly PoolForecast[]>;
  readonly #changes: ReadonlyMap<string, AdmittedChange>;

  constructor(private readonly context: WriteContext) {
    this.#pools = groupBy(context.forecast.pools, ({ shoot }) => shoot);
    this.#changes = new Map(context.forecast.changes?.map((change) => [shootName(change.stored), change]));
  }

  /** By the Shoot as it will be stored, which is how every later look at it finds its wave too. */
  waveOf(object: KubeObject): number {
    return waveOf(this.context.waves, this.#next(object));
  }

  apply(label: string, { manifest, body, stored, digest: to }: FleetObject): Planned {
    if (!stored) return { write: { action: "create", to }, lines: ["create"] };
    const write = { action: "update", from: markOf(stored, MANIFEST), to } as const;
    if (manifest.kind === "Shoot") return this.#updateShoot(write, stored, body);
    const tried = this.context.triedProfiles.get(label);
    const guard = { uid: stored.metadata.uid, spec: specDigest(stored) };
    return { write: { ...write, ...guard }, lines: changedFields(stored, tried ?? body, tried !== undefined) };
  }

  delete(stored: KubeObject): Planned {
    const pools = this.#pools.get(objectPath(stored.metadata)) ?? [];
    const nodes = pools.reduce((sum, { nodes }) => sum + (nodes.current ?? nodes.maximum), 0);
    const queued = { wave: this.waveOf(stored), nodes };
    return { write: { action: "delete", uid: stored.metadata.uid, queued }, lines: [`delete${this.#inWave(queued)}`] };
  }

  #updateShoot(write: PlannedWrite, stored: KubeObject, body: KubeObject): Planned {
    const name = objectPath(stored.metadata);
    const change = this.#changes.get(name);
    const answer = change?.manifest?.admitted;
    const tried = answer?.outcome === "admitted" ? answer.object : undefined;
    const fields = changedFields(stored, tried ?? body, tried !== undefined);
    const pools = this.#pools.get(name) ?? [];
    const hit = causedByWrite(pools);
    const next = this.#next(body);
    const isAsleep = next.spec.hibernation?.enabled === true && change?.stored.status?.hibernated === true;
    const queued = hit.length > 0 && {
      wave: this.waveOf(body),
      nodes: isAsleep ? 0 : hit.reduce((sum, pool) => sum + nodesOf(pool), 0),
      ...(hit.every((pool) => rollStart(pool, this.context.now)) && { inWindow: true }),
    };
    // Without an edit of its own, a verdict is the doing of a profile or an upgrade.
    const own = fields.length > 0 || queued ? pools : [];
    const verdicts = own.filter(({ verdict, underway }) => verdict !== "none" && !underway).map(describePool);
    const quiet = fields.length > 0 && verdicts.length === 0 ? ["forecast: no node is replaced"] : [];
    return {
      write: { ...write, ...(change && this.#cleared(name, change)), ...(queued && { queued }) },
      lines: [...fields, ...quiet, ...verdicts.map((line) => `${line}${queued ? this.#inWave(queued) : ""}`)],
    };
  }

  #cleared(
    name: string,
    { manifest, next, target, stored: { status } }: AdmittedChange,
  ): Pick<PlannedWrite, "cleared" | "gardener"> {
    const { garden, profiles, now } = this.context;
    const stored = garden.shoots.get(name);
    if (!stored || !manifest) return {};
    const gardener =
      target.gardenerVersion.text === status?.gardener?.version ? undefined : target.gardenerVersion.text;
    const admitted =
      manifest.admitted?.outcome === "admitted" ? manifest.admitted : ({ outcome: "admitted", shoot: next } as const);
    const pools = caused(forecastWrite({ stored, manifest: { ...manifest, admitted }, profiles, gardener, now }).pools);
    return { gardener, ...(pools.length > 0 && { cleared: nodesById(pools) }) };
  }

  #next(object: KubeObject): Shoot {
    const name = objectPath(object.metadata);
    return this.#changes.get(name)?.next ?? this.context.garden.shoots.get(name)?.shoot ?? shootSchema.parse(object);
  }

  #inWave({ wave }: { readonly wave: number }): string {
    return `, in wave ${withRest(this.context.waves)[wave]?.name}`;
  }
}

function describePool(pool: PoolForecast): string {
  const nodes = caused([pool]).length > 0 ? `, ${counted(nodesOf(pool), "node")}` : "";
  return `forecast: ${pool.verdict} of pool ${pool.pool}${nodes}`;
}
