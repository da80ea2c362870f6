import SemVer from "semver/classes/semver";

/** A Gardener, Kubernetes or machine image version. */
export interface Version {
  readonly major: number;
  readonly minor: number;
  readonly patch: number;
  /** Without the dash; empty for a release. */
  readonly prerelease: string;
  /** How many numbers were written: 2 for `1.33`. */
  readonly parts: number;
  /** As written, less a leading `v`. */
  readonly text: string;
}

// What Gardener's Masterminds/semver accepts, which is more than strict semver: `v1.2`, `22.04`, `1592`.
const SYNTAX = /^v?((\d{1,15})(?:\.(\d{1,15}))?(?:\.(\d{1,15}))?(?:-([\da-z-]+(?:\.[\da-z-]+)*))?(?:\+[\da-z.-]+)?)$/i;

export function parseVersion(input: string): Version | undefined {
  const [, text, major, minor, patch, prerelease = ""] = SYNTAX.exec(input) ?? [];
  if (text === undefined) return undefined;
  const parts = 1 + Number(minor !== undefined) + Number(patch !== undefined);
  return { major: Number(major), minor: Number(minor ?? 0), patch: Number(patch ?? 0), prerelease, parts, text };
}

/** For a literal, or text that a schema has already checked. */
export function version(text: string): Version {
  const parsed = parseVersion(text);
  if (!parsed) throw new Error(`${JSON.stringify(text)} is not a version`);
  return parsed;
}

/** Negative if `left` is older. A prerelease is older than its release. */
export function compareVersions(left: Version, right: Version): number {
  const numbers = left.major - right.major || left.minor - right.minor || left.patch - right.patch;
  if (numbers !== 0 || left.prerelease === right.prerelease) return numbers;
  const suffixOnly = ({ prerelease }: Version): SemVer =>
    new SemVer(prerelease ? `0.0.0-${prerelease}` : "0.0.0", { loose: true });
  return suffixOnly(left).compare(suffixOnly(right));
}

/** Whether `candidate` is `floor` or later. Prereleases of `floor` count: they have its behaviour. */
export function atLeast(candidate: Version, floor: string): boolean {
  return compareVersions({ ...candidate, prerelease: "" }, version(floor)) >= 0;
}

export function majorMinor({ major, minor }: Version): string {
  return `${major}.${minor}`;
}

export function newest(versions: readonly Version[]): Version | undefined {
  return versions.toSorted(compareVersions).at(-1);
}
