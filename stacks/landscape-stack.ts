import { Config, type Output, runtime } from "@pulumi/pulumi";
import type { PlanContext } from "../features/shared/section";
import type { Finding } from "../findings/finding";
import { isShut, passageThroughGate } from "../planner/gate";
import { openLandscape } from "../planner/open-landscape";
import { type LandscapePlan, planLandscape, type Sections } from "../planner/plan-landscape";
import { approvalLines } from "../planner/report/text";
import { declareCredentials } from "./declare-credentials";
import { declareGarden } from "./declare-garden";
import { declareNetworks } from "./declare-networks";
import { declareSeeds } from "./declare-seeds";
import type { Declared } from "./declared";
import { refusal, withoutSdkFrames } from "./refusal";
import { reportPlan } from "./report-plan";
import { withShortStackTraces } from "./short-stack-traces";
import { stackSecrets } from "./stack-secrets";

type SectionName = keyof Sections;
type StackOutputs = Record<string, unknown>;

const sectionNames: readonly SectionName[] = ["garden", "credentials", "networks", "seeds"];

/** The whole Pulumi program for the landscape file that `shootwright:landscape` names. */
export function runLandscapeStack(): Promise<StackOutputs> {
  return readPlanDeclare().catch((error) => Promise.reject(withoutSdkFrames(error)));
}

async function readPlanDeclare(): Promise<StackOutputs> {
  const config = new Config("shootwright");
  const { value: context, findings } = openLandscape(config.require("landscape"), stackSecrets(config), new Date());
  if (!context) throw refusal(findings);
  try {
    const snapshots = runtime.isDryRun() ? [] : snapshotFindings(context);
    if (snapshots.length > 0) throw refusal(snapshots);
    return await declarePlan(await planLandscape(context), context);
  } finally {
    await context.clusters.close();
  }
}

async function declarePlan(plan: LandscapePlan, context: PlanContext): Promise<StackOutputs> {
  const preview = runtime.isDryRun();
  const sections = sectionNames.map((name) => [name, plan.sections[name]] as const);
  const { declare, fail } = passageThroughGate(sections, plan.gate, preview);
  await reportPlan(plan, fail);
  const declared = await Promise.all(
    withShortStackTraces(() => declare.map((name) => declareSection(name, plan, context))),
  );
  // In a preview these outputs are unknown, and would never resolve.
  const failures = preview ? [] : await Promise.all(declared.map((section) => resolved(section?.failures)));
  const findings = failures.flatMap((each) => each ?? []);
  if (!fail && findings.length === 0) return Object.assign({}, ...declared.map((section) => section?.outputs));
  await Promise.all(declared.map((section) => resolved(section?.finished)));
  if (!fail) throw refusal(findings, ["Everything else was applied, but for deletions."]);
  const outcome = declare.length > 0 ? `Only urgent work was done (${declare.join(", ")}).` : "Nothing was written.";
  const approvals = isShut(plan.gate) ? approvalLines({ ...plan.forecast, gate: plan.gate }) : [];
  throw refusal([...plan.forecast.findings, ...findings], [...approvals, outcome]);
}

async function declareSection(
  name: SectionName,
  plan: LandscapePlan,
  context: PlanContext,
): Promise<Declared | undefined> {
  const { garden, credentials, networks, seeds } = plan.sections;
  switch (name) {
    case "garden":
      return garden.work && declareGarden(garden.work, context);
    case "credentials":
      return credentials.work && declareCredentials(credentials.work);
    case "networks":
      return networks.work && declareNetworks(networks.work);
    case "seeds":
      return seeds.work && declareSeeds(seeds.work, plan.forecast.pools);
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
