import type { Verification } from "../../features/forecast/plan/verify";
import { differs, type PoolVerification } from "../../features/forecast/plan/verify-pool";
import { counted } from "../../features/shared/plan/counted";
import { isError } from "../../findings/finding";
import { printable } from "../../findings/plain-text";
import { jsonText } from "./report";
import { findingLines, type TextOptions } from "./text";
import { paragraphs } from "./wording";

export function countsOf({ pools }: Verification): Record<PoolVerification["result"], number> {
  const count = (result: string): number => pools.filter((pool) => pool.result === result).length;
  return { agrees: count("agrees"), differs: count("differs"), unchecked: count("unchecked") };
}

export function verificationJson(verification: Verification): string {
  const { pools, findings } = verification;
  return jsonText({ pools, counts: countsOf(verification), findings });
}

function poolLines({ result, shoot, pool, comparisons, note }: PoolVerification, all: boolean): string[] {
  const details = comparisons.flatMap((comparison) => {
    const { what, computed, held } = comparison;
    if (differs(comparison)) return `${what}: the seed has ${held ?? "none"}, computed ${computed ?? "none"}`;
    return all ? `${what}: ${held}` : [];
  });
  const lines = [...details, ...(note ? [note] : [])].map((line) => `  ${line}`);
  return [`${result.padEnd(9)}  ${shoot}/${pool}`, ...lines].map(printable);
}

function summaryOf(verification: Verification): string {
  const { pools, findings } = verification;
  const { agrees, differs: differing, unchecked } = countsOf(verification);
  const errors = findings.filter(isError).length;
  const partly = pools.filter(({ result, note }) => result === "agrees" && note).length;
  return [
    `${counted(pools.length, "pool")}: ${agrees} agreeing, ${differing} differing, ${unchecked} unchecked.`,
    ...(partly > 0 ? [`The machine class of ${partly} that agreed could not be checked; --all says why.`] : []),
    ...(agrees + differing === 0 ? ["Nothing was proved."] : []),
    ...(differing > 0 ? ["Do not rely on a forecast for a pool that differs. If it stays so, please report it."] : []),
    ...(errors > 0 ? [`This is incomplete: ${counted(errors, "error")}.`] : []),
  ].join(" ");
}

/** Errors are left to standard error. */
export function verificationText(verification: Verification, options: TextOptions): string {
  const { all = false } = options;
  const shown = verification.pools.filter(({ result }) => all || result !== "agrees");
  const notices = verification.findings.filter((finding) => !isError(finding));
  return paragraphs([
    shown.flatMap((pool) => poolLines(pool, all)),
    findingLines(notices, options),
    [summaryOf(verification)],
  ]);
}
