import { RunError, runtime } from "@pulumi/pulumi";
import { describeFinding, type Finding, isError } from "../findings/finding";

/** The error that ends a run: every error finding, then `closing`. The engine prints it without a stack. */
export function refusal(findings: readonly Finding[], closing: readonly string[] = ["Nothing was written."]): RunError {
  return new RunError([...findings.filter(isError).map(describeFinding), ...closing].join("\n"));
}

/**
 * Throws `error` so that catching it does not help: a run that ended well would delete all that was held back. Under
 * mocks there is no engine to delete anything, and a test may expect the error.
 */
export function endProgram(error: unknown): never {
  dropSdkFrames(error);
  if (runtime.hasEngine()) {
    // Pulumi's runner prints an unhandled rejection once, and fails the run for it.
    void Promise.reject(error);
    runtime.registerStackTransformation(() => {
      throw error;
    });
  }
  throw error;
}

/**
 * The SDK's source maps yield frames such as `node_modules/@pulumi/resource.ts`, a scope without a package. Node 20
 * spends half a minute colouring one when the SDK prints the error, so they are dropped.
 */
function dropSdkFrames(error: unknown): void {
  if (error instanceof Error) error.stack = error.stack?.replace(/\n.*node_modules\/@[^/\n]+\/[^/\n]+$/gm, "");
}
