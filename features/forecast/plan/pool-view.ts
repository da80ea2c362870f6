import { goTimeText } from "../../../gardener/go-time";
import { FUTURE_TIME, type HashInputs } from "../../../gardener/hash-inputs";
import { hashedInfrastructure, type ProviderInputs } from "../../../gardener/provider-extras";
import { version } from "../../../gardener/version";
import type { Behaviour } from "../../../gardener/version-table";
import type { Pool } from "../../../objects/pool";
import type { Rotation, Shoot } from "../../../objects/shoot";
import { effectiveKubelet, effectiveKubernetesVersion, isInPlace, poolsOf } from "../../../objects/shoot";

/** One pool of a stored Shoot, as one Gardener version sees it. */
export interface PoolView {
  readonly shoot: Shoot;
  readonly pool: Pool;
  readonly behaviour: Behaviour;
  readonly inputs: HashInputs;
  readonly providerInputs: ProviderInputs;
}

/** `namespace/name`, by which a manifest is matched to a live Shoot. */
export function shootName({ metadata }: Shoot): string {
  return `${metadata.namespace ?? ""}/${metadata.name}`;
}

/** A pool's field as reasons name it. The name stands in for the index, which differs from file to file. */
export function poolField(pool: string, field = ""): string {
  return `spec.provider.workers[${pool}]${field && `.${field}`}`;
}

export function viewsOf(shoot: Shoot, behaviour: Behaviour): PoolView[] {
  return poolsOf(shoot).map((pool) => viewOf(shoot, pool, behaviour));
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
