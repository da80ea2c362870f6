import crypto from "node:crypto";
import { EventEmitter } from "node:events";
import https from "node:https";
import path from "node:path";
import { Readable } from "node:stream";
import timers from "node:timers/promises";
import { cancellable } from "../../../cluster/cancellation";
import { Clusters } from "../../../cluster/clusters";
import { checkLandscape } from "../../../config/check-landscape";
import { operatorRolloutStep } from "../../../features/garden/write/operator-rollout";
import { targetGardenOf } from "../../../features/migration/plan/target-garden";
import { planMigrationSection } from "../../../features/migration/section";
import * as steps from "../../../features/migration/write/steps";
import { documentOf } from "../../../input/document";
import { singleKubeconfig } from "../../../objects/single-kubeconfig";
import { edited } from "../../garden/garden-case";
import { scratchFolder } from "../../support/scratch";
import { exampleGarden, legacy } from "../legacy-case";
import { ports } from "./world";

function kubeconfig(port) {
  // Without a CA, each connection would take the time to load the host's.
  const cluster = {
    server: `https://127.0.0.1:${port}`,
    "certificate-authority-data": btoa(legacy().keys.ca.certificate),
  };
  return JSON.stringify(singleKubeconfig("it", cluster, { token: "none" }));
}
const secrets = { get: (key) => (key === "kit" ? "words" : kubeconfig(ports[key])), howToSet: (key) => `set ${key}` };

const startOperator = {
  apply: (_inputs, context) =>
    operatorRolloutStep.apply({ cluster: "runtime", version: "1.140.5", replicas: 1, timeoutSeconds: 60 }, context),
};
const { preparationStep, cutOverStep, restoreStep, verificationStep, switchStep, retirementStep } = steps;
const chain = [startOperator, preparationStep, cutOverStep, restoreStep, verificationStep, switchStep, retirementStep];
const stepsTo = {
  prepare: chain.slice(0, 2),
  cutOver: chain.slice(0, 5),
  switch: chain.slice(0, 6),
  retire: chain,
  rollback: [steps.rollbackStep],
  clearance: [steps.clearanceStep],
};

/**
 * Runs the product's own plan, steps and clients on a `World`. Only the socket and the pauses are replaced: a request is
 * a call, and a pause lets the world's time pass. No connection is opened.
 */
export class Stack {
  /** Changes to the example's Garden, by dotted path. */
  garden = {};
  /** Further settings under `migrateFrom`. */
  from = {};
  approved = [];
  logged = [];
  folder = scratchFolder();

  constructor(readonly world) {}

  /** `intercept(request)` is shown each write, and may answer it in the world's place. */
  up(goal, { intercept = undefined, signal = new AbortController().signal, only = stepsTo[goal] } = {}) {
    return this.within(goal, intercept, (inputs, context) =>
      cancellable(signal, async () => {
        for (const step of only) await step.apply(inputs, context);
      }),
    );
  }

  plan(goal) {
    return this.within(goal, undefined, async ({ manifest: garden }, context) => {
      const gardenDocument = documentOf("garden.yaml", garden);
      const plan = { cluster: "runtime", version: "1.140.5", garden, gardenDocument, secrets: {}, companions: [] };
      const section = await planMigrationSection({ ...context, now: new Date() }, { plan, findings: [], lines: [] });
      const codes = (wanted) => section.findings.filter(({ severity }) => severity === wanted).map(({ code }) => code);
      return { ...section, stage: section.json.garden.stage, errors: codes("error"), warnings: codes("warning") };
    });
  }

  /** Approves what the plan asks for, and returns that. */
  async approve(goal = "rollback") {
    const { consents } = await this.plan(goal);
    this.approved = consents.map(({ id }) => id);
    return consents;
  }

  async within(goal, intercept, work) {
    const { world } = this;
    const landscape = this.landscape(goal);
    const manifest = edited(exampleGarden, { ...world.edits, ...this.garden });
    const { migrateFrom: from } = landscape.spec.garden;
    const target = targetGardenOf(manifest, "1.140.5");
    const clusters = new Clusters(landscape, secrets);
    let status;
    const progress = (text) => {
      status = text;
    };
    const context = { landscape, clusters, secrets, progress, log: (_, text) => this.logged.push(text) };
    const real = { request: https.request, setTimeout: timers.setTimeout, pbkdf2Sync: crypto.pbkdf2Sync };
    // The recovery kit's key would take longer than all else.
    crypto.pbkdf2Sync = (words, salt, _iterations, ...rest) => real.pbkdf2Sync(words, salt, 1, ...rest);
    let pauses = 0;
    https.request = (url, options) => requestTo(world, url, options, intercept);
    timers.setTimeout = async (_ms, value, { signal } = {}) => {
      await timers.setImmediate();
      signal?.throwIfAborted();
      if (++pauses > 400) throw new Error(`stuck: ${status}`);
      world.passTime();
      return value;
    };
    try {
      return await work({ cluster: "runtime", from, target, manifest, gardenTimeoutSeconds: 60 }, context);
    } catch (error) {
      throw pauses > 400 ? new Error(`stuck: ${status}`) : error;
    } finally {
      await clusters.close();
      https.request = real.request;
      crypto.pbkdf2Sync = real.pbkdf2Sync;
      timers.setTimeout = real.setTimeout;
    }
  }

  landscape(goal) {
    const migrateFrom = {
      cluster: "legacy",
      ...(goal === "rollback" ? { rollback: true } : { until: goal === "clearance" ? "switch" : goal }),
      gardenlets: [{ cluster: "legacy", seed: "soil" }],
      recoveryKit: { file: "kit", passphrase: { secretConfig: "kit" } },
      ...this.from,
    };
    const spec = {
      apiVersion: "shootwright/v1",
      kind: "Landscape",
      gardenerVersion: "1.140.5",
      clusters: {
        legacy: { kubeconfig: { secretConfig: "legacy" } },
        runtime: { kubeconfig: { secretConfig: "runtime" } },
      },
      garden: { cluster: "runtime", manifest: "garden.yaml", migrateFrom },
      rolls: { approved: this.approved },
    };
    return checkLandscape(documentOf(path.join(this.folder, "landscape.yaml"), spec)).value;
  }
}

/** As much of a `ClientRequest` as the product uses. A watch stays open and silent. */
function requestTo(world, url, { method, headers, signal }, intercept) {
  const sent = new EventEmitter();
  const { port, pathname, search } = new URL(url);
  sent.destroy = () => {};
  sent.end = (text) => {
    sent.emit("finish");
    if (search.includes("watch=true")) return signal.addEventListener("abort", () => sent.emit("error", signal.reason));
    const request = { port: Number(port), method, path: pathname + search, headers, body: text && JSON.parse(text) };
    const writes = method !== "GET" && !pathname.endsWith("/token") && !search.includes("dryRun");
    const [statusCode, body] = (writes && intercept?.(request)) || world.answer(request) || [];
    if (writes) world.passTime();
    if (!statusCode) return sent.emit("error", Object.assign(new Error("refused"), { code: "ECONNREFUSED" }));
    const bytes = Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
    return sent.emit("response", Object.assign(Readable.from([bytes]), { statusCode, headers: {} }));
  };
  return sent;
}
