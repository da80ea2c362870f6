import { type Checked, describeFinding, type Finding } from "./finding";

/** Carries findings out of a read that can only throw, so that they keep their files and lines. */
export class FindingsError extends Error {
  override readonly name = "FindingsError";

  constructor(readonly findings: readonly Finding[]) {
    super(findings.map(describeFinding).join("\n"));
  }
}

export function valueOrThrow<T>({ value, findings }: Checked<T>): T {
  if (value === undefined) throw new FindingsError(findings);
  return value;
}
