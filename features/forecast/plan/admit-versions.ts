import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import type { Behaviour, Trait } from "../../../gardener/version-table";
import type { Pool } from "../../../objects/pool";
import {
  compareTexts,
  defaultImageName,
  imageVersions,
  isPartial,
  latestImageVersion,
  latestKubernetes,
  matchesPrefix,
} from "./offered-versions";
import type { Profile } from "./profiles";

export interface Catalogue {
  readonly profile: Profile | undefined;
  readonly behaviour: Behaviour;
  readonly now: Date;
  /** No Gardener API server will see the manifest, so what the profile lacks is never an error. */
  readonly advisory?: boolean;
}

/** Admission's answer for one field. Without a value, a problem is an error. */
export interface Resolved<T> {
  readonly value?: T | undefined;
  readonly problem?: Problem;
}

type Image = NonNullable<Pool["machine"]["image"]>;

/** A version that is partial or absent is resolved anew at every write. Only the stack leaves a stored one alone. */
export function resolveKubernetes(
  given: string | undefined,
  stored: string | undefined,
  path: FieldPath,
  { profile, behaviour, now, advisory }: Catalogue,
): Resolved<string> {
  if (!isPartial(given)) return { value: given };
  const staysPut = advisory || !behaviour.has("defaultsKubernetesVersion");
  if (given === undefined && stored !== undefined && staysPut) return { value: stored };
  const value = profile && latestKubernetes(profile.spec, given, behaviour, now);
  const fits = stored !== undefined && matchesPrefix(stored, given);
  if (value !== undefined && !(fits && compareTexts(value, stored) < 0)) return { value };
  if (!fits) return { problem: unresolved(path, "supported Kubernetes version", given, profile) };
  const isCertain = profile?.current && !advisory;
  const problem: Problem = {
    code: "partial-version-behind",
    severity: isCertain ? "error" : "warning",
    path,
    message: isCertain
      ? `Gardener refuses ${given ?? "a missing version"}, since the CloudProfile has no supported match as new as the stored ${stored}`
      : `${given ?? "a missing version"} is taken as the stored ${stored}. The CloudProfile as read has no supported patch that new, so Gardener may refuse the manifest`,
    fix: `Write "${stored}", or pass the current CloudProfile with the manifests.`,
  };
  return profile ? { value: stored, problem } : { value: stored };
}

/** An existing pool keeps its image unless the manifest names another: only maintenance moves it. */
export function resolveImage(
  pool: Pool,
  stored: Pool | undefined,
  path: FieldPath,
  catalogue: Catalogue,
): Resolved<Image> {
  const { profile, behaviour, now } = catalogue;
  // The stack must not choose what no node can run, and has no API server to refuse it.
  const asServer = (trait: Trait): boolean => behaviour.has(trait) && !catalogue.advisory;
  const given = pool.machine.image;
  const old = stored?.machine.image;
  if (stored && !given) return { value: old };
  if (old && given && given.name === old.name) {
    if (given.version === undefined) return { value: { ...old, providerConfig: given.providerConfig } };
    if (given.version === old.version) return { value: given };
  }
  const name = given?.name || (profile && defaultImageName(profile.spec, pool, asServer("defaultImageByFlavors")));
  if (!given && !name && catalogue.advisory && behaviour.has("skipsPoolWithoutImage")) return {};
  const listed = profile && imageVersions(profile.spec, name).some(({ version }) => version === given?.version);
  if (name && given?.version !== undefined && (listed || !isPartial(given.version)))
    return { value: { ...given, name } };
  if (given?.version !== undefined && !behaviour.has(stored ? "imagePrefixOnUpdate" : "imagePrefixOnCreate")) {
    return literalPrefix(given, old, path, catalogue);
  }
  const version =
    profile && name
      ? latestImageVersion(profile.spec, pool, name, now, asServer("defaultImageMayBeInactive"))
      : undefined;
  if (version === undefined) {
    return { problem: unresolved(path, `version of ${name ?? "any image"} for this machine`, given?.version, profile) };
  }
  const value = { ...given, name, version };
  const quiet = version === old?.version && !profile?.current && !catalogue.advisory;
  return quiet ? { value, problem: resolvedAgainstCopy(path, version) } : { value };
}

/** Where Gardener does not resolve a prefix, it looks for a version of just that text. */
function literalPrefix(given: Image, old: Image | undefined, path: FieldPath, catalogue: Catalogue): Resolved<Image> {
  const { profile, behaviour, advisory } = catalogue;
  const kept = old?.version !== undefined && old.name === given.name && matchesPrefix(old.version, given.version);
  if (advisory && kept) return { value: { ...given, version: old.version } };
  if (!profile || advisory) return { value: given };
  const message = `the CloudProfile has no version ${given.version}, and Gardener ${behaviour.version.text} does not take it as a prefix here`;
  const fix = "Write the version in full, or leave it out.";
  return { problem: { code: "version-unresolved", path: [...path, "version"], message, fix } };
}

function resolvedAgainstCopy(path: FieldPath, version: string): Problem {
  return {
    code: "image-prefix-may-move",
    severity: "warning",
    path: [...path, "version"],
    message: `resolves to the stored ${version} in the Cluster's copy of the CloudProfile. If the garden's has a newer match, this apply moves the pool to it`,
    fix: "Pass the current CloudProfile with the manifests, or leave the version out to keep the stored one.",
  };
}

function unresolved(path: FieldPath, what: string, given: string | undefined, profile: Profile | undefined): Problem {
  return {
    code: "version-unresolved",
    path,
    message: profile
      ? `the CloudProfile offers no ${what}${given ? ` that starts with ${given}` : ""}`
      : "is left to the CloudProfile, which is neither among the manifests nor in the live state that was read",
    fix: "Write the version in full, or pass the current CloudProfile with the manifests.",
  };
}
