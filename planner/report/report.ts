import { type Forecast, failedForecast } from "../../features/forecast/plan/forecast";
import { checkApprovals, type GateResult } from "../../features/forecast/plan/gate";
import { type Finding, isError } from "../../findings/finding";
import { printableLines } from "../../findings/plain-text";
import { isShut, type LandscapeGate } from "../gate";
import { shownFindings, shownOf } from "./filter";
import { peaksOf } from "./peak";

/** Everything that a command prints, in any format. */
export interface Report extends Forecast {
  readonly gate: GateResult & Partial<LandscapeGate>;
  /** Where approvals go, to end the sentence "To approve, add to ...". @default rolls.approved in the landscape file */
  readonly approvalsPlace?: string;
  /** The manifests came from the command line, so `--new` declares one new. @default false: the landscape file does */
  readonly newByFlag?: boolean;
  /** The shoots that a filter keeps from being listed. */
  readonly hidden?: ReadonlySet<string>;
  /** What the rest of a landscape will do, as plain text. */
  readonly lines?: readonly string[];
  /** The same, as further keys of the JSON output. */
  readonly json?: Readonly<Record<string, unknown>>;
}

/** The report of a run that could not get as far as a forecast. */
export function failedReport(findings: readonly Finding[]): Report {
  return { ...failedForecast(findings), gate: checkApprovals([], []) };
}

export const exitStatus = { success: 0, failure: 1, unapproved: 2 } as const;

export function statusOf({ findings, gate }: Report, check: boolean): number {
  if (findings.some(isError)) return exitStatus.failure;
  return check && isShut(gate) ? exitStatus.unapproved : exitStatus.success;
}

function idsOf(items: readonly { readonly id: string }[]): string[] {
  return [...new Set(items.map(({ id }) => id))];
}

export function reportJson(report: Report): string {
  const { pools, shoots, findings, gate, json } = report;
  const approvals = {
    pending: idsOf(gate.pending),
    unapproved: idsOf([...gate.unapproved, ...(gate.openConsents ?? [])]),
    // Without a complete forecast, an approval that matches nothing may still be needed.
    usedUp: findings.some(isError) ? [] : gate.usedUp,
    revived: gate.revived ?? [],
    allowed: (gate.allowed ?? []).map(({ pool: { shoot, pool, id }, rule }) => ({ shoot, pool, id, rule })),
    seeds: gate.seedIds,
  };
  const entries = shownOf(pools, report).map(({ related: _, sides: __, ...entry }) => entry);
  return jsonText({
    pools: entries,
    shoots: shownOf(shoots, report),
    peaks: peaksOf(pools),
    approvals,
    findings: shownFindings(report),
    ...json,
  });
}

/** JSON ends up in terminals and logs too. */
export function jsonText(value: object): string {
  return printableLines(`${JSON.stringify(value, undefined, 2)}\n`);
}
