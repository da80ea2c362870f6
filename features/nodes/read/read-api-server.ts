import { hasStatus } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { FindingsError } from "../../../findings/findings-error";
import { workloadSchema } from "../../../objects/workload";
import type { NamespaceReader } from "./namespace-reader";

export const API_SERVER = "kube-apiserver";

/** The version in the image's tag. Undefined without one, and where the rights or the snapshot do not reach it. */
export async function readApiServerVersion(reader: NamespaceReader): Promise<string | undefined> {
  try {
    const deployment = workloadSchema.safeParse(await reader.named(kinds.deployment, API_SERVER)).data;
    const container = deployment?.spec?.template?.spec?.containers?.find(({ name }) => name === API_SERVER);
    return /:v?(\d+\.\d+\.\d+)[^/]*$/.exec(container?.image ?? "")?.[1];
  } catch (error) {
    const notSaved =
      error instanceof FindingsError && error.findings.every(({ code }) => code === "snapshot-incomplete");
    if (notSaved || hasStatus(error, 403)) return undefined;
    throw error;
  }
}
