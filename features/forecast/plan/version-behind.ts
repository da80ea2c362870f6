import type { Diagnosis, Finding } from "../../../findings/finding";
import { compareVersions, newest, parseVersion, type Version } from "../../../gardener/version";
import type { LiveShoot, Target } from "./inputs";

export const RAISE_VERSION = "Raise gardenerVersion (--gardener-version on the command line) to the one that runs.";

/** The Gardener that last reconciled the shoot, if its minor is later than the target's. Gardener has no downgrades. */
export function versionAhead({ shoot }: LiveShoot, { gardenerVersion }: Target): Version | undefined {
  const running = parseVersion(shoot.status?.gardener?.version ?? "");
  const isAhead = running && running.minor !== gardenerVersion.minor && compareVersions(running, gardenerVersion) > 0;
  return isAhead ? running : undefined;
}

export function versionBehind(running: Version, { gardenerVersion }: Target): Diagnosis {
  const message = `the forecast is for Gardener ${gardenerVersion.text}, but ${running.text} already runs`;
  return { code: "version-behind", message, fix: RAISE_VERSION };
}

/** One for a whole seed. */
export function versionBehindWarnings(shoots: readonly LiveShoot[], target: Target): Finding[] {
  const running = newest(shoots.flatMap((live) => versionAhead(live, target) ?? []));
  return running ? [{ ...versionBehind(running, target), severity: "warning", subject: "gardenerVersion" }] : [];
}
