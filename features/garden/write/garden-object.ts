import { z } from "zod";
import { applyObject } from "../../../cluster/field-ownership";
import type { KubeClient } from "../../../cluster/kube-client";
import { listAll } from "../../../cluster/object-source";
import { FindingsError } from "../../../findings/findings-error";
import { located } from "../../../findings/problem";
import { type KubeObject, kubeObjectSchema, objectLabel } from "../../../objects/kube-object";
import type { Step, StepContext } from "../../shared/write/step";
import { describeDrift, withDigest } from "../plan/drift";
import { observabilityWarning, whyNotReady } from "../plan/readiness";
import { identityProblems, updateProblems } from "../plan/update-rules";
import { readGatewayAddress } from "../read/gateway";
import { gardenKind } from "../read/kinds";
import { awaitGarden, type WhileNotReady } from "./await-garden";
import { writeWhenAdmitted } from "./write-when-admitted";

const inputs = z.object({
  cluster: z.string(),
  manifest: kubeObjectSchema,
  /** Of the operator that must have reconciled it. */
  version: z.string(),
  timeoutSeconds: z.number(),
  /** The plan found no Garden, and the landscape file allows one to be created. */
  mayCreate: z.boolean(),
});

export type GardenObjectInputs = z.infer<typeof inputs>;

/** Runs right before each write of the Garden, and throws to forbid it. */
export type BeforeGardenWrite = (context: StepContext, live: KubeObject | undefined) => Promise<void>;

/**
 * The Garden. Pulumi's Kubernetes provider would replace it on a rename, notice neither drift nor an operator's upgrade,
 * and give up without the operator's error. This step has no delete, and is never replaced.
 */
export const gardenObjectStep = (
  beforeWrite: BeforeGardenWrite,
  whileNotReady?: WhileNotReady,
): Step<GardenObjectInputs> => ({
  type: "shootwright:garden:GardenObject",
  inputs,
  ignoredInDiff: ["timeoutSeconds", "mayCreate"],

  async pendingWork({ cluster, manifest, version }, { clusters }, outputs) {
    const source = await clusters.source(cluster);
    const live = await source.get(gardenKind, manifest.metadata, { ifServed: true });
    const reason = describeDrift(manifest, live) ?? (live && whyNotReady(live, version));
    if (reason) return `${objectLabel(manifest)}: ${reason}`;
    const gateway = await readGatewayAddress(source);
    return gateway === undefined || gateway === outputs.gateway ? undefined : `the gateway is now at ${gateway}`;
  },

  apply: (target, context) => applyGarden(target, context, beforeWrite, whileNotReady),
});

/** Writes the Garden if it differs from the manifest, and waits until it is ready. */
async function applyGarden(
  target: GardenObjectInputs,
  context: StepContext,
  beforeWrite: BeforeGardenWrite,
  whileNotReady: WhileNotReady | undefined,
): Promise<{ gateway: string | undefined }> {
  const { cluster, manifest, version, timeoutSeconds } = target;
  const client = await context.clusters.client(cluster);
  const options = { subject: objectLabel(manifest), timeoutSeconds, progress: context.progress };
  await writeWhenAdmitted(options, () => write(client, target, context, beforeWrite));
  const ready = await awaitGarden(client, { ...options, name: manifest.metadata.name, version, whileNotReady });
  const warning = observabilityWarning(ready);
  if (warning) context.log("warning", warning);
  return { gateway: await readGatewayAddress(client) };
}

async function write(
  client: KubeClient,
  { manifest, mayCreate }: GardenObjectInputs,
  context: StepContext,
  beforeWrite: BeforeGardenWrite,
): Promise<void> {
  const gardens = await listAll(client, gardenKind);
  const live = gardens.find(({ metadata }) => metadata.name === manifest.metadata.name);
  const problems = [...identityProblems(manifest, gardens), ...(live ? updateProblems(manifest, live) : [])];
  if (!live && !mayCreate) {
    const message = "it has gone since this run began, and a new one would get fresh keys";
    problems.push({ code: "garden-origin-missing", path: [], message, fix: "Find out why before you run again." });
  }
  if (problems.length > 0) throw new FindingsError(located(objectLabel(manifest), () => undefined, problems));
  if (describeDrift(manifest, live) === undefined) return;
  await beforeWrite(context, live);
  const wanted = withDigest(manifest);
  // With these two, the write reaches the object that was checked or none: it cannot bring a deleted one back.
  const checked = live && { uid: live.metadata.uid, resourceVersion: live.metadata.resourceVersion };
  await applyObject(client, gardenKind, { ...wanted, metadata: { ...wanted.metadata, ...checked } });
}
