import assert from "node:assert/strict";
import path from "node:path";
import { dump } from "js-yaml";
import { cancellable } from "../../cluster/cancellation";
import { secretsFromEnvironment } from "../../config/secret-ref";
import { fleetStep } from "../../features/fleet/write/fleet-step";
import { describeFinding, isError } from "../../findings/finding";
import { valueOrThrow } from "../../findings/findings-error";
import { isShut } from "../../planner/gate";
import { openLandscape } from "../../planner/open-landscape";
import { planLandscape } from "../../planner/plan-landscape";
import { readManifests } from "../../sandbox/cluster/crds";
import { checkout } from "../../sandbox/folders";
import { startGarden } from "../../sandbox/garden/garden";
import { gardenKinds } from "../../sandbox/garden/kinds";
import { RollRecord } from "../../sandbox/garden/roll-record";
import { runCli } from "../cli/run-cli";
import { kubeconfigWith } from "../support/least-rights";
import { scratchFolder, writeFiles } from "../support/scratch";

const example = (file) => readManifests(path.join(checkout, "landscapes", "fleet", file))[0];
const hourFromNow = (hours) => `${String((new Date().getUTCHours() + hours) % 24).padStart(2, "0")}0000+0000`;

export const [OLD, NEW] = ["1877.8.0", "1877.9.0"];

export function profileNamed(name) {
  return { ...example("cloudprofile.yaml"), metadata: { name } };
}

/** One real garden for all cases, each of which has a project of its own. */
export async function startWorld() {
  const garden = await startGarden({ audit: true, controllerManager: true });
  const seed = await garden.addSeed("eu", { cluster: "garden" });
  await garden.apply([profileNamed("aws")]);
  garden.kubeconfigs.operator = await kubeconfigWith(garden, "fleet");
  return { garden, seed, record: new RollRecord(garden) };
}

/** A landscape whose fleet is one project, applied with a member's rights. Edit the fields; each run saves them. */
export class Project {
  readonly folder = scratchFolder();
  readonly file = path.join(this.folder, "landscape.yaml");
  readonly namespace: string;
  /** By name. Those that begin with `c` are for development, and the others for production. */
  shoots = {};
  profiles = [];
  fleet = {};
  rolls = { approved: [] };
  /** Or `operator`, who has the roles of pipelines/rbac/fleet.yaml. */
  user = "member";
  stack = "shootwright/dev";
  /** What the last run has logged. */
  log = "";

  constructor(
    readonly world,
    name,
    shoots,
  ) {
    this.namespace = `garden-${name}`;
    for (const each of shoots) this.add(each);
  }

  add(name) {
    const { spec, ...rest } = example("shoots/dev.yaml");
    delete spec.seedName;
    spec.purpose = name.startsWith("c") ? "development" : "production";
    spec.maintenance.timeWindow = { begin: hourFromNow(6), end: hourFromNow(7) };
    this.shoots[name] = { ...rest, metadata: this.ref(name), spec };
    return this.shoots[name];
  }

  ref = (name) => ({ namespace: this.namespace, name });
  id = (name) => `${this.namespace}/${name}`;
  pool = (name) => this.shoots[name].spec.provider.workers[0];
  read = (name) => this.world.garden.client.get(gardenKinds.shoot, this.ref(name));
  stored = async (name) => (await this.read(name)).spec.provider.workers[0];
  annotate = (name, annotations) => this.edit(name, { metadata: { annotations } });
  record = () => this.world.record.rolls(this.namespace);
  rolled = async () => (await this.record()).map(({ shoot }) => shoot.split("/")[1]);

  /** As `kubectl patch` does. A list is a JSON patch. */
  edit(name, patch) {
    const url = `/apis/core.gardener.cloud/v1beta1/namespaces/${this.namespace}/shoots/${name}?fieldManager=kubectl-patch`;
    const contentType = Array.isArray(patch) ? "application/json-patch+json" : undefined;
    return this.world.garden.client.request("PATCH", url, patch, { contentType });
  }

  /** Makes the Shoots as another tool would. */
  async exist(manager = "kubectl") {
    await this.world.garden.apply([...this.profiles, ...Object.values(this.shoots)], manager);
    await this.world.seed.settled();
    return this;
  }

  bump(...names) {
    for (const name of names.length > 0 ? names : Object.keys(this.shoots)) this.pool(name).machine.image.version = NEW;
  }

  save() {
    const fleet = { cluster: "garden", manifests: ["objects.yaml"], timeout: "1m", ...this.fleet };
    const clusters = { garden: { kubeconfig: this.world.garden.kubeconfigs[this.user] } };
    writeFiles(this.folder, {
      "landscape.yaml": dump({ apiVersion: "shootwright/v1", kind: "Landscape", clusters, fleet, rolls: this.rolls }),
      "objects.yaml": [...this.profiles, ...Object.values(this.shoots)].map((each) => dump(each)).join("---\n"),
    });
  }

  async #open(work) {
    const context = valueOrThrow(openLandscape(this.file, secretsFromEnvironment({}), new Date()));
    return work(context).finally(() => context.clusters.close());
  }

  async plan(stack = this.stack) {
    this.save();
    const plan = await this.#open((context) => planLandscape({ ...context, stack }));
    const { findings } = plan.forecast;
    const entries = Object.fromEntries((plan.json.fleet?.shoots ?? []).map((it) => [it.shoot.split("/")[1], it]));
    const said = (code) =>
      findings
        .filter((it) => it.code === code)
        .map(describeFinding)
        .join("\n");
    return { ...plan, stack, work: plan.sections.fleet.work, errors: findings.filter(isError), entries, said };
  }

  /** Puts exactly what the gate asks for into `rolls.approved`. */
  async approve() {
    this.rolls.approved = [];
    const { gate } = await this.plan();
    this.rolls.approved = [...gate.unapproved, ...gate.openConsents].map(({ id }) => id);
    return this.rolls.approved;
  }

  /** The plugin's step, without the engine. */
  apply(plan, { signal = new AbortController().signal, onProgress = (_) => {}, outputs = {} } = {}) {
    assert.deepEqual(plan.errors.map(describeFinding), []);
    assert.equal(isShut(plan.gate), false, `the gate is shut: ${plan.gate.linesToAdd} ${plan.gate.revived}`);
    this.log = "";
    const log = (_, message) => {
      this.log += `${message}\n`;
    };
    const progress = (message) => {
      log("progress", message);
      onProgress(message);
    };
    const work = fleetStep.inputs.parse(JSON.parse(JSON.stringify(plan.work)));
    const run = (context) => fleetStep.apply(work, { ...context, stack: plan.stack, log, progress }, outputs);
    return this.#open((context) => cancellable(signal, () => run(context)));
  }

  async up(stack?) {
    return this.apply(await this.plan(stack));
  }

  async adopted() {
    await this.exist();
    await this.up();
    return this;
  }

  cli(command, ...args) {
    this.save();
    return runCli([command, "--landscape", this.file, ...args]);
  }
}
