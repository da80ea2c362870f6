import { type LiveNetwork, modeOf, type OvnRole } from "./live-network";
import { configName } from "./names";
import type { NetworkChange } from "./next-move";
import { describeChange, describeRanges } from "./patches";
import type { NetworkTarget } from "./pending";
import type { NetworkPlan } from "./plan-network";
import { describeRollout } from "./rollout";
import { workloadName } from "./workload";

/** For a person: each workload's changes in their order, and what the held ones wait for. */
export function describePlan(cluster: string, target: NetworkTarget, live: LiveNetwork, plan: NetworkPlan): string[] {
  const { pending, move } = plan;
  const title = `OVN-Kubernetes in cluster ${cluster}`;
  if (move.do === "nothing" && plan.master === "none" && plan.node === "none") {
    return [`${title}: ${modeOf(target)}, nothing to do`];
  }
  const order: NetworkChange[] =
    move.do !== "nothing" && move.upgradeFirst ? ["release", "conversion"] : ["conversion", "release"];
  const row = (role: OvnRole): string => {
    const changes = order.filter((change) => pending[role][change]);
    if (changes.length === 0 && plan[role] !== "none") changes.push("stamp");
    const what = changes.map((change) => describeChange(change, target)).join(", then ") || "no change";
    return `  ${plan[role].padEnd(6)}  ${workloadName(live[role])}: ${what}`;
  };
  const configAction = plan.write?.to === "config" ? "update" : "hold  ";
  return [
    `${title}:`,
    ...(pending.config ? [`  ${configAction}  ConfigMap ${configName}: ${describeRanges(target)}`] : []),
    row("master"),
    row("node"),
    `  why: ${reason(live, plan)}`,
  ];
}

export function reason(live: LiveNetwork, { move }: NetworkPlan): string {
  switch (move.do) {
    case "write":
      return move.why;
    case "wait":
      return `${move.why} (${describeRollout(live[move.role])})`;
    case "nothing":
      return live.managed ? "that is the cluster-network-operator's work" : "the change is refused";
  }
}
