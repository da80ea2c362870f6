import type { FieldPath } from "./field-path";
import type { Diagnosis, Severity } from "./finding";

/** Something wrong with one field: a finding that does not know its file yet. */
export interface Problem extends Diagnosis {
  readonly path: FieldPath;
  /** @default "error" */
  readonly severity?: Severity;
}
