import path from "node:path";
import { namespace } from "../../../sandbox/migration/create-objects";
import { workloadSpec } from "../../../sandbox/migration/druid";
import { legacyHost, releaseRecord, secret } from "../../../sandbox/migration/legacy-objects";
import { baseOf, playCopy, restoreLog } from "../../../sandbox/migration/snapshot-sets";
import { admissionFaults } from "../../../sandbox/stand-ins/operator-rules";
import { legacy } from "../legacy-case";
import { seeded } from "../model-world";
import { failure, MemoryApi } from "./memory-api";
import { claimName, operate } from "./operator";

export const object = (apiVersion, kind, name, namespace?, more = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...more,
});
const core = "core.gardener.cloud/v1beta1";
export const shoot = (name) => object(core, "Shoot", name, "garden-dev");
export const ports = { legacyGarden: 1, newGarden: 2, legacy: 3, runtime: 4 };

const seedManagement = "seedmanagement.gardener.cloud/v1alpha1";
const oldAddress = { gardenClientConnection: { gardenClusterAddress: `https://${legacyHost}` } };
const ready = { status: { conditions: [{ type: "GardenletReady", status: "True" }] } };

/** The Seed `soil` has a listed gardenlet, which deploys that of the managed seed `child`. */
function filledGarden() {
  const garden = new MemoryApi();
  for (const each of [
    shoot("blue"),
    secret("cloud", { token: "of the cloud" }),
    releaseRecord("controlplane", []),
    ...["soil", "child"].flatMap((name) => [
      object(core, "Seed", name, undefined, ready),
      object("coordination.k8s.io/v1", "Lease", name, "gardener-system-seed-lease"),
    ]),
    object(seedManagement, "Gardenlet", "soil", "garden", { spec: { config: oldAddress } }),
    object(seedManagement, "ManagedSeed", "child", "garden", { spec: { gardenlet: { bootstrap: "BootstrapToken" } } }),
  ])
    garden.put(each);
  return garden;
}

const version = { groupVersion: core };
const fixedAnswers = {
  "/version": {},
  "/api": {},
  "/apis": { groups: [{ name: "core.gardener.cloud", preferredVersion: version, versions: [version] }] },
  [`/apis/${core}`]: { resources: ["shoots", "seeds"].map((name) => ({ name, verbs: ["list"] })) },
  "/api/v1/namespaces/default/serviceaccounts/default/token": { status: { token: "token" } },
};

/**
 * Stand-ins, in memory, for one or two clusters with their controllers, both gardens, the buckets and the operator.
 * Each acts late, and in an order that the seed gives.
 */
export class World {
  legacy = new MemoryApi();
  runtime;
  legacyGarden = filledGarden();
  newGarden;
  /** By path: a copy of the garden's data, or null for a damaged file. */
  buckets = new Map();
  logs = new Map();
  /** The address that the gardenlet was started with. */
  gardenletServer;
  /** The same of the managed seed's. */
  childServer = legacyHost;
  /** Changes to the example's Garden that last from run to run, by dotted path. */
  edits = {};
  /** The UID of the claim that holds the new garden's data. */
  volume;
  /** The two ETCDs have run at the same time. */
  overlapped = false;
  operatorRan = false;
  rewritten = false;
  servesVpa = false;
  damagesSnapshots = false;
  /** Requests that match are forbidden. */
  forbidden;
  clock = 0;
  random;

  constructor({ separate = false, seed = 1 } = {}) {
    this.random = seeded(seed);
    this.runtime = separate ? new MemoryApi(new Map(), 1000) : this.legacy;
    for (const cluster of this.clusters) cluster.put(namespace("garden"));
    for (const each of legacy().objects) {
      this.legacy.put(each.spec?.template ? { ...each, spec: { ...each.spec, replicas: 1 } } : each);
    }
    const spec = workloadSpec("gardener-operator", { role: "operator" }, "v1.140.5");
    this.runtime.put(object("apps/v1", "Deployment", "gardener-operator", "garden", { spec }));
    this.runtime.put(secret("etcd-backup", { hostPath: "/buckets" }));
    this.settle();
  }

  get clusters() {
    return [...new Set([this.legacy, this.runtime])];
  }

  /** The same state, with another order of events from here on. */
  fork(seed) {
    const legacy = this.legacy.copy();
    return Object.assign(Object.create(World.prototype), this, {
      legacy,
      runtime: this.runtime === this.legacy ? legacy : this.runtime.copy(),
      legacyGarden: this.legacyGarden.copy(),
      newGarden: this.newGarden?.copy(),
      buckets: new Map(this.buckets),
      logs: new Map(this.logs),
      random: seeded(seed),
    });
  }

  runs(cluster, name) {
    return cluster.get("pods", `${name}-0`) !== undefined;
  }

  /** The garden's data, if its servers run. */
  serving(side) {
    const [cluster, garden, ...names] =
      side === "legacy"
        ? [this.legacy, this.legacyGarden, "etcd-main", "garden-kube-apiserver"]
        : [this.runtime, this.newGarden, "virtual-garden-etcd-main", "virtual-garden-kube-apiserver"];
    return names.every((name) => this.runs(cluster, name)) ? garden : undefined;
  }

  passTime(chance = 0.5) {
    this.clock++;
    const now = () => this.random() < chance;
    for (const cluster of this.clusters) {
      for (const each of [...cluster.list("deployments"), ...cluster.list("statefulsets")]) {
        if (now()) this.converge(cluster, each);
      }
      for (const job of cluster.list("jobs")) if (!job.status && now()) this.runJob(cluster, job);
    }
    if (now()) operate(this);
    if (now()) this.beat();
  }

  settle() {
    for (let count = 0; count < 8; count++) this.passTime(1);
  }

  converge(cluster, workload) {
    const { metadata, spec, status } = workload;
    if (status?.observedGeneration === metadata.generation) return;
    const count =
      spec.replicas > 0 && Object.keys(spec.template.spec.nodeSelector ?? {}).length === 0 ? spec.replicas : 0;
    const pod = object("v1", "Pod", `${metadata.name}-0`, "garden", { status: { phase: "Running", podIP: "::1" } });
    if (count) cluster.put({ ...pod, metadata: { ...pod.metadata, labels: spec.template.metadata.labels } });
    else cluster.remove(pod);
    cluster.put({
      ...workload,
      status: {
        observedGeneration: metadata.generation,
        replicas: count,
        readyReplicas: count,
        updatedReplicas: count,
        availableReplicas: count,
      },
    });
    if (metadata.name === "gardenlet") {
      this.gardenletServer = atob(cluster.get("secrets", "gardenlet-kubeconfig").data.kubeconfig);
    }
    if (metadata.name === "virtual-garden-etcd-main" && count) {
      const bucket = cluster.list("gardens")[0]?.spec.virtualCluster.etcd.main.backup.bucketName;
      const base = baseOf(this.filesUnder(`${bucket}/virtual-garden-etcd-main/etcd-main`));
      const claim = cluster.get("persistentvolumeclaims", claimName).metadata.uid;
      if (claim !== this.volume) this.newGarden = this.buckets.get(base)?.copy() ?? new MemoryApi();
      this.volume = claim;
    }
    this.overlapped ||= this.runs(this.legacy, "etcd-main") && this.runs(this.runtime, "virtual-garden-etcd-main");
  }

  /** The garden that a gardenlet reaches, if any. */
  gardenletsGarden(server = this.gardenletServer) {
    if (!server?.includes("api.garden.example.org")) return this.serving("legacy");
    return this.runtime.list("gardens")[0]?.spec.dns && this.serving("new");
  }

  beat() {
    const parents = this.gardenletsGarden();
    const child = parents?.get("managedseeds", "child");
    if (child?.metadata.annotations?.["gardener.cloud/operation"] === "renew-kubeconfig") {
      // Without an address of its own it inherits the one in its parent's values, which nobody has changed.
      this.childServer = child.spec.gardenlet.config?.gardenClientConnection.gardenClusterAddress ?? legacyHost;
      parents.patch(child, { metadata: { annotations: { "gardener.cloud/operation": null } } });
    }
    const renewTime = new Date(Date.UTC(2026, 0, 1) + this.clock).toISOString();
    for (const [name, garden] of Object.entries({ soil: parents, child: this.gardenletsGarden(this.childServer) })) {
      const lease = garden?.get("leases", name, "gardener-system-seed-lease");
      if (lease) garden.patch(lease, { spec: { renewTime } });
    }
  }

  filesUnder(prefix) {
    return [...this.buckets.keys()].filter((file) => file.startsWith(`${path.join(prefix)}/`));
  }

  runJob(cluster, job) {
    const { name } = job.metadata;
    const { initContainers = [], containers } = job.spec.template.spec;
    const containerStatuses = [];
    for (const container of [...initContainers, ...containers]) {
      const log = this.play(container);
      this.logs.set(`${name}/${container.name}`, log ?? "it failed");
      containerStatuses.push({ name: container.name, state: { terminated: { exitCode: log ? 0 : 1 } } });
      if (!log) break;
    }
    const phase = containerStatuses.at(-1).state.terminated.exitCode ? "Failed" : "Succeeded";
    const metadata = { name, namespace: "garden", labels: { "job-name": name } };
    cluster.put({ apiVersion: "v1", kind: "Pod", metadata, status: { phase, containerStatuses } });
    cluster.patch(job, { status: {} });
  }

  /** A container's log, or nothing if it fails. */
  play({ command, args }) {
    if (command)
      return this.runs(this.legacy, "etcd-main") ? this.snapshot(command.at(-1).endsWith("true")) : undefined;
    const flag = (name) => args.find((arg) => arg.startsWith(`--${name}=`)).split("=")[1];
    const prefix = (side) => path.join(flag(`${side}store-container`), flag(`${side}store-prefix`));
    const files = this.filesUnder(prefix(""));
    if (args[0] === "restore") return this.buckets.get(baseOf(files)) === null ? undefined : restoreLog(baseOf(files));
    return playCopy(this.filesUnder(prefix("source-")), files, Number(flag("max-backups-to-copy")), (file, name) =>
      this.buckets.set(`${prefix("")}/v2/${name}`, this.buckets.get(file)),
    );
  }

  snapshot(isFinal) {
    const lastRevision = this.legacyGarden.revision;
    const snapName = `Full-0-${lastRevision}-${this.clock}${isFinal ? ".final" : ""}`;
    this.buckets.set(`legacy-etcd/etcd-main/v2/${snapName}`, this.damagesSnapshots ? null : this.legacyGarden.copy());
    return JSON.stringify({ snapName, lastRevision, isFinal });
  }

  /** `[status, body]`, or nothing if nothing listens. */
  answer(request) {
    const { port, path: url, method } = request;
    if (port <= ports.newGarden) {
      const garden = this.serving(port === ports.legacyGarden ? "legacy" : "new");
      return garden && (fixedAnswers[url] ? [200, fixedAnswers[url]] : garden.answer(request));
    }
    if (this.forbidden?.test(`${method} ${url}`)) return failure(403, "forbidden");
    const [, pod, container] = /pods\/(.*)\/log\?container=(.*)/.exec(url) ?? [];
    if (pod) return [200, this.logs.get(`${pod}/${container}`)];
    if (url.includes("verticalpodautoscalers") && !this.servesVpa) return failure(404, "no such resource");
    const cluster = port === ports.legacy ? this.legacy : this.runtime;
    return cluster.answer(request, (plural, old, next) => {
      const judged = plural === "gardens" || (plural === "configmaps" && old);
      if (!judged || !cluster.get("validatingwebhookconfigurations", "gardener-operator", "")) return undefined;
      if (!this.runs(cluster, "gardener-operator")) return failure(500, "failed calling webhook of the operator");
      const faults = admissionFaults(next);
      return faults.length > 0 ? failure(422, faults.join()) : undefined;
    });
  }
}
