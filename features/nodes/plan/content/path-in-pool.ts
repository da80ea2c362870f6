import type { FieldPath } from "../../../../findings/field-path";
import { effectiveSysctls, poolsOf } from "../../../../objects/shoot";
import { poolPath } from "../../../forecast/plan/manifest-findings";
import type { PoolManifest } from "./inputs";

export function pathInPool({ shoot, pool }: PoolManifest, ...rest: FieldPath): FieldPath {
  const index = poolsOf(shoot).findIndex(({ name }) => name === pool.name);
  return poolPath(index, ...rest);
}

export interface Sysctl {
  readonly name: string;
  readonly value: string;
  readonly path: FieldPath;
}

/** The sysctls that the manifest gives the pool, each with the place where it is written. */
export function writtenSysctls(input: PoolManifest): Sysctl[] {
  const { shoot, pool, behaviour } = input;
  const values = effectiveSysctls(shoot, pool, behaviour);
  const block = values === pool.sysctls ? pathInPool(input) : ["spec", "provider", "workersSettings"];
  return Object.entries(values ?? {}).map(([name, value]) => ({ name, value, path: [...block, "sysctls", name] }));
}
