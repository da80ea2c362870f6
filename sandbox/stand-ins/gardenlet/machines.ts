// Stands in for a provider's worker controller and machine-controller-manager together.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { defineKind } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { listAll } from "../../../cluster/object-source";
import type { Deployment, ReconciledPool } from "../../oracle/oracle";
import type { StoredShoot } from "../../oracle/stored-shoot";

export const machineKind = defineKind("machine.sapcloud.io/v1alpha1", "Machine");

const machineSchema = z.object({
  metadata: z.object({
    namespace: z.string(),
    name: z.string(),
    labels: z.object({ name: z.string() }),
    annotations: z.object({ "sandbox.example/replace": z.string().optional() }).optional(),
  }),
  spec: z.object({ class: z.object({ name: z.string() }) }),
  status: z.object({ currentStatus: z.object({ phase: z.string() }).optional() }).optional(),
});

type Machine = z.infer<typeof machineSchema>;

interface Wanted extends Deployment {
  readonly zone: string | undefined;
  readonly inPlace: boolean;
  readonly replicas: number;
}

/** The Machines of one shoot. */
export class Machines {
  constructor(
    private readonly seed: KubeClient,
    private readonly namespace: string,
  ) {}

  /** Has the next roll replace a pool's Machines, though their class stays. */
  async condemn(pool: ReconciledPool): Promise<void> {
    const patch = { metadata: { annotations: { "sandbox.example/replace": "true" } } };
    const machines = await this.#list();
    for (const { metadata } of pool.deployments.flatMap((deployment) => machinesOf(machines, deployment))) {
      await this.seed.mergePatch(machineKind, metadata, patch);
    }
  }

  /**
   * Brings every zone of every pool to its class, all at once and each within its `maxSurge` and `maxUnavailable`.
   * @param boot Waits for as long as the new Machines of one round take to join.
   */
  async roll(shoot: StoredShoot, pools: readonly ReconciledPool[], boot: () => Promise<void>): Promise<void> {
    const before = await this.#list();
    const wanted = pools.flatMap((pool) => wantedOf(shoot, pool, before));
    for (;;) {
      const machines = await this.#list();
      const moved = await Promise.all(wanted.map((it) => this.#round(it, machinesOf(machines, it))));
      if (!moved.includes(true)) break;
      await boot();
      const joining = (await this.#list()).filter((machine) => !isRunning(machine));
      const status = { currentStatus: { phase: "Running" } };
      await Promise.all(
        joining.map(({ metadata }) => this.seed.mergePatch(machineKind, metadata, { status }, "status")),
      );
    }
    await this.#delete(before.filter(({ metadata }) => !wanted.some(({ name }) => name === metadata.labels.name)));
  }

  /** Whether anything was left to do. */
  async #round(wanted: Wanted, machines: readonly Machine[]): Promise<boolean> {
    const { replicas } = wanted;
    const isOld = ({ spec, metadata }: Machine): boolean =>
      spec.class.name !== wanted.className || metadata.annotations?.["sandbox.example/replace"] !== undefined;
    const [old, current] = [machines.filter(isOld), machines.filter((machine) => !isOld(machine))];
    const surge = Math.ceil(share(wanted.maxSurge, replicas));
    // With neither allowed, nothing could ever move.
    const unavailable = Math.floor(share(wanted.maxUnavailable, replicas)) || (surge === 0 ? 1 : 0);
    if (wanted.inPlace && old.length > 0) {
      const next = old.slice(0, Math.max(unavailable, 1));
      await Promise.all(
        next.map(({ metadata }) => this.seed.mergePatch(machineKind, metadata, { spec: specOf(wanted) })),
      );
      return true;
    }
    const spare = Math.max(machines.filter(isRunning).length - (replicas - unavailable), 0);
    const going = [
      ...old.filter((it) => !isRunning(it)),
      ...old.filter(isRunning).slice(0, spare),
      ...current.slice(replicas),
    ];
    await this.#delete(going);
    const room = replicas + surge - (machines.length - going.length);
    const coming = Math.max(Math.min(replicas - current.length, room), 0);
    await Promise.all(Array.from({ length: coming }, () => this.#create(wanted)));
    return old.length > 0 || current.length !== replicas || !current.every(isRunning);
  }

  async #create(wanted: Wanted): Promise<void> {
    const name = `${wanted.name}-${randomBytes(4).toString("hex")}`;
    const metadata = { namespace: this.namespace, name, labels: { name: wanted.name } };
    await this.seed.create(machineKind, { metadata, spec: specOf(wanted) });
  }

  async #delete(machines: readonly Machine[]): Promise<void> {
    await Promise.all(machines.map(({ metadata }) => this.seed.delete(machineKind, metadata)));
  }

  async #list(): Promise<Machine[]> {
    const query = { namespace: this.namespace, labels: { name: true } } as const;
    return z.array(machineSchema).parse(await listAll(this.seed, machineKind, query));
  }
}

/** No autoscaler runs, so a zone keeps the Machines that it has as far as its bounds allow. */
function wantedOf({ spec }: StoredShoot, pool: ReconciledPool, machines: readonly Machine[]): Wanted[] {
  const zones = spec.provider.workers?.find(({ name }) => name === pool.name)?.zones;
  return pool.deployments.map((deployment, index) => {
    const running = machinesOf(machines, deployment).filter(isRunning).length;
    const replicas = spec.hibernation?.enabled
      ? 0
      : Math.min(Math.max(running, deployment.minimum), deployment.maximum);
    return { ...deployment, zone: zones?.[index], inPlace: pool.inPlaceHash !== undefined, replicas };
  });
}

function specOf({ className, labels, zone }: Wanted): object {
  const nodeLabels = { ...labels, "topology.kubernetes.io/zone": zone };
  return { class: { kind: "MachineClass", name: className }, nodeTemplate: { metadata: { labels: nodeLabels } } };
}

function machinesOf(machines: readonly Machine[], { name }: Deployment): Machine[] {
  return machines.filter(({ metadata }) => metadata.labels.name === name);
}

function isRunning({ status }: Machine): boolean {
  return status?.currentStatus?.phase === "Running";
}

function share(limit: number | string, replicas: number): number {
  return typeof limit === "number" ? limit : (Number.parseInt(limit, 10) * replicas) / 100;
}
