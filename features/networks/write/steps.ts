import { type NetworkEntry, networkEntrySchema } from "../../../config/networks";
import { isFatal } from "../../../findings/problem";
import { rolloutOf } from "../../shared/plan/rollout";
import type { AnyStep, Step } from "../../shared/write/step";
import { reason } from "../plan/describe-plan";
import { planNetwork } from "../plan/plan-network";
import { readNetwork } from "../read/read-network";
import { driveNetwork } from "./drive-network";

/** Has no delete: a cluster keeps its network when its entry goes. */
export const ovnRolloutStep: Step<NetworkEntry> = {
  type: "shootwright:networks:OvnRollout",
  inputs: networkEntrySchema,
  ignoredInDiff: ["timeoutSeconds", "hungAfterSeconds"],

  async pendingWork(entry, { clusters }) {
    const live = await readNetwork(await clusters.source(entry.cluster), `cluster ${entry.cluster}`);
    const plan = planNetwork(entry, live);
    const { move } = plan;
    if (move.do === "nothing") return plan.problems.find(isFatal)?.message;
    // Long after a rollout, a node that reboots must not show up as a change.
    const podDown = move.do === "wait" && plan.master === "none" && plan.node === "none";
    return podDown && !rolloutOf(live[move.role]).replacing ? undefined : reason(live, plan);
  },

  async apply(entry, context) {
    await driveNetwork(await context.clusters.client(entry.cluster), entry, context);
    return {};
  },
};

export const networkSteps: readonly AnyStep[] = [ovnRolloutStep];
