import { ClusterError } from "../../../cluster/api-error";
import { apiServerNames } from "../../../config/migration";
import { sha256 } from "../../../gardener/hash";
import { majorMinor, version } from "../../../gardener/version";
import { fingerprints } from "../plan/import-secrets";
import { nextRound } from "../plan/job-results";
import { type CutOverAction, nextCutOver } from "../plan/next-cut-over";
import { readLegacyAccess } from "../read/garden-access";
import { GardenClient } from "../read/garden-client";
import { issueToken, takeInventory } from "../read/garden-content";
import { networkPolicyKind } from "../read/kinds";
import { readLegacyObjects } from "../read/read-legacy-objects";
import { denyAll } from "../read/read-rollback";
import { type MigrationState, readState } from "../read/read-state";
import { type Phase, type Run, save } from "./phase";
import { scale } from "./scale";
import { startJob } from "./start-job";
import { writeAttachment, writeRecord } from "./write-record";

export const cutOver: Phase<MigrationState, CutOverAction> = {
  subject: "the cut-over",
  read: (run) => readState(run, new Date()),
  decide: ({ facts }) => nextCutOver(facts),

  perform(action, state, run) {
    switch (action.type) {
      case "begin":
        return begin(state, run);
      case "stop":
        return scale(run, action.workload, 0);
      case "takeInventory":
        return keepInventory(state, run);
      case "startJob":
        return startJob(action, state.legacy, run);
    }
  },
};

async function begin(state: MigrationState, run: Run): Promise<void> {
  const { record, legacy, preflight } = state;
  if (!record || !preflight) throw new ClusterError("the migration has not been prepared");
  const { namespace } = run.from;
  const [client, source] = [await run.clusters.client(run.cluster), await run.clusters.source(run.from.cluster)];
  const token = await GardenClient.with("legacy garden", await readLegacyAccess(run), async (garden) => {
    // A kind that cannot be listed must show now, and not with half of the control plane stopped.
    await takeInventory(garden);
    return issueToken(garden);
  });
  await writeAttachment(client, "workloads", await readLegacyObjects(run, legacy));
  await writeAttachment(client, "token", token);
  const hadDenyAll = (await source.get(networkPolicyKind, { namespace, name: denyAll })) !== undefined;
  const recorded = Object.entries(legacy.workloads).flatMap(([role, workload]) =>
    workload ? [[role, { name: workload.name, replicas: workload.replicas }]] : [],
  );
  const encrypting = apiServerNames.find((server) => preflight.keys[`${server}-etcd-encryption-key`]);
  await save(run, state, {
    ...record,
    cutOver: {
      startedAt: new Date().toISOString(),
      minor: majorMinor(version(run.target.gardenerVersion)),
      clusterIdentity: run.target.clusterIdentity,
      backupBuckets: [...preflight.backupBuckets],
      encryption: {
        provider: encrypting && run.target.encryptionProviders[encrypting],
        resources: run.target.encryptedResources,
      },
      fingerprints: fingerprints(preflight.keys),
      workloads: Object.fromEntries(recorded),
      namespace,
      namespaceUid: legacy.namespaceUid ?? "",
      hadDenyAll,
    },
  });
}

async function keepInventory(state: MigrationState, run: Run): Promise<void> {
  if (!state.record?.cutOver) throw new ClusterError("the cut-over has not begun");
  const { inventory: _, ...cutOver } = state.record.cutOver;
  const client = await run.clusters.client(run.cluster);
  const inventory = await GardenClient.with("legacy garden", await readLegacyAccess(run), takeInventory);
  // First, so that the record never names an inventory that was replaced, not even by a killed run's late write.
  const record = { ...nextRound(state.record), cutOver };
  const stored = await writeRecord(client, state, record);
  const parts = await writeAttachment(client, "inventory", inventory);
  const objects = Object.values(inventory.resources).reduce((sum, { uids }) => sum + Object.keys(uids).length, 0);
  const note = { takenAt: new Date().toISOString(), objects, parts, digest: sha256(JSON.stringify(inventory)) };
  await save(run, stored, { ...record, cutOver: { ...cutOver, inventory: note } });
}
