import satisfies from "semver/functions/satisfies";
import validRange from "semver/ranges/valid";
import { compareVersions, parseVersion } from "../../../gardener/version";
import type { Behaviour } from "../../../gardener/version-table";
import type { CloudProfileSpec, ImageVersion, MachineType, OfferedVersion } from "../../../objects/cloud-profile";
import type { Pool } from "../../../objects/pool";
import { isInPlace } from "../../../objects/shoot";

/** `preview`, `supported`, `deprecated`, `expired` or `unavailable`. */
export function classificationAt(offered: OfferedVersion, now: Date): string {
  const reached = (time: string): boolean => Date.parse(time) <= now.getTime();
  if (offered.lifecycle?.length) {
    const stage = offered.lifecycle.findLast(({ startTime }) => startTime === undefined || reached(startTime));
    return stage?.classification ?? "unavailable";
  }
  return offered.expirationDate && reached(offered.expirationDate)
    ? "expired"
    : (offered.classification ?? "supported");
}

/** Whether `candidate` starts with the numbers of a partial version. Every version matches no prefix. */
export function matchesPrefix(candidate: string, prefix: string | undefined): boolean {
  if (prefix === undefined) return true;
  const [full, start] = [parseVersion(candidate), parseVersion(prefix)];
  return !!full && !!start && full.major === start.major && (start.parts < 2 || full.minor === start.minor);
}

export function isPartial(text: string | undefined): boolean {
  return text === undefined || (parseVersion(text)?.parts ?? 3) < 3;
}

/** Negative if `left` is older; 0 if either is no version. */
export function compareTexts(left: string | undefined, right: string | undefined): number {
  const [first, second] = [parseVersion(left ?? ""), parseVersion(right ?? "")];
  return first && second ? compareVersions(first, second) : 0;
}

export function latestKubernetes(
  profile: CloudProfileSpec,
  prefix: string | undefined,
  behaviour: Behaviour,
  now: Date,
): string | undefined {
  const allowed = behaviour.has("kubernetesPrefixSupportedOnly") ? ["supported"] : ["supported", "deprecated"];
  const versions = profile.kubernetes?.versions ?? [];
  return latest(
    versions.filter((it) => matchesPrefix(it.version, prefix) && allowed.includes(classificationAt(it, now))),
  );
}

/**
 * The highest version that the pool can run, short of previews; a deprecated one only if there is no other.
 * `inactiveToo`: as the API server does, take one that has expired or is not available yet like a supported one.
 */
export function latestImageVersion(
  profile: CloudProfileSpec,
  pool: Pool,
  name: string,
  now: Date,
  inactiveToo = false,
): string | undefined {
  const fitting = imageVersions(profile, name).filter(
    (offered) =>
      matchesPrefix(offered.version, pool.machine.image?.version) &&
      fitsMachine(offered, profile, pool) &&
      (!isInPlace(pool) || offered.inPlaceUpdates?.supported),
  );
  const classified = (...names: string[]): ImageVersion[] =>
    fitting.filter((offered) => names.includes(classificationAt(offered, now)));
  return (
    latest(classified("supported", ...(inactiveToo ? ["expired", "unavailable"] : []))) ??
    latest(classified("deprecated", "expired"))
  );
}

export function defaultImageName(profile: CloudProfileSpec, pool: Pool, byFlavors = false): string | undefined {
  const anyWillDo = byFlavors && machineTypeOf(profile, pool) !== undefined;
  const fits = (offered: ImageVersion): boolean =>
    fitsArchitecture(offered, pool) || (anyWillDo && !offered.capabilityFlavors?.length);
  return profile.machineImages?.find(({ versions }) => versions?.some(fits))?.name;
}

/** By the image's `kubeletVersionConstraint`. Beyond npm's ranges, that syntax has commas for "and", and `!=`. */
export function admitsKubelet({ kubeletVersionConstraint }: ImageVersion, kubernetes: string): boolean {
  if (kubeletVersionConstraint === undefined) return true;
  const holds = (range: string): boolean => validRange(range) === null || satisfies(kubernetes, range);
  return kubeletVersionConstraint.split("||").some((alternative) => {
    const excluded = /!=\s*([^\s,]+)/g;
    const isExcluded = [...alternative.matchAll(excluded)].some(([, range = ""]) => satisfies(kubernetes, range));
    return !isExcluded && holds(alternative.replace(excluded, "").replaceAll(",", " "));
  });
}

/** Whether the image has the pool's container runtime, and each further runtime that the pool asks for. */
export function offersRuntime(offered: ImageVersion, { cri }: Pool): boolean {
  if (!cri) return true;
  // The API server gives containerd to an image that lists no runtime.
  const runtimes = offered.cri?.length ? offered.cri : [{ name: "containerd" }];
  const runtime = runtimes.find(({ name }) => name === cri.name);
  const isOffered = ({ type }: { type: string }): boolean =>
    runtime?.containerRuntimes?.some((it) => it.type === type) === true;
  return runtime !== undefined && (cri.containerRuntimes ?? []).every(isOffered);
}

export function imageVersions(profile: CloudProfileSpec, name: string | undefined): ImageVersion[] {
  return profile.machineImages?.find((image) => image.name === name)?.versions ?? [];
}

export function machineTypeOf(profile: CloudProfileSpec | undefined, pool: Pool): MachineType | undefined {
  return profile?.machineTypes?.find(({ name }) => name === pool.machine.type);
}

export function fitsMachine(offered: ImageVersion, profile: CloudProfileSpec, pool: Pool): boolean {
  const definitions = profile.machineCapabilities ?? [];
  const machine = machineTypeOf(profile, pool)?.capabilities ?? {};
  const flavors = offered.capabilityFlavors?.length ? offered.capabilityFlavors : [{}];
  const fits = (flavor: Readonly<Record<string, string[]>>): boolean =>
    definitions.every(({ name, values }) =>
      (flavor[name] ?? values).some((it) => (machine[name] ?? values).includes(it)),
    );
  return fitsArchitecture(offered, pool) && flavors.some(fits);
}

function fitsArchitecture({ architectures, capabilityFlavors }: ImageVersion, pool: Pool): boolean {
  const ofFlavors = capabilityFlavors?.flatMap((flavor) => flavor.architecture ?? []) ?? [];
  const offered = [ofFlavors, architectures].find((names) => names?.length) ?? ["amd64"];
  return offered.includes(pool.machine.architecture ?? "amd64");
}

function latest(versions: readonly OfferedVersion[]): string | undefined {
  return versions
    .map(({ version }) => version)
    .sort(compareTexts)
    .at(-1);
}
