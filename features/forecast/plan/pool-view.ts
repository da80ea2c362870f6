import { goTimeText } from "../../../gardener/go-time";
import { FUTURE_TIME, type HashInputs } from "../../../gardener/hash-inputs";
import { hashedInfrastructure } from "../../../gardener/providers/azure";
import type { ProviderInputs } from "../../../gardener/providers/provider";
import { version } from "../../../gardener/version";
import type { Behaviour } from "../../../gardener/version-table";
import type { Pool } from "../../../objects/pool";
import type { Rotation, Shoot } from "../../../objects/shoot";
import { effectiveKubelet, effectiveKubernetesVersion, isInPlace, poolsOf } from "../../../objects/shoot";
import type { ExtensionChange, Target } from "./inputs";

/** One pool of a stored Shoot, as one Gardener version sees it. */
export interface PoolView {
  readonly shoot: Shoot;
  readonly pool: Pool;
  readonly behaviour: Behaviour;
  readonly inputs: HashInputs;
  readonly providerInputs: ProviderInputs;
  /** In the view that is reconciled next: the provider extension's releases, where they are known. */
  readonly extension?: ExtensionChange | undefined;
}

/** Marks a volume whose `encrypted` is a webhook's, and not the manifest's. */
export const FILLED_IN = Symbol("filled in");

/** The provider's inputs as the manifest has them, which is how approval ids digest them. */
export function writtenProviderInputs({ providerInputs, pool }: PoolView): ProviderInputs {
  return {
    ...providerInputs,
    encrypted: pool.volume && FILLED_IN in pool.volume ? undefined : providerInputs.encrypted,
    dataVolumes: providerInputs.dataVolumes?.map((it) => (FILLED_IN in it ? { ...it, encrypted: undefined } : it)),
  };
}

/** `namespace/name`, by which a manifest is matched to a live Shoot. */
export function shootName({ metadata }: Shoot): string {
  return `${metadata.namespace ?? ""}/${metadata.name}`;
}

/** A pool's field as reasons name it. The name stands in for the index, which differs from file to file. */
export function poolField(pool: string, field = ""): string {
  return `spec.provider.workers[${pool}]${field && `.${field}`}`;
}

export function annotationField(key: string): string {
  return `metadata.annotations[${key}]`;
}

export function viewsOf(shoot: Shoot, behaviour: Behaviour, extensions?: Target["extensions"]): PoolView[] {
  const views = poolsOf(shoot).map((pool) => viewOf(shoot, pool, behaviour));
  const extension = extensions?.get(shoot.spec.provider.type);
  return extension ? views.map((view) => ({ ...view, extension })) : views;
}

/** The Shoot must have a Kubernetes version, as every admitted one has. */
export function viewOf(shoot: Shoot, pool: Pool, behaviour: Behaviour): PoolView {
  const { provider, kubernetes, systemComponents } = shoot.spec;
  const kubelet = effectiveKubelet(shoot, pool);
  const rotation = shoot.status?.credentials?.rotation;
  const inputs: HashInputs = {
    name: pool.name,
    inPlace: isInPlace(pool) && behaviour.has("inPlaceUpdates"),
    kubernetes: version(effectiveKubernetesVersion(shoot, pool) ?? ""),
    machineType: pool.machine.type,
    imageName: pool.machine.image?.name,
    imageVersion: pool.machine.image?.version,
    volumeSize: pool.volume?.size,
    volumeType: pool.volume?.type,
    cri: pool.cri && (pool.cri.name ?? ""),
    caRotation: rotationTime(rotation?.certificateAuthorities, pool, behaviour),
    serviceAccountRotation: rotationTime(rotation?.serviceAccountKey, pool, behaviour),
    // The older annotation for node-local-dns was never hashed.
    nodeLocalDns: systemComponents?.nodeLocalDNS?.enabled === true,
    ipvs: kubernetes?.kubeProxy?.enabled === true && kubernetes.kubeProxy.mode === "IPVS",
    kubeReserved: kubelet?.kubeReserved,
    systemReserved: kubelet?.systemReserved,
    evictionHard: kubelet?.evictionHard,
    cpuManagerPolicy: kubelet?.cpuManagerPolicy,
  };
  const providerInputs: ProviderInputs = {
    provider: provider.type,
    encrypted: pool.volume?.encrypted,
    dataVolumes: pool.dataVolumes?.length ? pool.dataVolumes : undefined,
    providerConfig: pool.providerConfig,
    infrastructureConfig: hashedInfrastructure(provider.type, provider.infrastructureConfig),
  };
  return { shoot, pool, behaviour, inputs, providerInputs };
}

/** A pool whose rollout is pending keeps the time of its entry, even if that has none. */
export function initiationTime(rotation: Rotation | undefined, pool: Pool, behaviour: Behaviour): string | undefined {
  const pending = behaviour.has("pendingWorkersRollouts") ? rotation?.pendingWorkersRollouts : undefined;
  return (pending?.find(({ name }) => name === pool.name) ?? rotation)?.lastInitiationTime;
}

function rotationTime(rotation: Rotation | undefined, pool: Pool, behaviour: Behaviour): string | undefined {
  const time = initiationTime(rotation, pool, behaviour);
  return time === undefined || time === FUTURE_TIME ? time : goTimeText(time);
}
