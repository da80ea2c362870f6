import { type FieldPath, pathText } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { SHOOT_FIELDS } from "../../../gardener/shoot-fields";
import { isMapping } from "../../../input/document";
import { nearestName } from "../../../input/nearest-name";
import type { Manifest } from "./inputs";

const FIELDS = new Map(Object.entries(SHOOT_FIELDS).map(([block, names]) => [block, names.split(" ")]));

/** Flux takes this block out of a file before it applies it. */
const SOPS = "sops";

/**
 * The fields that no known Gardener has. A misspelt one reads like a removed one, which may roll the pool. Parsing
 * drops them, so the file is read as written. One that is like no real field is only a warning with `advisory`, where
 * no API server will refuse it, and among kubelet settings, where it counts as a live change in case it is a new one.
 */
export function unknownFields({ shoot, document }: Manifest, advisory = false): Problem[] {
  return strangers(document?.value ?? shoot, [], "").map((path) => {
    const hint = meantAs(String(path.at(-1)), path.slice(0, -1));
    const isKubelet = path.slice(0, -1).includes("kubelet");
    return {
      code: isKubelet ? "kubelet-field-unknown" : "unknown-field",
      severity: (advisory || isKubelet) && !hint ? "warning" : "error",
      path,
      message: isKubelet ? "is not a kubelet setting of Gardener, so no node gets it" : "is not a field of a Shoot",
      fix: hint ?? "Remove it, or check its indentation.",
    };
  });
}

function strangers(value: unknown, path: FieldPath, block: string): FieldPath[] {
  const known = FIELDS.get(block);
  if (!known) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => strangers(item, [...path, index], block));
  const fields = Object.entries(isMapping(value) ? value : {}).filter(([key]) => block !== "" || key !== SOPS);
  return [
    ...fields.filter(([key]) => !known.includes(key)).map(([key]) => [...path, key]),
    ...fields.flatMap(([key, child]) =>
      known.includes(key) ? strangers(child, [...path, key], block ? `${block}.${key}` : key) : [],
    ),
  ];
}

function meantAs(key: string, path: FieldPath): string | undefined {
  const known = fieldsAt(path);
  const nearest = nearestName(key, known);
  if (nearest) return `Did you mean ${nearest}?`;
  const parent = path.slice(0, typeof path.at(-1) === "number" ? -2 : -1);
  const around = [...known.map((name) => [...path, name]), parent];
  const homes = around.filter((place) => place.length > 0 && fieldsAt(place).includes(key)).map(pathText);
  return homes.length > 0 ? `Check its indentation: it belongs under ${homes.join(" or ")}.` : undefined;
}

function fieldsAt(path: FieldPath): string[] {
  return FIELDS.get(path.filter((step) => typeof step === "string").join(".")) ?? [];
}
