import { isDisruptive, type PoolForecast } from "../../features/forecast/plan/forecast";
import { type Answer, classHashesOf, forecastOf } from "./forecast-of";
import type { Oracle } from "./oracle";
import { type Played, type PoolOutcome, playEdit } from "./play-edit";
import { type RandomEdit, randomEdit } from "./random-edit";

/** From the worst. `unknown` is no error of the forecast's, but it asks for an approval that may be needless. */
export const faults = [
  "missed roll",
  "false alarm",
  "wrong verdict",
  "wrong hash",
  "false refusal",
  "unknown",
] as const;
export type Fault = (typeof faults)[number];

interface Difference {
  readonly fault: Fault;
  readonly detail: string;
}

export interface Disagreement extends Difference {
  readonly seed: number;
  readonly withBase: boolean;
}

/**
 * Whether a disagreement is the forecast's error. Without the old manifest nothing shows whether an apply removes a
 * field that the new one lacks, so there it may be too cautious. It must still miss no roll.
 */
export function isDefect({ fault, withBase }: Disagreement): boolean {
  return withBase ? fault !== "unknown" : fault === "missed roll";
}

export interface Tally {
  /** Those that Gardener accepts. */
  edits: number;
  /** Those of them for which the forecast was given the old manifest. */
  withBase: number;
  /** By what Gardener does to them. */
  readonly pools: Record<PoolOutcome["disruption"], number>;
  /** Edits that Gardener refuses, and how many of them the forecast refuses too. They count for nothing else. */
  readonly refused: { total: number; foreseen: number };
  readonly disagreements: Disagreement[];
}

/** Plays one random edit for each seed from `firstSeed` on, until Gardener has accepted `edits` of them. */
export async function compareEdits(
  oracle: Oracle,
  firstSeed: number,
  edits: number,
  tell: (disagreement: Disagreement) => void = () => {},
): Promise<Tally> {
  const pools = { roll: 0, drain: 0, create: 0, remove: 0, none: 0 };
  const tally: Tally = { edits: 0, withBase: 0, pools, refused: { total: 0, foreseen: 0 }, disagreements: [] };
  for await (const { seed, edit, played } of playedEdits(oracle, firstSeed)) {
    if (tally.edits >= edits) break;
    if (!played) continue;
    const forecast = forecastOf(edit, played);
    if ("refusal" in played.outcome) {
      tally.refused.total++;
      if (errorOf(forecast)) tally.refused.foreseen++;
      continue;
    }
    tally.edits++;
    if (edit.withBase) tally.withBase++;
    for (const { disruption } of played.outcome.pools) pools[disruption]++;
    const found = disagreementsOf(played, forecast).map((it) => ({ seed, withBase: edit.withBase, ...it }));
    tally.disagreements.push(...found);
    for (const disagreement of found) tell(disagreement);
  }
  return tally;
}

/** Without end, in the order of their seeds. Several are played at once, so that neither process waits for the other. */
async function* playedEdits(
  oracle: Oracle,
  firstSeed: number,
): AsyncGenerator<{ seed: number; edit: RandomEdit; played: Played | undefined }> {
  const atOnce = 20;
  for (let first = firstSeed; ; first += atOnce) {
    const plays = Array.from({ length: atOnce }, async (_, index) => {
      const seed = first + index;
      const edit = randomEdit(seed);
      const played = await playEdit(oracle, edit).catch((error) => {
        throw new Error(`the oracle failed on seed ${seed}: ${error.message}`);
      });
      return { seed, edit, played };
    });
    yield* await Promise.all(plays);
  }
}

export function disagreementsOf(played: Played, forecast: Answer): Difference[] {
  const hashes = classHashesOf(played);
  const wrongClasses = played.running.flatMap(({ name, deployments }) => {
    const [ours, className] = [hashes.get(name), deployments[0]?.className];
    const detail = `pool ${name}: Gardener's class is ${className}, and our hash ${ours}`;
    return ours === undefined || className?.endsWith(`-${ours}`) ? [] : { fault: "wrong hash" as const, detail };
  });
  return [...wrongClasses, ...("pools" in played.outcome ? wrongVerdicts(played.outcome.pools, forecast) : [])];
}

function wrongVerdicts(outcomes: readonly PoolOutcome[], forecast: Answer): Difference[] {
  const error = errorOf(forecast);
  if (error) return [{ fault: "false refusal", detail: error }];
  return outcomes.flatMap((outcome) => {
    const ours = forecast.pools.find(({ pool }) => pool === outcome.pool);
    const fault = faultOf(outcome, ours);
    const told = (verdict: string, key: PoolOutcome["key"]): string => `${verdict} (${key.before} to ${key.after})`;
    const said = ours ? told(ours.verdict, ours.key) : "nothing";
    return fault
      ? { fault, detail: `pool ${outcome.pool}: Gardener ${told(outcome.disruption, outcome.key)}, forecast ${said}` }
      : [];
  });
}

function faultOf({ disruption, key }: PoolOutcome, ours: PoolForecast | undefined): Fault | undefined {
  const disrupts = disruption !== "none" && disruption !== "create";
  if (!ours) return disrupts ? "missed roll" : "wrong verdict";
  if (ours.verdict === "unknown") return "unknown";
  // The oracle judges hashes, and not how many nodes a pool keeps.
  const verdict = ["live", "shrink"].includes(ours.verdict) ? "none" : ours.verdict;
  if (disrupts !== isDisruptive(verdict)) return disrupts ? "missed roll" : "false alarm";
  if (verdict !== disruption) return "wrong verdict";
  // A key that holds the time at which a rotation will start cannot be known.
  const isWrong = ours.key.before !== key.before || (ours.key.after !== null && ours.key.after !== key.after);
  return isWrong ? "wrong hash" : undefined;
}

function errorOf({ findings }: Answer): string | undefined {
  const error = findings.find(({ severity }) => severity === "error");
  return error && `${error.code}: ${error.message}`;
}
