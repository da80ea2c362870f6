import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { type Observation, waitFor } from "../../../cluster/wait";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { secretText } from "../../../objects/secret-data";
import type { Outputs, StepContext } from "../../shared/write/step";
import { asSecret } from "../../shared/write/wire-values";
import { annotation, TIMESTAMP_ANNOTATION } from "../plan/marks";
import { readinessOf } from "../plan/readiness";
import { getConfig } from "./write-config";

export interface Awaiting {
  readonly layout: "node-agent" | "downloader";
  readonly timeoutSeconds: number;
  readonly errorGraceSeconds: number;
}

/** Waits for the extension's answer to the write that gave `written`, and collects its results. */
export function awaitConfig(
  client: KubeClient,
  written: LiveConfig,
  awaiting: Awaiting,
  { progress }: StepContext,
): Promise<Outputs> {
  const { timeoutSeconds, errorGraceSeconds, layout } = awaiting;
  const subject = `OperatingSystemConfig ${written.metadata.name}`;
  return waitFor({ subject, timeoutSeconds, progress }, async (elapsedSeconds): Promise<Observation<Outputs>> => {
    const live = await getConfig(client, written);
    if (!live) return { failed: "it was deleted while we waited" };
    const readiness = readinessOf(live, annotation(written, TIMESTAMP_ANNOTATION));
    if (readiness.state === "ready") return resultsOf(client, live, layout);
    const fatal =
      readiness.state === "overwritten" || (readiness.state === "error" && elapsedSeconds >= errorGraceSeconds);
    return fatal ? { failed: readiness.reason } : { waiting: readiness.reason };
  });
}

/** Changes with any change of the spec, whoever makes it, and when the object is made anew. */
export function revisionOf({ metadata }: LiveConfig): string {
  return `${metadata.uid}/${metadata.generation}`;
}

function yieldsUserData({ spec }: LiveConfig, layout: Awaiting["layout"]): boolean {
  return layout === "downloader" || spec.purpose === "provision";
}

async function resultsOf(
  client: KubeClient,
  live: LiveConfig,
  layout: Awaiting["layout"],
): Promise<Observation<Outputs>> {
  const { metadata, status } = live;
  const written = { revision: revisionOf(live), reconciledAt: annotation(live, TIMESTAMP_ANNOTATION) };
  if (!yieldsUserData(live, layout)) return { done: written };
  const ref = status?.cloudConfig?.secretRef;
  if (!ref) return { waiting: "the extension reports success, but no status.cloudConfig" };
  const userData = secretText(
    await client.get(kinds.secret, { namespace: metadata.namespace, ...ref }),
    "cloud_config",
  );
  if (userData === undefined) return { waiting: `the extension's result, secret ${ref.name}, has no cloud_config` };
  // A Worker of the node agent's time refers to the secret. An older one holds the content.
  const content = layout === "downloader" && {
    userData: asSecret(userData),
    command: status?.command,
    unitNames: status?.units,
  };
  return { done: { ...written, userDataSecret: ref.name, ...content } };
}
