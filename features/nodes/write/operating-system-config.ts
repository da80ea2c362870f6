import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { type KubeObject, stringMap } from "../../../objects/kube-object";
import type { LiveConfig } from "../../../objects/operating-system-config";
import type { Step, StepContext } from "../../shared/write/step";
import { annotation, hasMarks, OPERATION_ANNOTATION, TIMESTAMP_ANNOTATION } from "../plan/marks";
import { isMigrated, readinessOf } from "../plan/readiness";
import { joinSpec } from "../plan/spec-texts";
import { timestampText } from "../plan/timestamps";
import { configObject } from "../plan/wanted-objects";
import { awaitConfig, revisionOf } from "./await-config";
import { removeConfigs, waitUntilGone } from "./remove-configs";
import { readCarriedState, stateOriginSchema, writeCarriedState } from "./restore-state";
import { clusterNow, lookAt, type OpenPlace, openForWriting, waitingPlaceSchema } from "./shoot-place";
import { getConfig, writeConfig } from "./write-config";

const locatorSchema = waitingPlaceSchema.extend({ name: z.string() });
const inputs = locatorSchema.extend({
  labels: stringMap,
  record: z.string(),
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
  ignoredInDiff: ["timeoutSeconds", "errorGraceSeconds", "timestampFormat", "origin"],
  locator: (target) => locatorSchema.parse(target),

  async pendingWork(target, context, outputs) {
    const reader = lookAt(target, context);
    const live = (await reader.configs()).find(({ metadata }) => metadata.name === target.name);
    if (!live || live.metadata.deletionTimestamp) return "it was deleted";
    if (revisionOf(live) !== outputs.revision) return "its spec was changed by someone else";
    if (!hasMarks(live, wantedObject(target).metadata)) return "its labels or annotations were changed";
    const readiness = readinessOf(live);
    if (readiness.state !== "ready") return readiness.reason;
    const result = outputs.userDataSecret;
    return typeof result === "string" && !(await reader.named(kinds.secret, result))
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
    return removeConfigs(target, (name) => name !== target.name, context);
  },
};

function wantedObject(target: ConfigInputs): KubeObject {
  return configObject(target.namespace, { ...target, spec: joinSpec(target) });
}

/** Writes the config with a request to reconcile it, or to restore it if it is new to this seed or was migrated. */
async function request(place: OpenPlace, target: ConfigInputs, context: StepContext): Promise<LiveConfig> {
  const { client } = place;
  const wanted = wantedObject(target);
  let live = await getConfig(client, wanted);
  if (live?.metadata.deletionTimestamp) {
    await waitUntilGone(live, place, target.timeoutSeconds, context);
    live = undefined;
  }
  const write = (operation: string, over: LiveConfig | undefined): Promise<LiveConfig> => {
    const timestamp = timestampText(clusterNow(client), target.timestampFormat);
    return writeConfig(client, wanted, over, { [OPERATION_ANNOTATION]: operation, [TIMESTAMP_ANNOTATION]: timestamp });
  };
  if (live ? !awaitsRestore(live) : !target.origin) return write("reconcile", live);
  const waiting = await write("wait-for-state", live);
  // A state from an earlier stay on this seed is older than the one that has just come along.
  if (waiting.status?.state === undefined || isMigrated(waiting)) {
    const carried = await readCarriedState(target.origin, wanted.metadata, waiting.spec.purpose ?? "", context);
    await writeCarriedState(client, wanted.metadata, carried);
  }
  return write("restore", await getConfig(client, wanted));
}

function awaitsRestore(live: LiveConfig): boolean {
  return isMigrated(live) || ["wait-for-state", "restore"].includes(annotation(live, OPERATION_ANNOTATION) ?? "");
}
