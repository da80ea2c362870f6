import { InvalidArgumentError } from "commander";
import { z } from "zod";
import { DAY_MS, instantText } from "../features/maintenance/plan/time-window";
import type { When } from "../features/maintenance/plan/windows";

const FORMS = "Give a time such as 2027-01-03T22:00:00Z, with its offset, or a day in UTC such as 2027-01-03";
const UNITS: Readonly<Record<string, number>> = { h: DAY_MS / 24, d: DAY_MS, w: 7 * DAY_MS };

/** An instant, or a length after the start. */
export type End = { readonly time: number } | { readonly length: number };

export interface SpanOptions {
  readonly at?: number;
  readonly from?: number;
  readonly until?: End;
}

/** `Date.parse` alone would also take the machine's time zone, the 30th of February and "Jan 3". */
function parseTime(text: string): number | undefined {
  const upper = text.trim().toUpperCase();
  const hasSeconds = /^[\d-]{10}($|T\d\d:\d\d:\d\d)/.test(upper);
  const valid = z.union([z.iso.date(), z.iso.datetime({ offset: true })]).safeParse(upper).success;
  return hasSeconds && valid ? Date.parse(upper) : undefined;
}

export function instant(text: string): number {
  const time = parseTime(text);
  if (time === undefined) throw new InvalidArgumentError(`${FORMS}.`);
  return time;
}

export function end(text: string): End {
  const [, count, unit = ""] = /^(\d+)([hdw])$/.exec(text.trim()) ?? [];
  if (count !== undefined) return { length: Number(count) * (UNITS[unit] ?? 0) };
  const time = parseTime(text);
  if (time === undefined) throw new InvalidArgumentError(`${FORMS}, or a span such as 12h, 30d or 4w.`);
  return { time };
}

/** The time that the flags name, or what is wrong with them. */
export function whenOf({ at, from: given, until }: SpanOptions, now: Date): When | string {
  if (at !== undefined) return { at };
  if (!until) return "say which time to forecast: --until 30d for a calendar, or --at TIME for one run of each shoot";
  const from = given ?? now.getTime();
  const last = "time" in until ? until.time : from + until.length;
  const start = `${given === undefined ? "now" : "--from"}, ${instantText(from)}`;
  if (last <= from)
    return `the span is empty: --until must be later than ${start}. A plain day means its first instant`;
  const limit = new Date(from);
  limit.setUTCFullYear(limit.getUTCFullYear() + 2);
  if (last > limit.getTime()) return `the span is too long: --until may be at most two years after ${start}`;
  return { from, until: last };
}
