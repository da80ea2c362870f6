import { ApiError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";
import { secretText } from "../../../objects/secret-data";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { accessOf } from "../../garden/plan/kubeconfig";
import { importLabel } from "../../garden/plan/operator-marks";
import { operatorKeyLabels } from "../plan/import-secrets";
import { keySources, secretNames } from "../plan/key-sources";
import { type Preflight, preflight } from "../plan/preflight";
import type { LegacyObjects, PreflightInput } from "../plan/preflight-input";
import { legacyStore, targetStores } from "../plan/stores";
import { GardenClient, seen } from "./garden-client";
import { readGardenContent } from "./garden-content";
import { readGardenlets } from "./gardenlets";
import { autoscalerKinds, claimKind, vpaKind } from "./kinds";
import { type Migration, readLookup, secretOf, sharesNamespace, textsOf } from "./migration";

const namespace = gardenNamespace;

export async function readPreflight(migration: Migration, legacy: LegacyObjects, now: Date): Promise<Preflight> {
  const { from, target, clusters } = migration;
  const source = await clusters.source(from.cluster);
  const sources = keySources(from, legacy.servers);
  const [lookup, autoscalers, gardenlets, runtime, credentials, servesVpa] = await Promise.all([
    readLookup(migration, [...secretNames(sources), ...secretOf(from.adminKubeconfig)]),
    Promise.all(autoscalerKinds.map((kind) => listAll(source, kind, { namespace: from.namespace, ifServed: true }))),
    readGardenlets(migration),
    readRuntime(migration),
    readCredentials(migration, legacy),
    target.enablesVpa ? undefined : readServesVpa(migration),
  ]);
  // A plan from a snapshot contacts nothing.
  const access = clusters.kubeconfig(from.cluster) && accessOf(lookup(from.adminKubeconfig));
  const content = access?.certificate
    ? await seen(GardenClient.with("legacy garden", access, readGardenContent))
    : undefined;
  return preflight({
    from,
    target,
    now,
    legacy,
    autoscalers: autoscalers.flat(),
    takeover: await sharesNamespace(migration),
    sources,
    lookup,
    content,
    gardenlets,
    runtime,
    credentials,
    servesVpa,
  });
}

async function readCredentials(migration: Migration, legacy: LegacyObjects): Promise<PreflightInput["credentials"]> {
  const { clusters, cluster, from, target, declaredCredentials: declared } = migration;
  const read = async (where: string, home: string, name: string | undefined): Promise<KubeObject | undefined> =>
    name ? (await clusters.source(where)).get(kinds.secret, { namespace: home, name }) : undefined;
  const [old, live] = await Promise.all([
    read(from.cluster, from.namespace, legacyStore(legacy.servers.sidecar, from.jobs.backupSecret)?.secret),
    read(cluster, namespace, targetStores(target)?.target.secret),
  ]);
  return { source: old && textsOf(old), target: (live ?? declared) && { ...textsOf(live), ...declared } };
}

/** The roles of a migration may list VerticalPodAutoscalers, but not get their CRD. */
async function readServesVpa({ clusters, cluster }: Migration): Promise<boolean | undefined> {
  const source = await clusters.source(cluster);
  if (!clusters.kubeconfig(cluster)) {
    const crd = await source.get(kinds.customResourceDefinition, { name: `${vpaKind.plural}.autoscaling.k8s.io` });
    return crd || (await listAll(source, vpaKind)).length > 0 ? true : undefined;
  }
  return listAll(source, vpaKind, { namespace }).then(
    () => true,
    (error) => (error instanceof ApiError && error.kindAbsent ? false : Promise.reject(error)),
  );
}

export async function readRuntime(migration: Migration): Promise<PreflightInput["runtime"]> {
  const source = await migration.clusters.source(migration.cluster);
  const [labelledSecrets, operatorKeys, claims, localBuckets] = await Promise.all([
    readLabelledSecrets(source),
    readOperatorKeys(source),
    listAll(source, claimKind, { namespace }),
    readLocalBuckets(migration),
  ]);
  return { labelledSecrets, operatorKeys, claims, localBuckets };
}

export function readLabelledSecrets(source: ObjectSource): Promise<KubeObject[]> {
  return listAll(source, kinds.secret, { namespace, labels: { [importLabel]: true } });
}

export function readOperatorKeys(source: ObjectSource): Promise<KubeObject[]> {
  return listAll(source, kinds.secret, { namespace, labels: operatorKeyLabels });
}

export async function readLocalBuckets({ clusters, cluster, target }: Migration): Promise<string | undefined> {
  if (target.backup?.provider.toLowerCase() !== "local" || !target.backup.secret) return undefined;
  const secret = await (await clusters.source(cluster)).get(kinds.secret, { namespace, name: target.backup.secret });
  return secretText(secret, "hostPath");
}
