import type { Problem } from "../../../findings/problem";
import { timeOfDay, windowLength } from "../../../gardener/daily-window";
import type { Shoot } from "../../../objects/shoot";
import { rejected } from "./validation";

const PATH = ["spec", "maintenance", "timeWindow"];
const MINUTES = { least: 30, most: 360 };

/** What Gardener refuses in a maintenance window. */
export function* windowProblems({ spec }: Shoot): Iterable<Problem> {
  const window = spec.maintenance?.timeWindow;
  if (!window) return;
  for (const edge of ["begin", "end"] as const) {
    const text = window[edge];
    if (timeOfDay(text) !== undefined) continue;
    const message = text === undefined ? "is missing" : `${JSON.stringify(text)} is not a time of day with an offset`;
    yield rejected([...PATH, edge], message, "Write HHMMSS and the offset from UTC, such as 220000+0100.");
  }
  const [begin, end] = [timeOfDay(window.begin), timeOfDay(window.end)];
  if (begin === undefined || end === undefined) return;
  const minutes = windowLength(begin, end) / 60_000;
  if (minutes >= MINUTES.least && minutes <= MINUTES.most) return;
  const message = `from ${window.begin} to ${window.end} is too ${minutes < MINUTES.least ? "short" : "long"}`;
  yield rejected(PATH, message, "Let it last between 30 minutes and 6 hours.");
}
