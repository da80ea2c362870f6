import { Config, getProject, getStack, type Output, runtime } from "@pulumi/pulumi";
import type { PlanContext } from "../features/shared/section";
import type { Finding } from "../findings/finding";
import { isShut, passageThroughGate } from "../planner/gate";
import { openLandscape } from "../planner/open-landscape";
import { type LandscapePlan, planLandscape, type Sections } from "../planner/plan-landscape";
import { approvalLines } from "../planner/report/text";
import { declareCredentials } from "./declare-credentials";
import { declareFleet } from "./declare-fleet";
import { declareGarden } from "./declare-garden";
import { declareNetworks } from "./declare-networks";
import { declareSeeds } from "./declare-seeds";
import type { Declared, Placement, StackOutputs } from "./declared";
import { endProgram, refusal } from "./refusal";
import { reportPlan } from "./report-plan";
import { withShortStackTraces } from "./short-stack-traces";
import { stackSecrets } from "./stack-secrets";

type SectionName = keyof Sections;

/** Is called once the gate has decided, and must call `declare` before it returns. */
type Host<Result> = (declare: (at: Placement) => StackOutputs) => Result;

const sectionNames: readonly SectionName[] = ["garden", "credentials", "networks", "seeds", "fleet"];

/** Reads, plans, gates and declares the landscape file that `shootwright:landscape` names. */
export function runLandscape<Result>(host: Host<Result>): Promise<Result> {
  return readPlanDeclare(host).catch(endProgram);
}

async function readPlanDeclare<Result>(host: Host<Result>): Promise<Result> {
  const config = new Config("shootwright");
  const { value: context, findings } = openLandscape(config.require("landscape"), stackSecrets(config), new Date());
  if (!context) throw refusal(findings);
  try {
    const snapshots = runtime.isDryRun() ? [] : snapshotFindings(context);
    if (snapshots.length > 0) throw refusal(snapshots);
    const plan = await planLandscape({ ...context, stack: `${getProject()}/${getStack()}` });
    return await declarePlan(plan, context, host);
  } finally {
    await context.clusters.close();
  }
}

async function declarePlan<Result>(plan: LandscapePlan, context: PlanContext, host: Host<Result>): Promise<Result> {
  const preview = runtime.isDryRun();
  const sections = sectionNames.map((name) => [name, plan.sections[name]] as const);
  const { declare, fail } = passageThroughGate(sections, plan.gate, preview);
  await reportPlan(plan, fail);
  let declared: Declared[] = [];
  const result = host((at) => {
    declared = withShortStackTraces(() => declare.flatMap((name) => declareSection(name, plan, context, at) ?? []));
    return Object.assign({}, ...declared.map(({ outputs }) => outputs));
  });
  // In a preview these outputs are unknown, and would never resolve.
  const failures = preview ? [] : await Promise.all(declared.map((section) => resolved(section.failures)));
  const findings = failures.flatMap((each) => each ?? []);
  if (!fail && findings.length === 0) return result;
  await Promise.all(declared.map((section) => resolved(section.finished)));
  if (!fail) throw refusal(findings, ["Everything else was applied, but for deletions."]);
  const outcome = declare.length > 0 ? `Only urgent work was done (${declare.join(", ")}).` : "Nothing was written.";
  const approvals = isShut(plan.gate) ? approvalLines({ ...plan.forecast, gate: plan.gate }) : [];
  throw refusal([...plan.forecast.findings, ...findings], [...approvals, outcome]);
}

function declareSection(
  name: SectionName,
  plan: LandscapePlan,
  context: PlanContext,
  at: Placement,
): Declared | undefined {
  const { garden, credentials, networks, seeds, fleet } = plan.sections;
  switch (name) {
    case "garden":
      return garden.work && declareGarden(garden.work, context, at);
    case "credentials":
      return credentials.work && declareCredentials(credentials.work, at);
    case "networks":
      return networks.work && declareNetworks(networks.work, at);
    case "seeds":
      return seeds.work && declareSeeds(seeds.work, plan.forecast.pools, at);
    case "fleet":
      return fleet.work && declareFleet(fleet.work, at);
  }
}

function snapshotFindings({ landscape }: PlanContext): Finding[] {
  return Object.entries(landscape.spec.clusters)
    .filter(([, entry]) => entry.snapshot !== undefined)
    .map(([name]) => ({
      code: "snapshot-in-update",
      severity: "error",
      subject: `cluster ${name}`,
      message: "a snapshot serves previews only: the cluster may have changed since",
      fix: "Give the cluster a kubeconfig for `pulumi up`.",
      location: landscape.locate(["clusters", name, "snapshot"]),
    }));
}

async function resolved<T>(output: Output<T> | undefined): Promise<T | undefined> {
  return output && new Promise((resolve) => output.apply(resolve));
}
