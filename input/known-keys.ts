import type { z } from "zod";
import type { FieldPath } from "../findings/field-path";

/** The keys of the object schemas that a path leads to. */
export function knownKeys(schema: z.core.$ZodType, path: FieldPath): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [step, ...rest] = path;
  if ("innerType" in def) return knownKeys(def.innerType, path);
  switch (def.type) {
    case "object": {
      if (step === undefined) return Object.keys(def.shape);
      const field = def.shape[String(step)] ?? def.catchall;
      return field ? knownKeys(field, rest) : [];
    }
    case "array":
      return knownKeys(def.element, rest);
    case "record":
      return knownKeys(def.valueType, rest);
    case "union":
      return def.options.flatMap((option) => knownKeys(option, path));
    case "intersection":
      return [def.left, def.right].flatMap((side) => knownKeys(side, path));
    case "pipe":
      return [def.in, def.out].flatMap((side) => knownKeys(side, path));
    case "lazy":
      return knownKeys(def.getter(), path);
    default:
      return [];
  }
}
