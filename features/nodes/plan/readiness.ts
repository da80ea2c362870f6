import type { LiveConfig } from "../../../objects/operating-system-config";
import { annotation, OPERATION_ANNOTATION, TIMESTAMP_ANNOTATION } from "./marks";
import { timestampMs } from "./timestamps";

export type ConfigReadiness =
  | { readonly state: "ready" }
  /** `error` is the extension's own, and may still pass, since it retries. */
  | { readonly state: "pending" | "error" | "overwritten"; readonly reason: string };

/** gardenlet's rule for extension objects. `written` is the timestamp of the write that is awaited, if any. */
export function readinessOf(config: LiveConfig, written?: string): ConfigReadiness {
  const { metadata, status } = config;
  const timestamp = annotation(config, TIMESTAMP_ANNOTATION);
  const operation = annotation(config, OPERATION_ANNOTATION);
  const pending = (reason: string): ConfigReadiness => ({ state: "pending", reason });
  if (written !== undefined && timestamp !== written) {
    return { state: "overwritten", reason: `someone else wrote it at ${timestamp}, while we waited for our write` };
  }
  if (status?.lastError) return { state: "error", reason: extensionError(status.lastError) };
  if (status?.observedGeneration !== metadata.generation || operation || !status?.lastOperation) {
    return pending(`no extension for type "${config.spec.type ?? ""}" has reconciled this version of it yet`);
  }
  const { state, description, lastUpdateTime } = status.lastOperation;
  if (state !== "Succeeded") return pending(`the extension reports ${state}: ${description ?? "no description"}`);
  if (isMigrated(config)) return pending("it was migrated away, and needs a restore");
  if (timestamp === undefined) return { state: "ready" };
  // The extension's time has whole seconds. An unparsable one compares as false, and so is never ready.
  const fresh = Date.parse(lastUpdateTime ?? "") >= Math.floor(timestampMs(timestamp) / 1000) * 1000;
  return fresh ? { state: "ready" } : pending(`the extension's last success is older than the request of ${timestamp}`);
}

/** The first of these configs that is missing, or that its extension has not answered. */
export function firstUnready(names: readonly string[], configs: readonly LiveConfig[]): string | undefined {
  const ready = configs.filter((config) => readinessOf(config).state === "ready");
  return names.find((name) => !ready.some(({ metadata }) => metadata.name === name));
}

/** The extension has let go of it, and ignores everything but a restore. */
export function isMigrated({ status }: LiveConfig): boolean {
  return status?.lastOperation?.type === "Migrate" && status.lastOperation.state === "Succeeded";
}

export function extensionError({
  description,
  codes = [],
}: {
  description: string;
  codes?: string[] | undefined;
}): string {
  return `the extension reports: ${description}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}`;
}
