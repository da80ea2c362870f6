import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { type KubeObject, stringMap } from "../../../objects/kube-object";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { POOL_LABEL } from "../../../objects/worker";
import type { Step, StepContext } from "../../shared/write/step";
import { hasRecord, otherStack } from "../plan/basis";
import { configsOfPool } from "../plan/keys-in-use";
import {
  annotation,
  CLAIM_ANNOTATION,
  hasMarks,
  OPERATION_ANNOTATION,
  STACK_ANNOTATION,
  TIMESTAMP_ANNOTATION,
} from "../plan/marks";
import { isMigrated, readinessOf } from "../plan/readiness";
import { joinSpec } from "../plan/spec-texts";
import { timestampText } from "../plan/timestamps";
import { configObject } from "../plan/wanted-objects";
import { awaitConfig, revisionOf } from "./await-config";
import { removeConfigs, waitUntilGone } from "./remove-configs";
import { readCarriedState, stateOriginSchema, writeCarriedState } from "./restore-state";
import {
  clusterNow,
  lookAt,
  type OpenPlace,
  openForWriting,
  placeHints,
  requireBasis,
  waitingPlaceSchema,
} from "./shoot-place";
import { writeConfig } from "./write-config";

const locatorSchema = waitingPlaceSchema.omit({ basis: true, listsWholeSeed: true }).extend({ name: z.string() });
const inputs = waitingPlaceSchema.extend({
  name: z.string(),
  labels: stringMap,
  record: z.string(),
  settings: z.string().optional(),
  outline: z.string(),
  units: stringMap,
  files: stringMap,
  layout: z.enum(["node-agent", "downloader"]),
  timestampFormat: z.enum(["rfc3339", "go"]),
  errorGraceSeconds: z.number(),
  origin: stateOriginSchema.optional(),
});

export type ConfigInputs = z.infer<typeof inputs>;

/** One OperatingSystemConfig, through the handshake with its extension. */
export const configStep: Step<ConfigInputs> = {
  type: "shootwright:nodes:OperatingSystemConfig",
  inputs,
  ignoredInDiff: ["timeoutSeconds", "errorGraceSeconds", "timestampFormat", "origin", "settings", ...placeHints],
  locator: (target) => locatorSchema.parse(target),

  async pendingWork(target, context, outputs) {
    const reader = lookAt(target, context);
    const configs = await reader.configs();
    const other = otherStack(configs, context.stack);
    if (other) return `stack ${other} has written the shoot's configs`;
    const live = configs.find(({ metadata }) => metadata.name === target.name);
    if (!live || live.metadata.deletionTimestamp) return "it was deleted";
    if (revisionOf(live) !== outputs.revision) return "its spec was changed by someone else";
    const claimed = annotation(live, CLAIM_ANNOTATION) === context.claim;
    if (!claimed || !hasMarks(live, wantedObject(target).metadata)) return "its labels or annotations were changed";
    const readiness = readinessOf(live);
    if (readiness.state !== "ready") return readiness.reason;
    const result = outputs.userDataSecret;
    return typeof result === "string" && !(await reader.has(kinds.secret, result))
      ? `its result ${result} was deleted`
      : undefined;
  },

  async apply(target, context) {
    const place = await openForWriting(target, context);
    const written = await retryOnConflict(() => request(place, target, context));
    return awaitConfig(place.client, written, target, context);
  },

  delete(outputs, context) {
    const target = locatorSchema.parse(outputs);
    const isMine = (config: LiveConfig): boolean =>
      config.metadata.name === target.name && annotation(config, CLAIM_ANNOTATION) === context.claim;
    return removeConfigs(target, (config) => !isMine(config), context);
  },
};

function wantedObject(target: ConfigInputs): KubeObject {
  return configObject(target.namespace, { ...target, spec: joinSpec(target) });
}

/** Writes the config with a request to reconcile it, or to restore it if it is new to this seed or was migrated. */
async function request(place: OpenPlace, target: ConfigInputs, context: StepContext): Promise<LiveConfig> {
  const { client } = place;
  const wanted = wantedObject(target);
  let live = await asPlanned(place, target, context);
  if (live?.metadata.deletionTimestamp) {
    await waitUntilGone(live, place, target.timeoutSeconds, context);
    live = undefined;
  }
  const write = (operation: string, over: LiveConfig | undefined): Promise<LiveConfig> => {
    const timestamp = timestampText(clusterNow(client), target.timestampFormat);
    return writeConfig(client, wanted, over, {
      [OPERATION_ANNOTATION]: operation,
      [TIMESTAMP_ANNOTATION]: timestamp,
      [STACK_ANNOTATION]: context.stack,
      [CLAIM_ANNOTATION]: context.claim,
    });
  };
  if (live ? !awaitsRestore(live) : !target.origin) return write("reconcile", live);
  const waiting = await write("wait-for-state", live);
  // A state from an earlier stay on this seed is older than the one that has just come along.
  if (waiting.status?.state === undefined || isMigrated(waiting)) {
    const carried = await readCarriedState(target.origin, wanted.metadata, waiting.spec.purpose ?? "", context);
    await writeCarriedState(client, waiting.metadata, carried);
  }
  return write("restore", await asPlanned(place, target, context));
}

/** The live config, provided that nobody else has written any of its pool's since the plan. */
async function asPlanned(
  { reader }: OpenPlace,
  target: ConfigInputs,
  context: StepContext,
): Promise<LiveConfig | undefined> {
  const { name, labels, record } = target;
  const configs = await reader.configs();
  const pool = configsOfPool(configs, labels[POOL_LABEL], [name]);
  const isOwnWork = (config: LiveConfig): boolean =>
    annotation(config, STACK_ANNOTATION) === context.stack &&
    hasRecord(config, record) &&
    (config.metadata.name !== name || hasMarks(config, wantedObject(target).metadata));
  const elsewhere = (config: LiveConfig): boolean => !pool.includes(config);
  requireBasis(target, configs, context, { name, isOwnWork: (config) => elsewhere(config) || isOwnWork(config) });
  return configs.find(({ metadata }) => metadata.name === name);
}

function awaitsRestore(live: LiveConfig): boolean {
  return isMigrated(live) || ["wait-for-state", "restore"].includes(annotation(live, OPERATION_ANNOTATION) ?? "");
}
