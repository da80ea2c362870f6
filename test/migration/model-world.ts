import assert from "node:assert/strict";
import { jobName } from "../../features/migration/plan/job-results";
import { legacyRoles } from "../../features/migration/plan/migration-record";
import { nextCutOver } from "../../features/migration/plan/next-cut-over";
import { nextRollback } from "../../features/migration/plan/next-rollback";

const writers = legacyRoles.filter((role) => role !== "etcd");
const takenOver = writers.filter((role) => role !== "kubeApiServer");
const readiness = { blockers: [], staleImports: [], route: "route" };

function running(side, name, kind = "Deployment") {
  return {
    side,
    kind,
    name,
    uid: name,
    version: 1,
    generation: 1,
    replicas: 1,
    pods: 1,
    fenced: false,
    adopted: false,
  };
}

/**
 * A legacy garden, an operator and their clusters, in which every change takes effect late and in any order. It
 * knows the truth that the planner cannot see: what ETCD holds, and what runs.
 */
export class ModelWorld {
  record = { version: 1, id: "model", round: 1, trial: { route: "route", passedAt: "2026-01-01T00:00:00.000Z" } };
  legacy = Object.fromEntries(
    legacyRoles.map((role) => [role, running("legacy", role, role === "etcd" ? "StatefulSet" : "Deployment")]),
  );
  operator = running("new", "operator");
  newEtcd;
  garden = false;
  ignored = false;
  revision = 1;
  legacyPrefix = [];
  targetPrefix = [];
  jobs = new Map();
  clock = Date.parse("2026-01-01T00:00:00Z");
  /** The other side restores replicas, as `helm upgrade` does. */
  meddling = false;

  constructor(
    readonly random,
    readonly options: { sameCluster?: boolean; fenceHolds?: boolean; flakyJobs?: boolean } = {},
  ) {}

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  change(workload, fields) {
    Object.assign(workload, fields, { version: workload.version + 1, generation: workload.generation + 1 });
  }

  /** Lets the world do a few things of its own. */
  passTime() {
    for (let count = this.pick([0, 0, 1, 2, 5]); count > 0; count--) {
      this.clock += 100;
      this.pick([this.converge, this.converge, this.converge, this.write, this.runJob, this.operate, this.meddle]).call(
        this,
      );
      assert.ok(!(this.legacy.etcd.pods && this.newEtcd?.pods), "two ETCDs run at once");
    }
  }

  converge() {
    const all = [...Object.values(this.legacy), this.operator, this.newEtcd].filter(Boolean);
    const wanted = ({ replicas, fenced }) => (fenced && this.options.fenceHolds !== false ? 0 : replicas);
    const workload = this.pick(all.filter((each) => each.pods !== wanted(each)));
    if (workload) workload.pods = wanted(workload);
  }

  write() {
    const { etcd, kubeApiServer, gardenerApiServer } = this.legacy;
    if (etcd.pods && (kubeApiServer.pods || gardenerApiServer.pods)) this.revision++;
  }

  meddle() {
    const workload = this.legacy[this.pick(legacyRoles)];
    if (this.meddling && this.random() < 0.3 && workload.replicas === 0 && !workload.adopted)
      this.change(workload, { replicas: 1 });
  }

  operate() {
    if (this.garden && this.operator.pods) {
      this.newEtcd ??= { ...running("new", "new-etcd", "Etcd"), pods: 0 };
      this.handedOver = this.options.sameCluster && (this.handedOver || this.random() < 0.5);
      if (this.newEtcd.fenced) this.change(this.newEtcd, { replicas: 1, fenced: false });
    }
    const workload = this.legacy[this.pick(takenOver)];
    if (this.handedOver && !this.ignored && (!workload.adopted || workload.replicas === 0)) {
      this.change(workload, { adopted: true, replicas: 1 });
    }
  }

  runJob() {
    const [name, job] = this.pick([...this.jobs].filter(([, each]) => each.state === "running")) ?? [];
    if (!job) return;
    if ((this.options.flakyJobs && this.random() < 0.3) || (job.kind === "snapshot" && !this.legacy.etcd.pods)) {
      this.jobs.set(name, { state: "failed", why: "it broke" });
    } else if (job.kind === "snapshot") {
      const snapName = `Full-0-${this.revision}-${this.clock}`;
      this.legacyPrefix.push(snapName);
      const snapshot = JSON.stringify({ snapName, lastRevision: this.revision, isFinal: true });
      this.jobs.set(name, { state: "succeeded", logs: { snapshot } });
    } else {
      this.targetPrefix.push(this.legacyPrefix.at(-1));
      const log = (names) => `${names.map((each) => `Skipping Full snapshot ${each} as`).join("\n")}\nBackups copied`;
      this.jobs.set(name, {
        state: "succeeded",
        logs: { copy: log(this.legacyPrefix.slice(-1)), list: log(this.targetPrefix) },
      });
    }
  }

  seen(workload, side = workload.side) {
    const { version, pods, replicas } = workload;
    return { ...workload, side, resourceVersion: String(version), ready: pods, hasPods: pods > 0 || replicas > 0 };
  }

  facts() {
    const job = (kind) => this.jobs.get(jobName(this.record, kind)) ?? { state: "absent" };
    const adopted = Object.values(this.legacy).filter((each) => each.adopted);
    const newSide = {
      operator: this.seen(this.operator),
      webhooks: [],
      activeManagedResources: this.handedOver && !this.ignored ? ["runtime"] : [],
      workloads: [...adopted, this.newEtcd].filter(Boolean).map((each) => this.seen(each, "new")),
    };
    return {
      now: new Date(this.clock).toISOString(),
      record: this.record,
      gardenExists: this.garden,
      legacy: Object.fromEntries(legacyRoles.map((role) => [role, this.seen(this.legacy[role])])),
      jobs: { snapshot: job("snapshot"), copy: job("copy") },
      readiness,
      newSide,
      lostServices: [],
      movedGardenlets: [],
      movedManagedSeeds: [],
    };
  }

  /** One look and at most one write, with time passing between the two. Nothing is remembered, so a kill can follow. */
  step(goal) {
    const decision = (goal === "rollback" ? nextRollback : nextCutOver)(this.facts());
    this.passTime();
    if (decision.kind === "act") this.perform(decision.action, goal);
    if (decision.kind === "refuse" && decision.record) this.record = decision.record;
    if (decision.kind === "done" && goal === "cutOver" && !this.garden) this.createGarden();
    this.passTime();
    return decision;
  }

  createGarden() {
    const restored = Math.max(...this.targetPrefix.map((name) => Number(name.split("-")[2])));
    assert.equal(restored, this.revision, "the restore loses writes");
    this.garden = true;
  }

  perform(action, goal) {
    const { now } = this.facts();
    const { cutOver } = this.record;
    const live = [...Object.values(this.legacy), this.operator, this.newEtcd].find(
      (each) => each?.name === (action.workload ?? action).name,
    );
    if (action.workload && String(live.version) !== action.workload.resourceVersion) return;
    if (goal === "cutOver") assert.ok(!live?.adopted && action.type !== "start", `the cut-over did ${action.type}`);
    const workloads = Object.fromEntries(legacyRoles.map((name) => [name, { name, replicas: 1 }]));
    const effects = {
      record: () => ({ record: action.record }),
      begin: () => ({ record: { ...this.record, cutOver: { startedAt: now, workloads } } }),
      takeInventory: () => ({ record: { ...this.record, cutOver: { ...cutOver, inventory: { takenAt: now } } } }),
      ignore: () => ({ ignored: true }),
      startJob: () => void this.jobs.set(action.name, { state: "running", why: "", kind: action.job }),
      stop: () => this.change(live, { replicas: 0, fenced: live.kind !== "Deployment" }),
      start: () => this.change(live, { replicas: action.replicas, fenced: false }),
      restore: () => this.change(live, { replicas: 1, adopted: false }),
    };
    Object.assign(this, effects[action.type]());
  }

  /** Runs `up` again and again until it is done or refuses for good, or until `steps` are used up. */
  run(goal, steps = 2000) {
    for (let count = 0; count < steps; count++) {
      const decision = this.step(goal);
      if (decision.kind === "done" || (decision.kind === "refuse" && !decision.record)) return decision;
    }
    return { kind: "killed" };
  }
}

/** A linear congruential generator, which is all that the order of events needs. */
export function seeded(seed) {
  let state = Math.imul(seed, 2654435761) >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
