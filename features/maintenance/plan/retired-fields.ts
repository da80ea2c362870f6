// Matches the edits by which maintenance keeps a Shoot valid at a new Kubernetes minor, Gardener 1.89 to 1.155. Only
// those are here that a pool's key, or our model of the API server's refusals, depends on.
import { addQuantities, quantity, storedQuantity } from "../../../gardener/quantity";
import { atLeast, parseVersion } from "../../../gardener/version";
import type { Behaviour } from "../../../gardener/version-table";
import type { Kubelet } from "../../../objects/kubelet";
import { effectiveKubernetesVersion, type Shoot } from "../../../objects/shoot";

export function withRetiredFieldsMended(stored: Shoot, raised: Shoot, behaviour: Behaviour): Shoot {
  const reaches = (minor: string): boolean =>
    !isAtLeast(stored.spec.kubernetes?.version, minor) && isAtLeast(raised.spec.kubernetes?.version, minor);
  if (reaches("1.34") && behaviour.has("retiresNamesAtKubernetes134")) return withReferences(raised);
  return behaviour.has("maintenanceMergesReservations") ? withMergedReservations(raised, reaches("1.31")) : raised;
}

function isAtLeast(text: string | undefined, floor: string): boolean {
  const parsed = parseVersion(text ?? "");
  return parsed !== undefined && atLeast(parsed, floor);
}

/** The controller finds or makes a CredentialsBinding, under a name that does not matter here. */
function withReferences(shoot: Shoot): Shoot {
  const { cloudProfileName, secretBindingName, ...spec } = shoot.spec;
  const cloudProfile =
    spec.cloudProfile ?? (cloudProfileName ? { kind: "CloudProfile", name: cloudProfileName } : undefined);
  const credentialsBindingName = spec.credentialsBindingName ?? secretBindingName;
  return { ...shoot, spec: { ...spec, cloudProfile, credentialsBindingName } };
}

function withMergedReservations(shoot: Shoot, controlPlaneToo: boolean): Shoot {
  const { kubernetes, provider } = shoot.spec;
  const workers = provider.workers?.map((pool) =>
    pool.kubernetes?.kubelet?.systemReserved && isAtLeast(effectiveKubernetesVersion(shoot, pool), "1.31")
      ? { ...pool, kubernetes: { ...pool.kubernetes, kubelet: merged(pool.kubernetes.kubelet) } }
      : pool,
  );
  const kubelet = controlPlaneToo && kubernetes?.kubelet ? merged(kubernetes.kubelet) : kubernetes?.kubelet;
  return {
    ...shoot,
    spec: { ...shoot.spec, kubernetes: { ...kubernetes, kubelet }, provider: { ...provider, workers } },
  };
}

function merged({ systemReserved, ...kubelet }: Kubelet): Kubelet {
  if (!systemReserved) return kubelet;
  const sums: Record<string, string | undefined> = { ...kubelet.kubeReserved };
  for (const [resource, amount] of Object.entries(systemReserved)) {
    const own = sums[resource];
    sums[resource] = own && amount ? storedQuantity(addQuantities(quantity(own), quantity(amount))) : (own ?? amount);
  }
  return { ...kubelet, kubeReserved: sums };
}
