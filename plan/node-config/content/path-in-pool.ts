import type { FieldPath } from "../../../config/field-path";
import { poolsOf } from "../../../config/shoot";
import { poolPath } from "../../rolls/manifest-findings";
import type { PoolManifest } from "./inputs";

export function pathInPool({ shoot, pool }: PoolManifest, ...rest: FieldPath): FieldPath {
  const index = poolsOf(shoot).findIndex(({ name }) => name === pool.name);
  return poolPath(index, ...rest);
}
