import type { ShootMatch } from "../../../config/shoot-match";
import type { Shoot } from "../../../objects/shoot";

/** The garden's default. */
export function purposeOf({ spec }: Shoot): string {
  return spec.purpose ?? "evaluation";
}

/** A project's namespace is `garden-NAME` unless it chose another; the technical id holds its name in either case. */
function projectNames({ metadata: { namespace }, status }: Shoot): (string | undefined)[] {
  return [namespace, /^shoot--(.+?)--/.exec(status?.technicalID ?? "")?.[1] ?? namespace?.replace(/^garden-/, "")];
}

/** Whether the Shoot has all that `match` asks for. `seed` is a further name of its seed, such as a landscape's. */
export function matchesShoot(match: ShootMatch | undefined, shoot: Shoot, seed?: string | null): boolean {
  const { name, namespace, labels = {} } = shoot.metadata;
  const has = (wanted: string | readonly string[] | undefined, ...names: (string | null | undefined)[]): boolean =>
    wanted === undefined || [wanted].flat().some((each) => names.includes(each));
  return (
    has(match?.purpose, purposeOf(shoot)) &&
    has(match?.project, ...projectNames(shoot)) &&
    has(match?.seed, seed, shoot.spec.seedName ?? shoot.status?.seedName) &&
    has(match?.shoot, name, `${namespace}/${name}`) &&
    Object.entries(match?.labels ?? {}).every(([key, value]) => labels[key] === value)
  );
}
