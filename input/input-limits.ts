import type { Diagnosis } from "../findings/finding";

/** What one input may hold. docs/input.md states the same figures. */
export const inputLimits = {
  /** Just under the longest string that Node.js can hold. */
  bytes: 500_000_000,
  nesting: 100,
  /** Values that YAML aliases and merge keys may add to one file, beyond one for each character of its text. */
  aliasedValues: 100_000,
  /** The same for the characters of their keys and texts. */
  aliasedCharacters: 10_000_000,
  /** Counted before parsing, by the marks that begin or divide values. 500 MB from kubectl has fewer in JSON. */
  values: 15_000_000,
  /** Documents and items of Lists in one file. */
  objects: 500_000,
  /** No real object comes near these two within the 1.5 MB that etcd stores. */
  valuesInObject: 300_000,
  charactersInObject: 10_000_000,
  /** Checking of manifests stops at this many. */
  errors: 1000,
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

const tooMany = (message: string): TextProblem => ({
  code: "input-too-large",
  message,
  fix: "Check that this is the right file. Save one seed a file, or read the cluster itself.",
});

export const tooManyValues = tooMany(`it holds more than ${inputLimits.values} values`);
export const tooManyObjects = tooMany(`it holds more than ${inputLimits.objects} documents or items`);
export const objectTooLarge = tooMany(
  `one object in it holds more than ${inputLimits.valuesInObject} values or ${inputLimits.charactersInObject} characters`,
);

export const tooDeep: TextProblem = {
  code: "input-too-deep",
  message: `it nests more than ${inputLimits.nesting} levels deep`,
  fix: "Check that this is the right file, and that no alias points to a value that contains it.",
};

export const tooManyAliases: TextProblem = {
  code: "input-too-many-aliases",
  message: `its aliases expand to more than ${inputLimits.aliasedValues} values or ${inputLimits.aliasedCharacters} characters`,
  fix: "Use fewer aliases of long texts and of values that hold aliases themselves, or split the file.",
};
