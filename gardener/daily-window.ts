// Matches ParseMaintenanceTimeWindow of package timewindow, as of Gardener 1.155.

const DAY_MS = 86_400_000;

/** `HHMMSS+ZZZZ` as milliseconds after midnight in UTC. The offset is fixed, so there is no daylight saving. */
export function timeOfDay(text: string | undefined): number | undefined {
  const iso = text?.replace(/^([01]\d|2[0-3])(\d\d)(\d\d)([+-]\d\d)(\d\d)$/, "1970-01-02T$1:$2:$3$4:$5");
  const time = iso === undefined || iso === text ? Number.NaN : Date.parse(iso);
  return Number.isNaN(time) ? undefined : time % DAY_MS;
}

/** In milliseconds. A window may cross midnight. */
export function windowLength(begin: number, end: number): number {
  return end > begin ? end - begin : end - begin + DAY_MS;
}
