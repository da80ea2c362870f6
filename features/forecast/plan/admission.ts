import type { Problem } from "../../../findings/problem";
import { KUBELET_DEFAULTS, serializesPullsByDefault } from "../../../gardener/kubelet-defaults";
import { atLeast, parseVersion } from "../../../gardener/version";
import type { Kubelet } from "../../../objects/kubelet";
import type { Pool } from "../../../objects/pool";
import { hasCredentials, isSelfManaged, poolsOf, type Shoot } from "../../../objects/shoot";
import { withProviderDefaults } from "./admit-provider";
import {
  isFilled,
  type ReservationMode,
  sizedReservation,
  withPoolReservation,
  withStaticReservation,
} from "./admit-reservations";
import { type Catalogue, type Resolved, resolveImage, resolveKubernetes } from "./admit-versions";
import { poolPath } from "./manifest-findings";
import { machineTypeOf } from "./offered-versions";

export interface AdmissionContext extends Catalogue {
  /** Undefined for a new Shoot. */
  readonly stored: Shoot | undefined;
  readonly reservation: ReservationMode;
  readonly nodeLocalDnsByDefault: boolean;
}

export interface Admitted {
  /** Complete only if no problem is an error. */
  readonly shoot: Shoot;
  readonly problems: readonly Problem[];
}

type Take = <T>(resolved: Resolved<T>) => T | undefined;

/** What defaulting and the admission plugins make of a whole Shoot, as far as nodes and maintenance depend on it. */
export function admit(manifest: Shoot, context: AdmissionContext): Admitted {
  const { stored } = context;
  const { spec } = manifest;
  const problems: Problem[] = [];
  const take: Take = ({ value, problem }) => {
    if (problem) problems.push(problem);
    return value;
  };
  const versionPath = ["spec", "kubernetes", "version"];
  const version = take(
    resolveKubernetes(spec.kubernetes?.version, stored?.spec.kubernetes?.version, versionPath, context),
  );
  const mode = context.behaviour.has("reservationPlugin") ? context.reservation : "static";
  const sized = mode === "gke" && !spec.kubernetes?.kubelet?.kubeReserved;
  const selfManaged = isSelfManaged(manifest) && context.behaviour.has("selfHostedDefaults") && !context.advisory;
  const workers = poolsOf(manifest)
    .map((pool, index) => (selfManaged ? selfManagedPool(pool) : admitPool(pool, index, version, context, take)))
    .map((pool, index) => (sized ? (take(sizePool(pool, index, context)) ?? pool) : pool));
  const kubelet = kubeletDefaults(spec.kubernetes?.kubelet);
  const { enabled = true, mode: proxyMode = "IPTables" } = spec.kubernetes?.kubeProxy ?? {};
  const kubernetes = {
    ...spec.kubernetes,
    version,
    kubelet: mode === "off" || sized ? kubelet : withStaticReservation(kubelet),
    kubeProxy: { ...spec.kubernetes?.kubeProxy, enabled, mode: proxyMode },
  };
  const shoot: Shoot = {
    metadata: manifest.metadata,
    spec: {
      ...spec,
      kubernetes,
      provider: { ...spec.provider, workers: withProviderDefaults(spec.provider.type, workers, stored) },
      maintenance: maintenanceDefaults(manifest),
      systemComponents: { ...spec.systemComponents, nodeLocalDNS: nodeLocalDns(manifest, context) },
    },
    status: stored?.status,
  };
  return { shoot, problems };
}

function admitPool(
  given: Pool,
  index: number,
  shootVersion: string | undefined,
  context: AdmissionContext,
  take: Take,
): Pool {
  const stored = context.stored && poolsOf(context.stored).find(({ name }) => name === given.name);
  const type = machineTypeOf(context.profile?.spec, given);
  const architecture =
    given.machine.architecture ?? type?.architecture ?? type?.capabilities?.architecture?.[0] ?? "amd64";
  const pool = { ...given, machine: { ...given.machine, architecture } };
  const image = take(resolveImage(pool, stored, poolPath(index, "machine", "image"), context));
  const path = poolPath(index, "kubernetes", "version");
  const version =
    given.kubernetes?.version &&
    take(resolveKubernetes(given.kubernetes.version, stored?.kubernetes?.version, path, context));
  return {
    ...pool,
    machine: { ...pool.machine, image },
    cri: given.cri ?? defaultCri(stored, version ?? shootVersion, context),
    ...(given.kubernetes && { kubernetes: { ...given.kubernetes, version } }),
  };
}

/** Gardener does not make these machines, and so chooses no image for them. */
function selfManagedPool(pool: Pool): Pool {
  return {
    ...pool,
    cri: pool.cri ?? { name: "containerd" },
    updateStrategy: pool.updateStrategy ?? "AutoInPlaceUpdate",
  };
}

/** A block that does not name `kubernetesVersion` switches those updates off. */
function maintenanceDefaults(shoot: Shoot): Shoot["spec"]["maintenance"] {
  const { maintenance } = shoot.spec;
  const given = maintenance?.autoUpdate;
  const kubernetesVersion = given ? (given.kubernetesVersion ?? false) : true;
  const machineImageVersion = given?.machineImageVersion ?? (hasCredentials(shoot) || undefined);
  return { ...maintenance, autoUpdate: { kubernetesVersion, machineImageVersion } };
}

function sizePool(pool: Pool, index: number, { profile }: AdmissionContext): Resolved<Pool> {
  if (isFilled(pool.kubernetes?.kubelet?.kubeReserved)) return { value: pool };
  const sized = sizedReservation(pool, profile?.spec);
  if (sized) return { value: withPoolReservation(pool, sized) };
  const problem = {
    code: "machine-type-unsized",
    path: poolPath(index, "machine", "type"),
    message: `this garden sizes kubeReserved by machine type, and the CloudProfile does not have ${pool.machine.type}`,
    fix: "Correct the machine type, or pass the current CloudProfile with the manifests.",
  } as const;
  return { problem };
}

function defaultCri(stored: Pool | undefined, kubernetes: string | undefined, { behaviour }: Catalogue): Pool["cri"] {
  const parsed = parseVersion(kubernetes ?? "");
  const byVersion = behaviour.has("containerdDefaultByKubernetes");
  // Where the default holds for every version, a stored pool without a runtime shows that it is not applied.
  const applies = byVersion ? !parsed || atLeast(parsed, "1.22") : !stored || stored.cri !== undefined;
  return applies ? { name: "containerd" } : undefined;
}

/** The API defaults these at Shoot level only. */
function kubeletDefaults(kubelet: Kubelet | undefined): Kubelet {
  return {
    ...kubelet,
    failSwapOn: kubelet?.failSwapOn ?? KUBELET_DEFAULTS.failSwapOn,
    imageGCHighThresholdPercent: kubelet?.imageGCHighThresholdPercent ?? KUBELET_DEFAULTS.imageGCHighThresholdPercent,
    imageGCLowThresholdPercent: kubelet?.imageGCLowThresholdPercent ?? KUBELET_DEFAULTS.imageGCLowThresholdPercent,
    serializeImagePulls: kubelet?.serializeImagePulls ?? serializesPullsByDefault(kubelet?.maxParallelImagePulls),
  };
}

function nodeLocalDns(manifest: Shoot, context: AdmissionContext): { enabled?: boolean | undefined } | undefined {
  const { stored, nodeLocalDnsByDefault } = context;
  const given = manifest.spec.systemComponents?.nodeLocalDNS;
  if (given) return given;
  if (!stored) return nodeLocalDnsByDefault ? { enabled: true } : undefined;
  return nodeLocalDnsByDefault ? stored.spec.systemComponents?.nodeLocalDNS : undefined;
}
