import { type Releases, resolveReleases } from "../../features/forecast/plan/extension-releases";
import { type Verification, verifyFleet } from "../../features/forecast/plan/verify";
import { type Finding, isError } from "../../findings/finding";
import { checkHasShoots, type LiveSeed, misspeltTypes } from "./forecast-seeds";

/** `running` is what the user says of the extensions' releases. What a landscape says is of the next ones. */
export function verifySeeds(seeds: readonly LiveSeed[], running: Releases | undefined, now: Date): Verification {
  const results = seeds.map((seed): Verification => {
    const { live, judged, label } = seed;
    if (!live) return { pools: [], findings: judged?.findings ?? [] };
    return verifyFleet(live, { ...seed, extensions: resolveReleases(live, { running }, label).extensions, now });
  });
  const findings: Finding[] = [...results.flatMap((it) => it.findings), ...misspeltTypes(seeds, { running })];
  return {
    pools: results.flatMap(({ pools }) => pools),
    findings: findings.some(isError) ? findings : [...findings, ...checkHasShoots(seeds, false)],
  };
}
