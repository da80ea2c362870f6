export interface Results {
  figure(what: string, value: string): void;
  /** A figure with a limit. The run ends with status 1 if any is over its limit. */
  goal(what: string, value: number, atMost: number): void;
}

/** What a `NAME.bench.ts` exports as `benchmark`. */
export type Benchmark = (results: Results) => Promise<void>;

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? Number.NaN;
}
