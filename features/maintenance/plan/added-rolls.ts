import type { Shoot } from "../../../objects/shoot";
import { isDisruptive, type PoolForecast } from "../../forecast/plan/forecast";
import type { LiveShoot } from "../../forecast/plan/inputs";
import type { Rules } from "./maintain";
import { play } from "./play";
import { forecastRun } from "./run-forecast";
import { dayText, instantText } from "./time-window";

/** One pool's disruption in one window. */
export interface DatedRoll {
  readonly begin: number;
  readonly forecast: PoolForecast;
}

/** Every disruption that maintenance will cause, up to the profile's last date. */
export function rollsAhead(shoot: Shoot, live: LiveShoot, rules: Rules, from: number): DatedRoll[] {
  return [...play(shoot, rules, { from, until: Number.POSITIVE_INFINITY })].flatMap(({ window, before, run }) =>
    (run.shoot === before ? [] : forecastRun(before, run, live, rules))
      .filter(({ verdict }) => isDisruptive(verdict))
      .map((forecast) => ({ begin: window.begin, forecast })),
  );
}

/**
 * The rolls of `after` that would not come anyway, with their dates in their reasons. A roll comes anyway if the pool
 * would lose its nodes that night as it is, or if it only postpones an earlier one of the same field.
 */
export function addedRolls(before: readonly DatedRoll[], after: readonly DatedRoll[]): PoolForecast[] {
  const unmatched = new Set(before);
  const take = (roll: DatedRoll, fits: (old: DatedRoll) => boolean): DatedRoll | undefined => {
    const found = [...unmatched].find((old) => old.forecast.pool === roll.forecast.pool && fits(old));
    if (found) unmatched.delete(found);
    return found;
  };
  return after
    .filter((roll) => !take(roll, (old) => old.begin === roll.begin))
    .filter((roll) => !take(roll, (old) => old.begin < roll.begin && coversFields(old, roll)))
    .map((roll) =>
      dated(
        roll,
        take(roll, (old) => old.begin > roll.begin && coversFields(old, roll)),
      ),
    );
}

function coversFields(old: DatedRoll, roll: DatedRoll): boolean {
  return roll.forecast.reasons.every(({ field }) => old.forecast.reasons.some((reason) => reason.field === field));
}

function dated({ begin, forecast }: DatedRoll, was: DatedRoll | undefined): PoolForecast {
  const when = `On ${dayText(begin)}${was ? `, brought forward from ${dayText(was.begin)}` : ""}:`;
  const reasons = forecast.reasons.map((reason) => ({
    ...reason,
    date: instantText(begin),
    note: `${when} ${reason.note ?? "maintenance changes it."}`,
  }));
  return { ...forecast, reasons };
}
