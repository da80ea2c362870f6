import assert from "node:assert/strict";
import { confText, daemonSet, liveOf, modeKey, release, versionKey } from "./fixtures";

function mergePatch(target, patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) return patch;
  const merged = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = mergePatch(merged[key], value);
  }
  return merged;
}

/** A workload and its controller. A pod keeps the ConfigMap that it found when it started. */
class SimulatedWorkload {
  constructor(name, kind, size, text, mode) {
    const { metadata } = daemonSet(name, { mode, version: "2.0.0" });
    const template = {
      metadata: { annotations: mode ? { [modeKey]: `${mode}-stack` } : {} },
      spec: { containers: [{ name, image: release("2.0.0").image }] },
    };
    this.object = { kind, metadata: { ...metadata, generation: 1 }, spec: { replicas: size, template } };
    this.pods = Array.from({ length: size }, () => ({ template, text, ready: true }));
    this.report();
  }

  get version() {
    return this.object.metadata.annotations[versionKey];
  }

  isOld(pod) {
    return JSON.stringify(pod.template) !== JSON.stringify(this.object.spec.template);
  }

  behind() {
    return this.pods.filter((pod) => this.isOld(pod)).length;
  }

  patch(patch) {
    const before = JSON.stringify(this.object.spec);
    this.object = mergePatch(this.object, patch);
    if (JSON.stringify(this.object.spec) !== before) this.object.metadata.generation++;
  }

  /** Replaces one pod, or readies one. Returns the pod that started, if one did. */
  advance(text, stuck) {
    const down = this.pods.find((pod) => !pod.ready);
    if (down && !this.isOld(down)) {
      down.ready = !stuck;
      return undefined;
    }
    const pod = down ?? this.pods.find((each) => this.isOld(each));
    return pod && Object.assign(pod, { template: this.object.spec.template, text, ready: false });
  }

  /** Apart from `advance`, so that a status can be stale. */
  report() {
    const [size, available] = [this.pods.length, this.pods.filter(({ ready }) => ready).length];
    const updated = size - this.behind();
    const { generation } = this.object.metadata;
    this.object.status =
      this.object.kind === "Deployment"
        ? { observedGeneration: generation, replicas: size, updatedReplicas: updated, availableReplicas: available }
        : daemonSet("any", { status: [size, updated, available, size - available, generation, generation] }).status;
  }
}

const imageOf = (pod) => pod.template.spec.containers[0].image;

/** Judges by the pods alone, and by nothing that the planner computes. */
export class SimulatedCluster {
  constructor({ masterKind, masters, nodes, networks, mode }) {
    this.text = confText(networks);
    this.master = new SimulatedWorkload("ovnkube-master", masterKind, masters, this.text, mode);
    this.node = new SimulatedWorkload("ovnkube-node", "DaemonSet", nodes, this.text, mode);
    /** The nodes were hung in a conversion when it was turned back. */
    this.turnedBack = false;
  }

  get pods() {
    return [...this.master.pods, ...this.node.pods];
  }

  read() {
    const live = liveOf(this.master.object, this.node.object, this.text);
    return { ...live, config: { ...live.config, revision: this.revision } };
  }

  apply({ to, patch }, stalled) {
    if (to === "config") {
      assert.equal(new Set(this.pods.map(imageOf)).size, 1, "a conversion began during an upgrade");
      assert.equal(this.master.version, this.node.version, "a conversion began between the halves of an upgrade");
      this.turnedBack = stalled && this.node.behind() > 0;
      this.text = patch.data["ovnkube.conf"];
      this.revision = patch.metadata.annotations["shootwright/config-revision"];
      return;
    }
    const before = this[to].version;
    this[to].patch(patch);
    if (this[to].version !== before) this.checkRelease(to, before);
  }

  checkRelease(role, before) {
    assert.ok(
      this.pods.every(({ text }) => text === this.text),
      "an upgrade began during a conversion",
    );
    const other = this[role === "master" ? "node" : "master"];
    const { version } = this[role];
    const second = role === (version > before ? "master" : "node");
    if (!second || other.version !== version) return;
    const allowed = role === "master" ? Math.max(1, Math.floor(other.pods.length / 10)) : 0;
    assert.ok(other.behind() <= allowed, `${role} took ${version} too early`);
  }

  advance(role, stuck) {
    const started = this[role].advance(this.text, stuck);
    if (role !== "node" || !started || this.turnedBack) return;
    assert.ok(
      this.master.pods.every(({ text }) => text === started.text),
      "a node is ahead of the masters",
    );
  }

  isAtRest() {
    return this.master.behind() + this.node.behind() === 0 && this.pods.every(({ ready }) => ready);
  }

  assertAt(target) {
    for (const pod of this.pods) {
      assert.deepEqual([pod.text, imageOf(pod), pod.ready], [confText(target), target.release.image, true]);
    }
  }
}
