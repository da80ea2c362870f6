import type { Diagnosis } from "../findings/finding";

/** What one input may hold. docs/input.md states the same figures. */
export const inputLimits = {
  /** Just under the longest string that Node.js can hold. */
  bytes: 500_000_000,
  nesting: 100,
  /** Values that YAML aliases and merge keys may add to one file, beyond one for each character of its text. */
  aliasedValues: 100_000,
} as const;

/** Text that cannot be read. `line` and `column` count from 1, within the text that was parsed. */
export interface TextProblem extends Diagnosis {
  readonly line?: number;
  readonly column?: number;
}

export const tooLarge: TextProblem = {
  code: "input-too-large",
  message: `it is larger than ${inputLimits.bytes / 1e6} MB`,
  fix: "Save one seed a file, or read the cluster itself.",
};

export const tooDeep: TextProblem = {
  code: "input-too-deep",
  message: `it nests more than ${inputLimits.nesting} levels deep`,
  fix: "Check that this is the right file, and that no alias points to a value that contains it.",
};

export const tooManyAliases: TextProblem = {
  code: "input-too-many-aliases",
  message: `its aliases expand to more than ${inputLimits.aliasedValues} values`,
  fix: "Use fewer aliases of values that hold aliases themselves, or split the file.",
};
