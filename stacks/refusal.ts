import { RunError } from "@pulumi/pulumi";
import { describeFinding, type Finding, isError } from "../findings/finding";

/** The error that ends a run: every error finding, then `closing`. The engine prints it without a stack. */
export function refusal(findings: readonly Finding[], closing: readonly string[] = ["Nothing was written."]): RunError {
  return new RunError([...findings.filter(isError).map(describeFinding), ...closing].join("\n"));
}

/**
 * The SDK's source maps yield frames such as `node_modules/@pulumi/resource.ts`, a scope without a package. Node 20
 * spends half a minute colouring one when the SDK prints the error, so they are dropped.
 */
export function withoutSdkFrames(error: unknown): unknown {
  if (error instanceof Error) error.stack = error.stack?.replace(/\n.*node_modules\/@[^/\n]+\/[^/\n]+$/gm, "");
  return error;
}
