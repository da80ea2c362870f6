import type { FieldPath } from "../../../../findings/field-path";
import { poolsOf } from "../../../../objects/shoot";
import { poolPath } from "../../../forecast/plan/manifest-findings";
import type { PoolManifest } from "./inputs";

export function pathInPool({ shoot, pool }: PoolManifest, ...rest: FieldPath): FieldPath {
  const index = poolsOf(shoot).findIndex(({ name }) => name === pool.name);
  return poolPath(index, ...rest);
}
