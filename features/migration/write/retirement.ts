import { resolve } from "node:path";
import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { whyNotReady } from "../../garden/plan/readiness";
import { importSecretName } from "../plan/import-secrets";
import { nextRetirement, type RetirementAction, type RetirementFacts } from "../plan/next-retirement";
import { readGatewayAccess } from "../read/garden-access";
import { GardenClient } from "../read/garden-client";
import { retirableKinds, volumeKind } from "../read/kinds";
import { readLeftovers, readVolumes, releasesOf } from "../read/read-leftovers";
import { readLegacy } from "../read/read-legacy";
import { readOperatorKeys } from "../read/read-preflight";
import { readRecordedObjects } from "../read/read-rollback";
import { type Position, readPosition } from "../read/read-state";
import { type Phase, type Run, save } from "./phase";
import { kitDigest, writeKit } from "./recovery-kit";

interface RetirementState extends Position {
  readonly facts: RetirementFacts;
  readonly recorded: readonly KubeObject[];
}

function kitOf({ from, landscape, secrets }: Run): { file: string; passphrase: string } {
  const passphrase = from.recoveryKit && secrets.get(from.recoveryKit.passphrase.secretConfig);
  if (!from.recoveryKit || !passphrase) throw new Error("migrateFrom.recoveryKit or its passphrase is not set");
  return { file: resolve(landscape.folder, from.recoveryKit.file), passphrase };
}

async function read(run: Run): Promise<RetirementState> {
  const runtime = await run.clusters.source(run.cluster);
  const position = await readPosition(runtime);
  const { record, garden } = position;
  const open = record?.switch?.finishedAt && !record.retirement?.finishedAt;
  const recorded = open ? await readRecordedObjects(runtime) : [];
  const facts = {
    now: new Date().toISOString(),
    record,
    gardenFault: garden ? whyNotReady(garden, run.target.gardenerVersion) : "it is gone",
    etcd: open ? (await readLegacy(run, record.cutOver)).workloads.etcd : undefined,
    volumes: open ? await readVolumes(await run.clusters.source(run.from.cluster), recorded) : [],
    kitDigest: open ? kitDigest(kitOf(run).file) : undefined,
    leftovers: open ? await readLeftovers(run, recorded, garden) : [],
  };
  return { ...position, facts, recorded };
}

export const retirement: Phase<RetirementState, RetirementAction> = {
  subject: "the retirement",
  read,
  decide: ({ facts }) => nextRetirement(facts),

  async perform(action, state, run) {
    const client = await run.clusters.client(run.from.cluster);
    switch (action.type) {
      case "retain":
        return void (await client.mergePatch(volumeKind, action.volume.metadata, {
          spec: { persistentVolumeReclaimPolicy: "Retain" },
        }));
      case "exportKit":
        return exportKit(state, run);
      case "removeInnerRelease":
        return removeInnerRelease(state, run);
      case "delete": {
        const { kind, metadata } = action.object;
        const type = retirableKinds.find((each) => each.kind === kind);
        // With these, the delete misses an object that the operator has taken over since it was judged.
        return type && client.delete(type, metadata, { uid: metadata.uid, resourceVersion: metadata.resourceVersion });
      }
    }
  },
};

/** Holds all that is about to be deleted, the old keys as they were imported, and the new side's keys and Garden. */
async function exportKit(state: RetirementState, run: Run): Promise<void> {
  const { record, garden, recorded, facts } = state;
  if (!record?.cutOver) throw new ClusterError("there is no cut-over to retire");
  const runtime = await run.clusters.source(run.cluster);
  const labels = Object.keys(record.cutOver.fingerprints);
  const imports = await Promise.all(
    labels.map((label) => runtime.get(kinds.secret, { namespace: gardenNamespace, name: importSecretName(label) })),
  );
  const objects = [garden, ...imports, ...(await readOperatorKeys(runtime)), ...recorded, ...facts.leftovers];
  const { file, passphrase } = kitOf(run);
  writeKit(
    file,
    passphrase,
    objects.filter((object) => object !== undefined),
  );
  const progress = { startedAt: facts.now, ...record.retirement, kitDigest: kitDigest(file) };
  await save(run, state, { ...record, retirement: progress });
  run.log("info", `The recovery kit is ${file}. Keep it, and its passphrase, somewhere safe.`);
}

/** The chart's other half came back with the restore. Without its records, no `helm uninstall` can delete the APIServices. */
async function removeInnerRelease(state: RetirementState, run: Run): Promise<void> {
  const { record, recorded } = state;
  if (!record?.retirement) throw new ClusterError("the recovery kit has not been exported");
  await GardenClient.with("new garden", await readGatewayAccess(run), async (garden) => {
    for (const release of releasesOf(recorded)) {
      for (const { metadata } of await garden.list("/api/v1/secrets", { labels: `owner=helm,name=${release}` })) {
        if (metadata.namespace !== gardenNamespace && metadata.namespace !== run.from.namespace) continue;
        await garden.delete(`/api/v1/namespaces/${metadata.namespace}/secrets/${metadata.name}`);
      }
    }
  });
  await save(run, state, { ...record, retirement: { ...record.retirement, innerReleaseRemoved: true } });
}
