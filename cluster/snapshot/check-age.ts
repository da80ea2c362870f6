import type { Finding } from "../../findings/finding";
import { type LocatedHeader, takeAgain } from "./header";

export interface AgeLimit {
  /** In minutes. @default a day */
  readonly maxSnapshotAge?: number | undefined;
  /** An old snapshot is then an error, and otherwise a warning. */
  readonly check?: boolean | undefined;
}

/** The clocks of two machines may differ by this much. */
const skewMinutes = 10;

function span(minutes: number): string {
  if (minutes < 120) return `${Math.floor(minutes)} min`;
  return minutes < 72 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} days`;
}

export function checkAge(headers: readonly LocatedHeader[], limit: AgeLimit, now: Date): Finding[] {
  const { maxSnapshotAge: maxAgeMinutes = 24 * 60, check } = limit;
  return headers.flatMap(({ metadata, takenAt, location }) => {
    const minutes = (now.getTime() - Date.parse(takenAt)) / 60_000;
    if (minutes >= -skewMinutes && minutes <= maxAgeMinutes) return [];
    const [message, fix] =
      minutes < 0
        ? [`its date, ${takenAt}, is in the future, so its age is unknown`, `Check the clocks. ${takeAgain}`]
        : [
            `it was taken ${span(minutes)} ago, at ${takenAt}, and the limit is ${span(maxAgeMinutes)}`,
            `${takeAgain} --max-snapshot-age sets the limit.`,
          ];
    const subject = `snapshot of ${metadata.name}`;
    return { code: "snapshot-too-old", severity: check ? "error" : "warning", subject, message, fix, location };
  });
}
