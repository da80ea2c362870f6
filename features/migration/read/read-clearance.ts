import { type Kind, kinds } from "../../../cluster/kinds";
import { listAll } from "../../../cluster/object-source";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { isAdopted } from "../../garden/plan/operator-marks";
import type { ClearanceFacts } from "../plan/next-clearance";
import { claimKind, druidEtcdKind, hpaKind } from "./kinds";
import type { Migration } from "./migration";
import { gardenerDeployments, newEtcds } from "./read-new-side";
import { readOperatorKeys } from "./read-preflight";
import { readRollback } from "./read-rollback";
import type { Position } from "./read-state";

export interface ClearanceState extends Position {
  readonly facts: ClearanceFacts;
}

const claimName = /^(main-virtual-garden-etcd-virtual-garden-etcd-main|(virtual-garden-etcd-events)-\2)-\d+$/;

/** All that is ever cleared away, beside the Garden and its keys. The BackupBucket is not among it. */
export const remnantKinds: readonly (readonly [Kind, (object: KubeObject) => boolean])[] = [
  [druidEtcdKind, ({ metadata }) => newEtcds.includes(metadata.name)],
  [kinds.statefulSet, ({ metadata }) => newEtcds.includes(metadata.name)],
  [claimKind, ({ metadata }) => claimName.test(metadata.name)],
  // gardener-resource-manager leaves a Deployment at 0 replicas if an HPA scales it. It makes both again.
  [
    hpaKind,
    (hpa) => isAdopted(hpa) && gardenerDeployments.includes(String(valueAt(hpa, ["spec", "scaleTargetRef", "name"]))),
  ],
  [kinds.deployment, (each) => isAdopted(each) && gardenerDeployments.includes(each.metadata.name)],
];

export async function readClearance(migration: Migration, now: Date): Promise<ClearanceState> {
  const { facts, since = "", garden, record, resourceVersion } = await readRollback(migration, [], now);
  const source = await migration.clusters.source(migration.cluster);
  const query = { namespace: gardenNamespace, ifServed: true };
  const [keys, ...lists] = await Promise.all([
    readOperatorKeys(source),
    ...remnantKinds.map(async ([kind, matches]) => (await listAll(source, kind, query)).filter(matches)),
  ]);
  // A key that the operator generated stays, so that the first attempt's backups can still be read.
  const adopted = keys.filter(({ metadata }) => record?.cutOver?.fingerprints[metadata.labels?.name ?? ""]);
  // What is older than the cut-over is somebody else's, whatever its name.
  const made = [...lists.flat(), ...adopted].filter(({ metadata }) => !(String(metadata.creationTimestamp) < since));
  const remnants = [...(garden ? [garden] : []), ...made];
  return { garden, record, resourceVersion, facts: { ...facts, remnants, target: migration.target } };
}
