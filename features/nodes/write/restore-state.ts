import { z } from "zod";
import { defineKind, type Kind, kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { writeOver } from "../../../cluster/write-over";
import { valueAt } from "../../../input/document";
import type { KubeObject, ObjectRef } from "../../../objects/kube-object";
import type { ResourceRef } from "../../../objects/operating-system-config";
import type { StepContext } from "../../shared/write/step";
import { type CarriedState, stateInShootState } from "../plan/carried-state";
import type { StateOrigin } from "../plan/shoot-nodes";
import { parseLiveConfig } from "../read/namespace-reader";
import { readShootState } from "../read/read-shoot-state";

/** Where a config's state is. The state itself is read when it is needed, and never enters Pulumi's. */
export const stateOriginSchema = z.union([
  z.object({ seed: z.string() }),
  z.object({
    shootState: z.object({ cluster: z.string().optional(), file: z.string().optional() }),
    shoot: z.object({ namespace: z.string().optional(), name: z.string() }),
  }),
]);

const nothing: CarriedState = { status: {}, objects: [] };

export async function readCarriedState(
  origin: StateOrigin | undefined,
  config: ObjectRef,
  purpose: string,
  context: StepContext,
): Promise<CarriedState> {
  if (!origin) return nothing;
  if ("shootState" in origin) {
    const shootState = await readShootState(context, origin.shootState, origin.shoot);
    return shootState ? stateInShootState(shootState, config.name, purpose) : nothing;
  }
  const source = await context.clusters.source(origin.seed);
  const live = await source.get(kinds.operatingSystemConfig, config);
  const { state, resources } = (live && parseLiveConfig(live).status) ?? {};
  const objects = await Promise.all(
    (resources ?? []).map(async ({ resourceRef: ref }) => {
      const object = await source.get(kindOf(ref), { namespace: config.namespace, name: ref.name });
      return object ? [{ ref, object }] : [];
    }),
  );
  return { status: { state, resources }, objects: objects.flat() };
}

/** The objects first, since a state that is set is never copied again. */
export async function writeCarriedState(
  client: KubeClient,
  config: KubeObject["metadata"],
  { status, objects }: CarriedState,
): Promise<void> {
  for (const { ref, object } of objects) {
    const kept = (field: string): unknown => valueAt(object, ["metadata", field]);
    const metadata = {
      name: ref.name,
      namespace: config.namespace,
      labels: kept("labels"),
      annotations: kept("annotations"),
    };
    await writeOver(client, kindOf(ref), await client.get(kindOf(ref), metadata), { ...object, metadata });
  }
  if (status.state === undefined && !status.resources) return;
  const patch = { metadata: { resourceVersion: config.resourceVersion }, status };
  await client.mergePatch(kinds.operatingSystemConfig, config, patch, "status");
}

function kindOf({ apiVersion, kind }: ResourceRef): Kind {
  return defineKind(apiVersion, kind);
}
