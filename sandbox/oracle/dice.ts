import fc from "fast-check";

/** Seeded choices. The same seed and the same calls give the same answers. */
export class Dice {
  readonly #draw: fc.GeneratorValue;

  constructor(seed: number) {
    [this.#draw] = fc.sample(fc.gen(), { seed, numRuns: 1, unbiased: true }) as [fc.GeneratorValue];
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.#draw(fc.nat, choices.length - 1)] as T;
  }

  chance(percent: number): boolean {
    return this.#draw(fc.nat, 99) < percent;
  }
}
