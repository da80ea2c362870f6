import { setTimeout as sleep } from "node:timers/promises";
import { hasStatus } from "../../../cluster/api-error";
import { listAll } from "../../../cluster/object-source";
import { type KubeObject, objectPath } from "../../../objects/kube-object";
import { type Cluster, type ClusterOptions, startCluster } from "../../cluster/cluster";
import { installCrds, seedCrds } from "../../cluster/crds";
import { eventually } from "../../eventually";
import { type Furnisher, patiently } from "../../garden/furnisher";
import { gardenKinds } from "../../garden/kinds";
import { GardenerError, type Oracle } from "../../oracle/oracle";
import { type StoredShoot, storedShootSchema } from "../../oracle/stored-shoot";
import { pinnedGardener } from "../../tools/gardener-programs";
import { startController } from "../controller";
import { Machines } from "./machines";
import { poolsToRollOut } from "./operations";
import { registerSeed, reportSeed } from "./register-seed";
import { cloudProfileOf, SeedObjects } from "./seed-objects";
import { type ConditionType, type Failure, ShootStatus, technicalId } from "./shoot-status";

export interface GardenletOptions {
  /** Of the seed's own cluster. "garden" saves its servers, and keeps the seed's objects in the garden's. */
  readonly cluster?: ClusterOptions | "garden";
  /** What it reports. Up to 1.145 it keeps the pool-hashes secret. Keys are always the oracle's. @default the oracle's */
  readonly gardenerVersion?: string;
  /** How long a new Machine takes to join. @default 0 */
  readonly bootMs?: number;
}

export interface GardenletHost {
  readonly garden: Cluster;
  readonly oracle: Oracle;
  readonly furnisher: Furnisher;
  /** Of the Seed. */
  readonly name: string;
  /** Also plays gardener-scheduler, and takes the Shoots that name no seed. */
  readonly schedules: boolean;
}

export interface OperationEvent {
  readonly shoot: string;
  readonly generation: number | undefined;
  readonly state: "Processing" | "Succeeded" | Failure["state"];
}

/** Turns a seed's Shoots into its objects, with the oracle's keys. Methods take a Shoot as `namespace/name`. */
export class StandInGardenlet {
  /** Each start and end of an operation, in order. */
  readonly events: OperationEvent[] = [];
  readonly #stalled = new Set<string>();
  readonly #failures = new Map<string, Failure>();
  readonly #unhealthy = new Map<string, ConditionType>();
  #paused = false;

  private constructor(
    private readonly host: GardenletHost,
    /** The seed. */
    readonly cluster: Cluster,
    private readonly seed: KubeObject,
    private readonly settings: { readonly gardenerVersion: string; readonly bootMs: number },
  ) {}

  static async start(host: GardenletHost, options: GardenletOptions): Promise<StandInGardenlet> {
    const { garden, furnisher, name } = host;
    const { gardenerVersion = pinnedGardener, bootMs = 0 } = options;
    const cluster = await seedCluster(garden, options.cluster);
    const seed = await registerSeed(furnisher, name);
    await reportSeed(garden.client, name, gardenerVersion);
    const gardenlet = new StandInGardenlet(host, cluster, seed, { gardenerVersion, bootMs });
    const controller = startController(garden.client, {
      kind: gardenKinds.shoot,
      needsWork: (object) => gardenlet.#hasWork(storedShootSchema.parse(object)),
      reconcile: (object, stopped) => gardenlet.#work(storedShootSchema.parse(object), stopped),
    });
    garden.onStop(controller.stop);
    return gardenlet;
  }

  /** Begins no further operation, as if it were down. */
  pause(): void {
    this.#paused = true;
  }

  resume(): void {
    this.#paused = false;
  }

  /** The shoot's new Machines do not join, so its roll stays `Processing` in its first round. */
  stall(shoot: string): void {
    this.#stalled.add(shoot);
  }

  /** The shoot's next operations fail once its Cluster is written, before any Machine is touched. */
  fail(shoot: string, failure: Partial<Failure> = {}): void {
    this.#failures.set(shoot, { state: "Failed", description: "The stand-in gardenlet was told to fail.", ...failure });
  }

  /** The shoot's next operations succeed, and leave this condition false. */
  sicken(shoot: string, type: ConditionType = "EveryNodeReady"): void {
    this.#unhealthy.set(shoot, type);
  }

  /** Undoes `stall`, `fail` and `sicken`. A Shoot that has `Failed` still needs a `retry` or an edit. */
  async recover(shoot: string): Promise<void> {
    this.#stalled.delete(shoot);
    this.#failures.delete(shoot);
    if (!this.#unhealthy.delete(shoot)) return;
    const stored = (await this.#shoots()).find(({ metadata }) => objectPath(metadata) === shoot);
    if (stored) await new ShootStatus(this.host.garden.client, stored).check(undefined);
  }

  /** Waits until each of its Shoots has `Succeeded` or `Failed` at its present generation, or is gone. */
  async settled(): Promise<void> {
    const isIdle = async (): Promise<boolean> => !(await this.#shoots()).some((shoot) => this.#hasWork(shoot));
    await eventually(`the shoots of seed ${this.host.name}`, isIdle, 120_000);
  }

  async #shoots(): Promise<StoredShoot[]> {
    return storedShootSchema.array().parse(await listAll(this.host.garden.client, gardenKinds.shoot));
  }

  #hasWork({ metadata, spec, status }: StoredShoot): boolean {
    const isOurs =
      spec.seedName === undefined
        ? this.host.schedules && !metadata.deletionTimestamp
        : spec.seedName === this.host.name;
    if (!isOurs) return false;
    // A Shoot is ignored only once it exists, so that the seed has something to show for it.
    if (status.lastOperation?.state === "Succeeded" && metadata.annotations?.["shoot.gardener.cloud/ignore"] === "true")
      return false;
    const isOver = ["Succeeded", "Failed"].includes(status.lastOperation?.state ?? "");
    return !isOver || status.observedGeneration !== metadata.generation;
  }

  async #work(shoot: StoredShoot, stopped: AbortSignal): Promise<"retry" | undefined> {
    const { garden } = this.host;
    const { metadata, spec, status } = shoot;
    if (spec.seedName === undefined) return this.#schedule(shoot);
    const isInError = status.lastOperation?.state === "Error" && status.observedGeneration === metadata.generation;
    if (this.#paused || (isInError && this.#failures.has(objectPath(metadata)))) return "retry";
    const cloudProfile = await cloudProfileOf(garden.client, shoot);
    if (!cloudProfile) return "retry";
    const writer = new ShootStatus(garden.client, shoot);
    const record = (state: OperationEvent["state"]): void =>
      void this.events.push({ shoot: objectPath(metadata), generation: metadata.generation, state });
    const begun = await writer.begin(this.settings.gardenerVersion);
    record("Processing");
    const operation = { shoot: begun, rollOut: poolsToRollOut(shoot), cloudProfile, writer, stopped };
    const failure = await this.#operate(operation).catch(failureOfGardener);
    record(failure?.state ?? "Succeeded");
    if (failure) await writer.fail(failure);
    return undefined;
  }

  /** A Shoot that the garden does not let onto this seed fails, so that nobody waits for it. */
  async #schedule(shoot: StoredShoot): Promise<undefined> {
    const { garden, name } = this.host;
    const { metadata } = shoot;
    try {
      await patiently(() =>
        garden.client.mergePatch(gardenKinds.shoot, metadata, { spec: { seedName: name } }, "binding"),
      );
    } catch (error) {
      if (!hasStatus(error, 403) && !hasStatus(error, 422)) throw error;
      this.events.push({ shoot: objectPath(metadata), generation: metadata.generation, state: "Failed" });
      await new ShootStatus(garden.client, shoot).fail({ state: "Failed", description: error.message });
    }
  }

  async #operate(operation: Operation): Promise<Failure | undefined> {
    const { shoot, cloudProfile, writer } = operation;
    const path = objectPath(shoot.metadata);
    const objects = new SeedObjects(this.cluster.client, technicalId(shoot));
    await objects.writeCluster({ shoot, cloudProfile, seed: this.seed });
    const failure = this.#failures.get(path);
    if (failure) return failure;
    if (shoot.metadata.deletionTimestamp) {
      await objects.remove();
      await writer.release();
      return undefined;
    }
    if (shoot.spec.provider.workers?.length) await this.#updateNodes(operation, objects);
    const done = writer.succeeded(shoot, this.#unhealthy.get(path));
    // The seed first, so that it is complete for whoever waits on the Shoot.
    await objects.writeCluster({ shoot: done, cloudProfile, seed: this.seed });
    await writer.succeed(done);
    return undefined;
  }

  async #updateNodes({ shoot, rollOut, cloudProfile, stopped }: Operation, objects: SeedObjects): Promise<void> {
    const reconciled = await this.host.oracle.reconcile(shoot, cloudProfile);
    await objects.writePoolHashes(reconciled, this.settings.gardenerVersion);
    await objects.writeWorker(reconciled);
    const machines = new Machines(this.cluster.client, technicalId(shoot));
    for (const pool of reconciled.pools) if (rollOut.includes(pool.name)) await machines.condemn(pool);
    await machines.roll(shoot, reconciled.pools, async () => {
      await sleep(this.settings.bootMs, undefined, { signal: stopped });
      while (this.#stalled.has(objectPath(shoot.metadata))) await sleep(20, undefined, { signal: stopped });
    });
  }
}

interface Operation {
  /** With the status that the operation began with. */
  readonly shoot: StoredShoot;
  readonly rollOut: readonly string[];
  readonly cloudProfile: KubeObject;
  readonly writer: ShootStatus;
  readonly stopped: AbortSignal;
}

const gardensWithSeedCrds = new WeakMap<Cluster, Promise<void>>();

async function seedCluster(garden: Cluster, options: GardenletOptions["cluster"]): Promise<Cluster> {
  if (options === "garden") {
    const installed = gardensWithSeedCrds.get(garden) ?? installCrds(garden.client, seedCrds());
    gardensWithSeedCrds.set(garden, installed);
    return installed.then(() => garden);
  }
  const cluster = await startCluster({ controllers: [], ...options });
  garden.onStop(cluster.stop);
  return cluster;
}

function failureOfGardener(error: unknown): Failure {
  if (error instanceof GardenerError) return { state: "Failed", description: error.message };
  throw error;
}
