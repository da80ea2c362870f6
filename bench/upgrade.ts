import { readFileSync } from "node:fs";
import { z } from "zod";

/** The most work that a forecast can have: at this version, every pool of the benchmark fleet rolls. */
export const upgradeFlags = ["--gardener-version", "1.146.0", "--output", "json"];

const outputSchema = z.object({ pools: z.array(z.object({ verdict: z.string() })) });

/** A time means nothing unless the answer was right. */
export function expectRolls(outputFile: string, count: number): void {
  const { pools } = outputSchema.parse(JSON.parse(readFileSync(outputFile, "utf8")));
  const rolls = pools.filter(({ verdict }) => verdict === "roll").length;
  if (rolls !== count || pools.length !== count) {
    throw new Error(`expected ${count} rolls, but ${rolls} of ${pools.length} pools roll`);
  }
}
