// Matches DistributeOverZones and DistributePositiveIntOrPercent of Gardener's extension library at 1.155, and
// ResolveFenceposts of machine-controller-manager 0.63.

/** A number of machines, or a percentage such as `25%`. */
export type Amount = number | string;

export interface Zone {
  readonly index: number;
  /** How many zones the pool has. */
  readonly count: number;
}

/** What does not divide evenly goes to the first zones. */
export function zoneShare(total: number, { index, count }: Zone): number {
  return Math.floor(total / count) + Number(index < total % count);
}

/** A percentage is weighted by the zone's share of `total`. The order of the operations decides how it rounds. */
export function zoneAmount(amount: Amount, total: number, zone: Zone): Amount {
  if (typeof amount === "number") return zoneShare(amount, zone);
  if (total % zone.count === 0) return amount;
  const weight = (100 / (total / zone.count)) * zoneShare(total, zone);
  return `${Math.ceil((weight * percentOf(amount)) / 100)}%`;
}

/** How many machines a zone of `replicas` may have too many, and too few, while it rolls. One is always allowed. */
export function rollLimits(
  maxSurge: Amount,
  maxUnavailable: Amount,
  replicas: number,
): { surge: number; unavailable: number } {
  const machines = (amount: Amount): number =>
    typeof amount === "number" ? amount : (percentOf(amount) * replicas) / 100;
  const [surge, unavailable] = [Math.ceil(machines(maxSurge)), Math.floor(machines(maxUnavailable))];
  return { surge, unavailable: surge + unavailable === 0 ? 1 : unavailable };
}

function percentOf(text: string): number {
  return Number.parseInt(text, 10) || 0;
}
