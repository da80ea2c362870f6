import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { parseQuantity } from "../../../gardener/quantity";
import { atLeast, version } from "../../../gardener/version";
import type { Behaviour } from "../../../gardener/version-table";
import type { Kubelet } from "../../../objects/kubelet";
import type { Pool } from "../../../objects/pool";
import { effectiveKubernetesVersion, isInPlace, poolsOf, type Shoot } from "../../../objects/shoot";
import { poolPath } from "./manifest-findings";
import { compareTexts } from "./offered-versions";

export function rejected(path: FieldPath, message: string, fix: string): Problem {
  return { code: "change-rejected", path, message, fix };
}

/** What Gardener refuses in the node settings of any admitted Shoot, new or old. */
export function validationProblems(shoot: Shoot, behaviour: Behaviour): Problem[] {
  const { kubelet, version } = shoot.spec.kubernetes ?? {};
  return [
    ...kubeletProblems(kubelet, version, ["spec", "kubernetes", "kubelet"], behaviour),
    ...sharedSysctlProblems(shoot, behaviour),
    ...poolsOf(shoot).flatMap((pool, index) => [
      ...poolProblems(shoot, pool, index, behaviour),
      ...versionProblems(shoot, pool, poolPath(index, "kubernetes", "version"), behaviour),
      ...kubeletProblems(
        pool.kubernetes?.kubelet,
        effectiveKubernetesVersion(shoot, pool),
        poolPath(index, "kubernetes", "kubelet"),
        behaviour,
      ),
    ]),
  ];
}

function* sharedSysctlProblems({ spec }: Shoot, behaviour: Behaviour): Iterable<Problem> {
  if (!spec.provider.workersSettings?.sysctls || behaviour.has("sharedSysctls")) return;
  yield {
    code: "edit-without-effect",
    // The garden's API server may be ahead of this gardenlet.
    severity: "warning",
    path: ["spec", "provider", "workersSettings", "sysctls"],
    message: `Gardener ${behaviour.version.text} does not know this field, so no node gets these settings`,
    fix: "Write them into each pool's sysctls, or upgrade Gardener first.",
  };
}

function* poolProblems(shoot: Shoot, pool: Pool, index: number, behaviour: Behaviour): Iterable<Problem> {
  const at = (...path: FieldPath): FieldPath => poolPath(index, ...path);
  if (!/^[a-z\d]([a-z\d-]{0,13}[a-z\d])?$/.test(pool.name)) {
    const fix = "Use at most 15 lower-case letters, digits and inner dashes.";
    yield rejected(at("name"), `${JSON.stringify(pool.name)} is not a valid pool name`, fix);
  }
  if (poolsOf(shoot).findIndex(({ name }) => name === pool.name) < index) {
    yield rejected(at("name"), `two pools are named ${pool.name}`, "Rename or remove one of them.");
  }
  if ((pool.minimum ?? 0) > (pool.maximum ?? Number.POSITIVE_INFINITY)) {
    yield rejected(at("maximum"), `${pool.maximum} is below the minimum of ${pool.minimum}`, "Correct one of them.");
  }
  const sizes = [
    { size: pool.volume?.size, path: at("volume", "size") },
    ...(pool.dataVolumes ?? []).map(({ size }, position) => ({ size, path: at("dataVolumes", position, "size") })),
  ];
  for (const { size, path } of sizes) {
    if (size !== undefined && !/^\d+Gi$/.test(size)) {
      yield rejected(path, `${JSON.stringify(size)} is not a volume size`, "Write a whole number of Gi, such as 50Gi.");
    }
  }
  const dataVolume = pool.kubeletDataVolumeName;
  if (dataVolume !== undefined && !pool.dataVolumes?.some(({ name }) => name === dataVolume)) {
    yield rejected(at("kubeletDataVolumeName"), `no data volume is named ${dataVolume}`, "Name one of dataVolumes.");
  }
  if (pool.cri && pool.cri.name !== "containerd" && pool.cri.name !== "docker") {
    yield rejected(at("cri", "name"), `${JSON.stringify(pool.cri.name ?? "")} is not a runtime`, "Write containerd.");
  }
  if (isInPlace(pool) && !behaviour.has("inPlaceUpdates")) {
    const message = `Gardener ${behaviour.version.text} has no in-place updates`;
    yield rejected(at("updateStrategy"), message, "Remove the field, or upgrade Gardener first.");
  }
}

function* versionProblems(shoot: Shoot, pool: Pool, path: FieldPath, behaviour: Behaviour): Iterable<Problem> {
  const [own, shared] = [pool.kubernetes?.version, shoot.spec.kubernetes?.version];
  if (own === undefined || shared === undefined) return;
  const skew = behaviour.has("skewOfThreeMinors") && atLeast(version(shared), "1.28") ? 3 : 2;
  if (compareTexts(own, shared) > 0) {
    yield rejected(path, `${own} is newer than the control plane's ${shared}`, "Raise spec.kubernetes.version too.");
  } else if (version(shared).minor - version(own).minor > skew) {
    yield rejected(path, `${own} is more than ${skew} minors behind the control plane's ${shared}`, "Raise it.");
  }
}

function* kubeletProblems(
  kubelet: Kubelet | undefined,
  kubernetes: string | undefined,
  path: FieldPath,
  behaviour: Behaviour,
): Iterable<Problem> {
  const forbidden = behaviour.has("sumsSystemReserved") && kubernetes && atLeast(version(kubernetes), "1.31");
  if (kubelet?.systemReserved && forbidden) {
    const fix = "Add its amounts to kubeReserved. An equal sum, written alike, rolls nothing.";
    yield rejected([...path, "systemReserved"], "is forbidden from Kubernetes 1.31", fix);
  }
  for (const block of ["evictionHard", "evictionSoft"] as const) {
    for (const [signal, text] of Object.entries(kubelet?.[block] ?? {})) {
      if (text !== undefined && !isThreshold(text)) {
        yield rejected(
          [...path, block, signal],
          `${JSON.stringify(text)} is no threshold`,
          "Write an amount like 100Mi, or a whole percentage up to 100%.",
        );
      }
    }
  }
}

function isThreshold(text: string): boolean {
  return /^\d+%$/.test(text) ? Number.parseInt(text, 10) <= 100 : (parseQuantity(text)?.nanos ?? -1n) >= 0n;
}
