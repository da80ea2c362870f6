import { checkAge } from "../cluster/snapshot/check-age";
import { secretsFromEnvironment } from "../config/secret-ref";
import type { PlanContext } from "../features/shared/section";
import type { Finding } from "../findings/finding";
import { FindingsError } from "../findings/findings-error";
import { openLandscape } from "../planner/open-landscape";
import type { SnapshotOptions } from "./snapshot-options";
import type { Terminal } from "./terminal";

/** Opens a landscape for one piece of work. A file with errors throws them as a `FindingsError`. */
export async function withLandscape<T extends { readonly findings: readonly Finding[] }>(
  file: string,
  { env }: Terminal,
  work: (context: PlanContext) => Promise<T>,
  options: SnapshotOptions & Pick<PlanContext, "stack"> = {},
): Promise<T> {
  const { value: context, findings } = openLandscape(file, secretsFromEnvironment(env), new Date(), options.snapshot);
  if (!context) throw new FindingsError(findings);
  try {
    const result = await work({ ...context, stack: options.stack });
    const ages = checkAge(await context.clusters.snapshotHeaders(), options, context.now);
    return { ...result, findings: [...findings, ...ages, ...result.findings] };
  } finally {
    await context.clusters.close();
  }
}
