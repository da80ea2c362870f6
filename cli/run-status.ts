import { readFailure } from "../cluster/read-failure";
import { waitFor } from "../cluster/wait";
import { failures, headline, rolloutLines } from "../features/fleet/plan/describe-rollout";
import { shootWrites } from "../features/fleet/plan/planned-write";
import { rolloutOf } from "../features/fleet/plan/rollout";
import { milliseconds } from "../features/fleet/plan/waves";
import { readMarked } from "../features/fleet/read/read-marked";
import type { FleetSectionPlan } from "../features/fleet/section";
import type { PlanContext } from "../features/shared/section";
import { error, type Finding, isError } from "../findings/finding";
import { printable } from "../findings/plain-text";
import { planSeedsAndFleet } from "../planner/plan-landscape";
import { exitStatus } from "../planner/report/report";
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";
import { withLandscape } from "./with-landscape";

export interface StatusOptions {
  readonly landscape: string;
  readonly stack?: string;
  readonly wait?: boolean;
  readonly timeout?: string;
  readonly output: "table" | "json";
}

type Plan = NonNullable<FleetSectionPlan["plan"]>;

interface Status {
  readonly fleet?: FleetSectionPlan;
  readonly findings: readonly Finding[];
}

/** How long a `pulumi up` that runs beside this command gets to start what can start. */
const graceMs = 3000;
const MOST_NOTES = 10;

export async function runStatus(options: StatusOptions, terminal: Terminal): Promise<number> {
  const work = (context: PlanContext): Promise<Status> => statusOf(context, options, terminal);
  const { fleet, findings } = await withLandscape(options.landscape, terminal, work, options).catch(
    (fault): Status => ({ findings: readFailure(fault, "fleet") }),
  );
  const errors = findings.filter(isError);
  if (options.output === "json")
    terminal.stdout(`${JSON.stringify({ fleet: null, ...fleet?.json, findings: errors }, undefined, 2)}\n`);
  else if (fleet?.plan) terminal.stdout(`${statusLines(fleet.plan).map(printable).join("\n")}\n`);
  printFindings(errors, terminal);
  if (errors.length > 0 || !fleet?.plan) return exitStatus.failure;
  return options.wait && isLeft(fleet.plan) ? exitStatus.unapproved : exitStatus.success;
}

function isLeft({ summary, rollout }: Plan): boolean {
  return summary !== undefined || rollout.step.next !== "finish";
}

async function statusOf(context: PlanContext, options: StatusOptions, terminal: Terminal): Promise<Status> {
  const { spec, locate } = context.landscape;
  if (!spec.fleet?.apply) {
    const message = spec.fleet
      ? "with apply: false the stack rolls nothing out"
      : "the landscape file has no such section";
    const fix = "`shootwright plan` shows what is under way in any landscape.";
    return { findings: [error("fleet-not-applied", "fleet", message, fix, locate(["fleet"]))] };
  }
  const look = async (): Promise<Required<Status>> => {
    const { seeds, fleet } = await planSeedsAndFleet({ ...context, now: new Date() });
    return { fleet, findings: [...seeds.findings, ...fleet.findings] };
  };
  let status = await look();
  const first = status.fleet.plan;
  if (options.wait && first && isLeft(first) && !status.findings.some(isError)) {
    await follow(context, first, context.now.getTime() + milliseconds(options.timeout ?? first.work.timeout), terminal);
    status = await look();
  }
  const rollout = status.fleet.plan?.rollout;
  // Until the time is up, a shoot that is failing may still recover.
  const halted = rollout && (options.wait || rollout.step.next === "halt") ? failures(rollout) : [];
  return { ...status, findings: [...status.findings, ...halted] };
}

/** Until the rollout no longer moves by itself. It lists only the Shoots that are in it. */
async function follow(
  { clusters }: PlanContext,
  { work, stack }: Plan,
  deadline: number,
  terminal: Terminal,
): Promise<void> {
  const source = await clusters.source(work.cluster);
  const writes = shootWrites(work.writes);
  const progress = (message: string): void => terminal.stderr(`${printable(message)}\n`);
  const timeoutSeconds = (deadline - Date.now()) / 1000 + 60;
  let idleSince: number | undefined;
  await waitFor({ subject: "the fleet", timeoutSeconds, progress }, async () => {
    const [marked, now] = [await readMarked(source, work.namespaces, stack), Date.now()];
    const rollout = rolloutOf({ waves: work.waves, writes, marked, now });
    for (const { shoot, queued } of rollout.members) if (!queued) writes.delete(shoot);
    const { step } = rollout;
    idleSince = step.next === "start" ? (idleSince ?? now) : undefined;
    const goesOn = step.next === "wait" || now - (idleSince ?? 0) < graceMs;
    return goesOn && now < deadline ? { waiting: headline(rollout) } : { done: undefined };
  });
}

function statusLines(plan: Plan): string[] {
  const { summary, rollout, shoots } = plan;
  const members = new Set(rollout.members.map(({ shoot }) => shoot));
  const others = shoots.filter(({ shoot, reason }) => reason !== undefined && !members.has(shoot));
  const lines = rolloutLines(rollout);
  return [
    ...(lines.length > 0 ? lines : ["No rollout is under way."]),
    ...(others.length > 0 ? ["Outside the rollout, which they do not hold up:"] : []),
    ...others.slice(0, MOST_NOTES).map(({ shoot, state, reason }) => `  ${shoot} ${state}: ${reason}`),
    ...(others.length > MOST_NOTES ? [`  and ${others.length - MOST_NOTES} more, which --output json lists`] : []),
    summary ? `Left for \`pulumi up\`: ${summary}.` : "The garden has every manifest.",
  ];
}
