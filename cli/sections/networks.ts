import { readHostFamilies } from "../../cluster/networks/read-host-families";
import { readNetwork } from "../../cluster/networks/read-network";
import { readFailure } from "../../cluster/read-failure";
import { type Finding, isError } from "../../config/finding";
import type { NetworkEntry } from "../../config/networks";
import { located } from "../../config/problem";
import { describePlan } from "../../plan/ip-family/describe-plan";
import { hostWarnings } from "../../plan/ip-family/host-families";
import { modeOf } from "../../plan/ip-family/live-network";
import { type Action, planNetwork } from "../../plan/ip-family/plan-network";
import type { PlanContext, SectionPlan } from "./section";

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
