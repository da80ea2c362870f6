import { ClusterError, Unreachable } from "../../../cluster/api-error";
import { resumed, suspended, type Webhook, type WebhookConfiguration } from "../plan/restored-webhooks";
import { readGatewayAccess } from "../read/garden-access";
import { GardenClient } from "../read/garden-client";
import { readWebhooks } from "../read/garden-content";
import type { Run } from "./phase";

/** Returns the names of the configurations that it changed. */
async function rewrite(
  garden: GardenClient,
  change: (configuration: WebhookConfiguration) => Webhook[] | undefined,
): Promise<string[]> {
  const changed: string[] = [];
  for (const { url, configuration } of await readWebhooks(garden)) {
    const webhooks = change(configuration);
    if (!webhooks) continue;
    const { name, resourceVersion } = configuration.metadata;
    await garden.request("PATCH", url, { metadata: { resourceVersion }, webhooks });
    changed.push(name);
  }
  return changed;
}

/**
 * For each look at a Garden that is not ready yet: suspends the restored webhooks as soon as the new garden answers.
 * Returns why it could not. The legacy garden keeps its own, so a rollback has nothing to undo.
 */
export function webhookSuspender(run: Run): () => Promise<string | undefined> {
  let done = false;
  const suspend = (garden: GardenClient): Promise<string[]> =>
    rewrite(garden, (each) => suspended(each, run.target.encryptedResources));
  return async () => {
    if (done) return undefined;
    try {
      const names = await GardenClient.with("new garden", await readGatewayAccess(run), suspend, { attempts: 1 });
      if (names.length > 0) run.log("info", `Suspended until the Garden is ready: webhooks of ${names.join(", ")}.`);
      done = true;
      return undefined;
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      const why = error instanceof Unreachable ? "the gateway does not answer yet" : error.message;
      return `its restored webhooks have not been looked at: ${why}`;
    }
  };
}

export function resumeWebhooks(garden: GardenClient): Promise<string[]> {
  return rewrite(garden, resumed);
}
