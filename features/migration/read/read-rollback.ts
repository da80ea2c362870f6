import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { type KubeObject, kubeObjectSchema } from "../../../objects/kube-object";
import { gardenNamespace, operatorDeployment } from "../../garden/plan/garden-plan";
import { isAdopted } from "../../garden/plan/operator-marks";
import type { Consent } from "../../shared/plan/consent";
import { type NewSide, type RollbackFacts, rollbackConsent } from "../plan/next-rollback";
import { workloadOf } from "../plan/workload";
import { readGatewayAccess } from "./garden-access";
import { GardenClient, seen } from "./garden-client";
import { readSeeds } from "./garden-content";
import { type Gardenlet, readGardenlets } from "./gardenlets";
import { druidEtcdKind, networkPolicyKind } from "./kinds";
import { type Migration, sharesNamespace } from "./migration";
import { readLegacy } from "./read-legacy";
import { type Position, readPosition } from "./read-state";
import { readAttachment } from "./record-store";

export const ignoreAnnotation = "resources.gardener.cloud/ignore";
export const denyAll = "deny-all";

const gardenerDeployments = ["scheduler", "controller-manager", "admission-controller", "apiserver"].map(
  (name) => `gardener-${name}`,
);
const virtualDeployments = ["gardener-resource-manager", "kube-controller-manager", "kube-apiserver"].map(
  (name) => `virtual-garden-${name}`,
);
const etcds = ["virtual-garden-etcd-main", "virtual-garden-etcd-events"];

/** The legacy workloads and their Services, whole, as the cut-over found them. */
export function readRecordedObjects(source: ObjectSource): Promise<KubeObject[]> {
  return readAttachment(source, "workloads", z.array(kubeObjectSchema));
}

/** What the user must approve before a rollback, if anything. */
export async function readRollbackConsent(
  migration: Migration,
  { record, garden }: Position,
): Promise<Consent | undefined> {
  const known = rollbackConsent(record);
  if (known || !garden || record?.rollback || !migration.clusters.kubeconfig(migration.cluster)) return known;
  const seeds = await seen(
    readGatewayAccess(migration).then((access) => GardenClient.with("new garden", access, readSeeds)),
  );
  return rollbackConsent(record, seeds);
}

export interface RollbackState extends Position {
  readonly facts: RollbackFacts;
  readonly recorded: readonly KubeObject[];
  readonly gardenlets: readonly Gardenlet[];
}

export async function readRollback(
  migration: Migration,
  approved: readonly string[],
  now: Date,
): Promise<RollbackState> {
  const { clusters, from } = migration;
  const [runtime, source] = [await clusters.source(migration.cluster), await clusters.source(from.cluster)];
  const position = await readPosition(runtime);
  const { record, garden } = position;
  const open = record?.cutOver && !record.rollback?.finishedAt;
  const { namespace } = from;
  const [newSide, legacy, recorded, services, policy, consent] = await Promise.all([
    // A Garden that lost its finalizers is gone, and has left its ETCD running.
    garden || record?.cutOver?.copiedAt ? readNewSide(runtime, garden !== undefined) : undefined,
    readLegacy(migration, record?.cutOver),
    // A snapshot need not hold Secrets, and nothing is restored from one.
    open && clusters.kubeconfig(migration.cluster) ? readRecordedObjects(runtime) : [],
    listAll(source, kinds.service, { namespace }),
    source.get(networkPolicyKind, { namespace, name: denyAll }),
    readRollbackConsent(migration, position),
  ]);
  // Last of all, so that a seed which cannot be reached does not keep the garden down.
  const serving = Object.values(legacy.workloads).every((each) => !each || (!each.adopted && each.ready > 0));
  const gardenlets = open && record.switch ? await readGardenlets(migration).catch(unless(serving)) : [];
  const intact = new Set(services.filter((service) => !isAdopted(service)).map(({ metadata }) => metadata.name));
  const facts = {
    now: now.toISOString(),
    record,
    newSide,
    legacy: legacy.workloads,
    lostServices: recorded.flatMap(({ kind, metadata: { name } }) =>
      kind === "Service" && !intact.has(name) ? [name] : [],
    ),
    hasDenyAll: policy !== undefined && (await sharesNamespace(migration)),
    movedGardenlets: gardenlets.filter(({ previous }) => previous).map(({ entry }) => entry.cluster),
    lacksConsent: consent !== undefined && !approved.includes(consent.id),
  };
  return { ...position, facts, recorded, gardenlets };
}

function unless(needed: boolean): (error: unknown) => never[] {
  return (error) => {
    if (needed) throw error;
    return [];
  };
}

async function readNewSide(source: ObjectSource, hasGarden: boolean): Promise<NewSide> {
  const query = { namespace: gardenNamespace, ifServed: true };
  const lists = [kinds.deployment, kinds.statefulSet, druidEtcdKind, kinds.managedResource];
  const [deployments, statefulSets, druidEtcds, managed] = await Promise.all(
    lists.map((kind) => listAll(source, kind, query)),
  );
  const pods = await listAll(source, kinds.pod, query);
  const named = (list: readonly KubeObject[] | undefined, name: string): KubeObject | undefined =>
    list?.find(({ metadata }) => metadata.name === name);
  const deployment = (name: string) => workloadOf("new", { object: named(deployments, name) }, pods);
  const isActive = (name: string): boolean => {
    const resource = named(managed, name);
    return resource !== undefined && resource.metadata.annotations?.[ignoreAnnotation] !== "true";
  };
  return {
    operator: hasGarden ? deployment(operatorDeployment.name) : undefined,
    activeManagedResources: gardenerDeployments.map((name) => `${name}-runtime`).filter(isActive),
    workloads: [
      ...gardenerDeployments.map(deployment).filter((workload) => workload?.adopted),
      ...virtualDeployments.map(deployment),
      ...etcds.map((name) =>
        workloadOf("new", { object: named(statefulSets, name), druidEtcd: named(druidEtcds, name) }, pods),
      ),
    ].filter((workload) => workload !== undefined),
  };
}
