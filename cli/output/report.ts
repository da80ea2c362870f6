import { type Finding, isError } from "../../config/finding";
import type { Forecast } from "../../plan/rolls/forecast";
import { checkApprovals, type GateResult } from "../../plan/rolls/gate";

/** What a part of the landscape other than its worker pools will do. */
export interface ReportSection {
  readonly title: string;
  /** Plain text for people. */
  readonly lines: readonly string[];
  /** Top-level keys of the JSON output. */
  readonly json: Readonly<Record<string, unknown>>;
}

/** Everything that a command prints, in any format. */
export interface Report extends Forecast {
  readonly gate: GateResult;
  /** Where approvals go, to end the sentence "To approve, add to ...". @default rolls.approved in the landscape file */
  readonly approvalsPlace?: string;
  readonly sections?: readonly ReportSection[];
}

/** The report of a run that could not get as far as a forecast. */
export function failedReport(findings: readonly Finding[]): Report {
  return { pools: [], shoots: [], findings, gate: checkApprovals([], []) };
}

export const exitStatus = { success: 0, failure: 1, unapproved: 2 } as const;

export function statusOf({ findings, gate }: Report, check: boolean): number {
  if (findings.some(isError)) return exitStatus.failure;
  return check && gate.unapproved.length > 0 ? exitStatus.unapproved : exitStatus.success;
}

export function reportJson({ pools, shoots, findings, gate, sections = [] }: Report): string {
  const approvals = {
    pending: gate.pending.map(({ id }) => id),
    unapproved: gate.unapproved.map(({ id }) => id),
    // Without a complete forecast, an approval that matches nothing may still be needed.
    usedUp: findings.some(isError) ? [] : gate.usedUp,
    seeds: gate.seedIds,
  };
  const parts = Object.assign({}, ...sections.map(({ json }) => json));
  return `${JSON.stringify({ pools, shoots, approvals, findings, ...parts }, undefined, 2)}\n`;
}
