import { z } from "zod";
import { sha256 } from "../../../gardener/hash";
import { sortedJson } from "../../../gardener/json-text";
import { jsonAs } from "../../../input/json-as";
import type { LiveConfig } from "../../../objects/operating-system-config";
import type { Pool } from "../../../objects/pool";
import { poolsOf, type Shoot, shootSchema } from "../../../objects/shoot";
import type { Reason } from "../../forecast/plan/forecast";
import { liveChanges } from "../../forecast/plan/live-changes";
import { viewsOf } from "../../forecast/plan/pool-view";
import { annotation, RECORD_ANNOTATION } from "./marks";
import type { OwnedState } from "./owned-plan";
import { configOnNodes, rewrites } from "./running-nodes";
import type { PoolNodes } from "./shoot-nodes";

/** A part of a reconcile config's record: the Shoot that its files were made from, cut down to the pool. */
const recordSchema = z.object({ settings: z.unknown() });

function settingsOf({ metadata, spec }: Shoot, pool: Pool): Shoot {
  const { version, kubelet, kubeProxy, kubeControllerManager } = spec.kubernetes ?? {};
  const workers = [{ ...pool, caBundle: pool.caBundle && sha256(pool.caBundle) }];
  return {
    metadata: { name: metadata.name },
    spec: {
      kubernetes: { version, kubelet, kubeProxy, kubeControllerManager },
      provider: { type: spec.provider.type, workersSettings: spec.provider.workersSettings, workers },
      systemComponents: spec.systemComponents,
    },
  };
}

function recordedSettings(pool: PoolNodes, configs: readonly LiveConfig[]): unknown {
  const live = configOnNodes(pool, configs);
  return jsonAs(recordSchema, (live && annotation(live, RECORD_ANNOTATION)) ?? "")?.settings;
}

/** Records each pool's settings, but only where its config is written anyway: they must never be the cause of a write. */
export function withSettings(
  pools: readonly PoolNodes[],
  { shoot }: OwnedState,
  configs: readonly LiveConfig[],
): PoolNodes[] {
  return pools.map((nodes) => {
    const pool = poolsOf(shoot).find(({ name }) => name === nodes.name);
    const stays = configOnNodes(nodes, configs) && rewrites([nodes], configs).length === 0;
    const settings = stays ? recordedSettings(nodes, configs) : pool && settingsOf(shoot, pool);
    return settings === undefined
      ? nodes
      : { ...nodes, reconcile: { ...nodes.reconcile, settings: sortedJson(settings) } };
  });
}

/** For each pool whose running nodes get other files, the fields behind that, as far as they can be told. */
export function liveEdits(
  pools: readonly PoolNodes[],
  wanted: OwnedState,
  configs: readonly LiveConfig[],
  inCluster: Shoot,
): Map<string, Reason[]> {
  const rewritten = pools.filter((pool) => rewrites([pool], configs).length > 0);
  return new Map(rewritten.map((pool) => [pool.name, editedFields(pool, wanted, configs, inCluster)]));
}

/** The fields that differ from those that the pool's config was made from. Without a record of them, the Cluster's stand in. */
function editedFields(
  nodes: PoolNodes,
  { shoot, behaviour }: OwnedState,
  configs: readonly LiveConfig[],
  inCluster: Shoot,
): Reason[] {
  const recorded = shootSchema.safeParse(recordedSettings(nodes, configs)).data;
  const cut = (of: Shoot): Shoot[] =>
    poolsOf(of).flatMap((pool) => (pool.name === nodes.name ? settingsOf(of, pool) : []));
  // The record of what is hashed knows the version, which the Cluster may not even have.
  const kubernetes = { ...inCluster.spec.kubernetes, version: shoot.spec.kubernetes?.version };
  const earlier = recorded ? [recorded] : cut({ ...inCluster, spec: { ...inCluster.spec, kubernetes } });
  const [[before], [after]] = [
    earlier.flatMap((it) => viewsOf(it, behaviour)),
    cut(shoot).flatMap((it) => viewsOf(it, behaviour)),
  ];
  const note = "This is against the Cluster's Shoot, so an earlier run may have written it already.";
  return before && after ? liveChanges(before, after).map((reason) => (recorded ? reason : { ...reason, note })) : [];
}
