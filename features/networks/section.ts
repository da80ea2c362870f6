import { readFailure } from "../../cluster/read-failure";
import type { NetworkEntry } from "../../config/networks";
import { type Finding, isError } from "../../findings/finding";
import { located } from "../../findings/problem";
import type { PlanContext, SectionPlan } from "../shared/section";
import { describePlan } from "./plan/describe-plan";
import { hostWarnings } from "./plan/host-families";
import { modeOf } from "./plan/live-network";
import { type Action, planNetwork } from "./plan/plan-network";
import { readHostFamilies } from "./read/read-host-families";
import { readNetwork } from "./read/read-network";

export type NetworksWork = readonly NetworkEntry[];

interface ClusterPlan {
  /** Absent for a cluster that could not be read: nothing is known of its workloads. */
  readonly row?: { readonly cluster: string; readonly master: Action; readonly node: Action };
  readonly findings: readonly Finding[];
  readonly lines: readonly string[];
}

export async function planNetworksSection(context: PlanContext): Promise<SectionPlan<NetworksWork>> {
  const entries = context.landscape.spec.networks;
  const plans = await Promise.all(entries.map((entry, index) => planCluster(entry, index, context)));
  const findings = plans.flatMap((plan) => plan.findings);
  return {
    findings,
    work: entries.length > 0 && !findings.some(isError) ? entries : undefined,
    json: { networks: plans.flatMap(({ row }) => row ?? []) },
    lines: plans.flatMap(({ lines }) => lines),
  };
}

async function planCluster(entry: NetworkEntry, index: number, context: PlanContext): Promise<ClusterPlan> {
  const { cluster } = entry;
  const subject = `cluster ${cluster}`;
  try {
    const source = await context.clusters.source(cluster);
    const live = await readNetwork(source, subject);
    const plan = planNetwork(entry, live);
    const hosts = modeOf(entry) === "dual-stack" ? await readHostFamilies(source) : undefined;
    const problems = [...plan.problems, ...(hosts ? hostWarnings(entry, hosts, plan.pending.node.conversion) : [])];
    return {
      row: { cluster, master: plan.master, node: plan.node },
      findings: located(subject, (path) => context.landscape.locate(["networks", index, ...path]), problems),
      lines: describePlan(cluster, entry, live, plan),
    };
  } catch (error) {
    return { findings: readFailure(error, subject), lines: [] };
  }
}
