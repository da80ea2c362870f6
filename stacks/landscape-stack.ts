import { Config, log, type Output, RunError, runtime } from "@pulumi/pulumi";
import { openLandscape } from "../cli/open-landscape";
import { type LandscapePlan, planLandscape, type Sections } from "../cli/plan-landscape";
import type { PlanContext } from "../cli/sections/section";
import { describeFinding, type Finding, isError } from "../config/finding";
import { passageThroughGate } from "../plan/landscape-gate";
import { declareCredentials } from "./declare-credentials";
import { declareGarden } from "./declare-garden";
import { declareNetworks } from "./declare-networks";
import type { Declared } from "./declared";
import { reportPlan } from "./report-plan";
import { stackSecrets } from "./stack-secrets";

type SectionName = keyof Sections;

const sectionNames: readonly SectionName[] = ["garden", "credentials", "networks", "seeds"];

/** The whole Pulumi program for the landscape file that `shootwright:landscape` names. Returns the stack's outputs. */
export async function runLandscapeStack(): Promise<Record<string, unknown>> {
  const config = new Config("shootwright");
  const { value: context, findings } = openLandscape(config.require("landscape"), stackSecrets(config), new Date());
  if (!context) throw refusal(findings);
  try {
    if (!runtime.isDryRun()) refuseSnapshots(context);
    return await run(await planLandscape(context), context);
  } finally {
    await context.clusters.close();
  }
}

async function run(plan: LandscapePlan, context: PlanContext): Promise<Record<string, unknown>> {
  const sections = sectionNames.map((name) => [name, plan.sections[name]] as const);
  const { declare, fail } = passageThroughGate(sections, plan.gate, runtime.isDryRun());
  await reportPlan(plan, fail);
  if (!fail && plan.forecast.findings.some(isError)) {
    await log.warn(
      "Because of the errors above, `pulumi up` will do only the urgent work, delete nothing, and then fail, " +
        "whatever else this preview lists.",
    );
  }
  const declared = await Promise.all(declare.map((name) => declareSection(name, plan.sections, context)));
  if (!fail) return Object.assign({}, ...declared.map((section) => section?.outputs));
  await Promise.all(declared.map((section) => section?.finished && resolved(section.finished)));
  throw refusal(plan.forecast.findings, runtime.isDryRun() ? [] : plan.gate.linesToAdd, declare);
}

async function declareSection(
  name: SectionName,
  sections: Sections,
  context: PlanContext,
): Promise<Declared | undefined> {
  const { garden, credentials, networks } = sections;
  switch (name) {
    case "garden":
      return garden.work && declareGarden(garden.work, context);
    case "credentials":
      return credentials.work && declareCredentials(credentials.work, context);
    case "networks":
      return networks.work && declareNetworks(networks.work, context);
    case "seeds":
      return undefined;
  }
}

function refuseSnapshots({ landscape }: PlanContext): void {
  const findings = Object.entries(landscape.spec.clusters)
    .filter(([, entry]) => entry.snapshot !== undefined)
    .map(
      ([name]): Finding => ({
        code: "snapshot-in-update",
        severity: "error",
        subject: `cluster ${name}`,
        message: "a snapshot serves previews only: the cluster may have changed since",
        fix: "Give the cluster a kubeconfig for `pulumi up`.",
        location: landscape.locate(["clusters", name, "snapshot"]),
      }),
    );
  if (findings.length > 0) throw refusal(findings);
}

function refusal(
  findings: readonly Finding[],
  linesToAdd: readonly string[] = [],
  applied: readonly string[] = [],
): RunError {
  const lines = [
    ...findings.filter(isError).map(describeFinding),
    ...(linesToAdd.length > 0 ? ["Not approved. To go ahead, add under rolls.approved in the landscape file:"] : []),
    ...linesToAdd.map((line) => `    ${line}`),
    applied.length > 0 ? `Only what could not wait was applied: ${applied.join(", ")}.` : "Nothing was written.",
  ];
  return new RunError(lines.join("\n"));
}

function resolved(output: Output<unknown>): Promise<unknown> {
  return new Promise((resolve) => output.apply(resolve));
}
