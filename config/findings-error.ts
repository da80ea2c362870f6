import { describeFinding, type Finding } from "./finding";

/** Carries findings out of a read that can only throw, so that they keep their files and lines. */
export class FindingsError extends Error {
  override readonly name = "FindingsError";

  constructor(readonly findings: readonly Finding[]) {
    super(findings.map(describeFinding).join("\n"));
  }
}
