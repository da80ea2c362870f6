import { z } from "zod";
import { retryOnConflict } from "../../../cluster/retry-on-conflict";
import { kubeObjectSchema } from "../../../objects/kube-object";
import { dnsRecords } from "../../garden/plan/dns-records";
import { readGatewayAddress } from "../../garden/read/gateway";
import { type GardenObjectInputs, gardenObjectStep } from "../../garden/write/garden-object";
import type { AnyStep, Step, StepContext } from "../../shared/write/step";
import { downtimeOf } from "../plan/downtime";
import { heldBack, writesDns } from "../plan/target-garden";
import { readPosition } from "../read/read-state";
import { readRecord, type StoredRecord } from "../read/record-store";
import { beforeGardenWrite, guardedGardenStep } from "./before-garden-write";
import { clearance, resumeManagedResources } from "./clearance";
import { cutOver } from "./cut-over";
import { drivePhase, type MigrationInputs, migrationInputs, type Phase, pendingWorkOf, type Run } from "./phase";
import { preparation } from "./preparation";
import { retirement } from "./retirement";
import { rollback } from "./rollback";
import { webhookSuspender } from "./suspend-webhooks";
import { switchOver } from "./switch-over";
import { ensureWebhooksResumed, verifyGarden } from "./verification";

// None of these has a delete: leaving the stack, for whatever reason, must start and stop nothing.

async function recordOf({ clusters, cluster }: Run): Promise<StoredRecord["record"]> {
  return (await readRecord(await clusters.source(cluster))).record;
}

/** Once the legacy side is retired, its cluster may be gone, and is not read again. */
function phaseStep<
  Inputs extends MigrationInputs,
  State extends StoredRecord,
  Action extends { readonly type: string },
>(name: string, schema: z.ZodType<Inputs>, phaseOf: (inputs: Inputs) => Phase<State, Action>): Step<Inputs> {
  const isOver = async (run: Run): Promise<boolean> => (await recordOf(run))?.retirement?.finishedAt !== undefined;
  return {
    type: `shootwright:migration:${name}`,
    inputs: schema,
    ignoredInDiff: ["cluster", "from", "target"],
    async pendingWork(inputs, context) {
      const run = { ...context, ...inputs };
      return (await isOver(run)) ? undefined : pendingWorkOf(phaseOf(inputs), run);
    },
    async apply(inputs, context) {
      const run = { ...context, ...inputs };
      if (!(await isOver(run))) await drivePhase(phaseOf(inputs), run);
      return {};
    },
  };
}

const withGarden = migrationInputs.extend({ manifest: kubeObjectSchema, gardenTimeoutSeconds: z.number() });
export type RestoreInputs = z.infer<typeof withGarden>;

const gardenIgnoredInDiff = ["cluster", "from", "target", "manifest", "gardenTimeoutSeconds"] as const;

export const preparationStep: Step<RestoreInputs> = {
  ...phaseStep("Preparation", withGarden, ({ manifest }) => preparation(manifest)),
  ignoredInDiff: gardenIgnoredInDiff,
};
export const cutOverStep = phaseStep("CutOver", migrationInputs, () => cutOver);
export const retirementStep = phaseStep("Retirement", migrationInputs, () => retirement);
export const clearanceStep = phaseStep("Clearance", migrationInputs, () => clearance);

export const rollbackStep: Step<MigrationInputs> = {
  ...phaseStep("Rollback", migrationInputs, () => rollback),
  async apply(inputs, context) {
    const { record } = await drivePhase(rollback, { ...context, ...inputs });
    if (record?.switch) context.log("warning", "Point every DNS record that was moved back at the legacy garden.");
    return {};
  },
};

function gardenInputs(inputs: RestoreInputs, dns: boolean, mayCreate: boolean): GardenObjectInputs {
  const { cluster, manifest, target, gardenTimeoutSeconds: timeoutSeconds } = inputs;
  return { cluster, manifest: heldBack(manifest, { dns }), version: target.gardenerVersion, timeoutSeconds, mayCreate };
}

/** Undefined after the switch, from when the Garden's own resource writes it whole. */
async function restoreTarget(
  inputs: RestoreInputs,
  { clusters }: StepContext,
): Promise<GardenObjectInputs | undefined> {
  const { record, garden } = await readPosition(await clusters.source(inputs.cluster));
  if (record?.switch?.finishedAt) return undefined;
  return gardenInputs(inputs, record?.switch !== undefined && writesDns(garden), !record?.verified);
}

export const restoreStep: Step<RestoreInputs> = {
  type: "shootwright:migration:Restore",
  inputs: withGarden,
  ignoredInDiff: gardenIgnoredInDiff,
  async pendingWork(inputs, context, outputs) {
    const target = await restoreTarget(inputs, context);
    return target && guardedGardenStep.pendingWork(target, context, outputs);
  },
  async apply(inputs, context) {
    const target = await restoreTarget(inputs, context);
    if (!target) return { gateway: await readGatewayAddress(await context.clusters.source(inputs.cluster)) };
    const run = { ...context, ...inputs };
    // Only the verification resumes the webhooks.
    if ((await recordOf(run))?.verified) return guardedGardenStep.apply(target, context);
    const suspendWebhooks = webhookSuspender(run);
    const clearTheWay = () => resumeManagedResources(run).then(suspendWebhooks);
    const outputs = await gardenObjectStep(beforeGardenWrite, clearTheWay).apply(target, context);
    // Also if the Garden did not need it: a killed run's suspension may still arrive, and must then meet a conflict.
    await suspendWebhooks();
    return outputs;
  },
};

export const verificationStep: Step<MigrationInputs> = {
  type: "shootwright:migration:Verification",
  inputs: migrationInputs,
  ignoredInDiff: ["cluster", "from", "target"],
  pendingWork: async (inputs, context) =>
    (await recordOf({ ...context, ...inputs }))?.verified ? undefined : "the new garden has not been verified",
  apply: async (inputs, context) => ({ report: await retryOnConflict(() => verifyGarden({ ...context, ...inputs })) }),
};

function switchPhase(inputs: RestoreInputs, context: StepContext): ReturnType<typeof switchOver> {
  return switchOver(() => guardedGardenStep.apply(gardenInputs(inputs, true, false), context));
}

export const switchStep: Step<RestoreInputs> = {
  type: "shootwright:migration:Switch",
  inputs: withGarden,
  ignoredInDiff: gardenIgnoredInDiff,
  pendingWork: (inputs, context) => pendingWorkOf(switchPhase(inputs, context), { ...context, ...inputs }),
  async apply(inputs, context) {
    const run = { ...context, ...inputs };
    const record = await recordOf(run);
    if (record?.verified && !record.switch && !record.rollback) await ensureWebhooksResumed(run);
    const wasBack = record?.switch?.seedsBackAt;
    const address = await readGatewayAddress(await context.clusters.source(inputs.cluster));
    if (!wasBack && address && !inputs.target.hasDns) {
      const records = dnsRecords(inputs.manifest, address).map(({ name, type, value }) => `  ${name} ${type} ${value}`);
      context.log("warning", ["The Garden has no spec.dns, so set these records now:", ...records].join("\n"));
    }
    const downtime = downtimeOf((await drivePhase(switchPhase(inputs, context), run)).record);
    if (!wasBack && downtime) context.log("info", downtime);
    return { downtime };
  },
};

export const migrationSteps: readonly AnyStep[] = [
  preparationStep,
  cutOverStep,
  restoreStep,
  verificationStep,
  switchStep,
  retirementStep,
  rollbackStep,
  clearanceStep,
];
