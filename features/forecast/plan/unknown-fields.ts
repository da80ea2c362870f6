import { type FieldPath, pathText } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { isMapping, valueAt } from "../../../input/document";
import { knownKeys } from "../../../input/known-keys";
import { nearestName } from "../../../input/nearest-name";
import { KUBELET_BLOCKS, kubeletSchema } from "../../../objects/kubelet";
import { poolsOf, type Shoot, shootSchema } from "../../../objects/shoot";
import type { Manifest } from "./inputs";
import { poolPath } from "./manifest-findings";

/** A misspelt field reads like a removed one, which may roll the pool. Parsing drops some, so the file is read as written. */
export function unknownFields({ shoot, document }: Manifest): Problem[] {
  const written = document?.value ?? shoot;
  return [...slips(valueAt(written, ["spec"]), ["spec"]), ...unknownKubeletFields(shoot, written)];
}

/** Gardener has many more fields than a plan reads, so only one that seems meant as one of these is reported. */
function slips(value: unknown, path: FieldPath): Problem[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => slips(item, [...path, index]));
  if (!isMapping(value) || path.at(-1) === "kubelet") return [];
  const known = fieldsAt(path);
  if (known.length === 0) return [];
  return Object.entries(value).flatMap(([key, child]): Problem[] => {
    if (known.includes(key)) return slips(child, [...path, key]);
    const fix = meantAs(key, path, known);
    return fix ? [{ code: "unknown-field", path: [...path, key], message: "is not a field of a Shoot", fix }] : [];
  });
}

function meantAs(key: string, path: FieldPath, known: readonly string[]): string | undefined {
  const nearest = nearestName(key, known);
  if (nearest) return `Did you mean ${nearest}?`;
  const parent = path.slice(0, typeof path.at(-1) === "number" ? -2 : -1);
  const around = [...known.map((name) => [...path, name]), parent];
  const homes = around.filter((place) => place.length > 0 && fieldsAt(place).includes(key)).map(pathText);
  return homes.length > 0 ? `Check its indentation: it belongs under ${homes.join(" or ")}.` : undefined;
}

/** Of a block, or of the entries of a list. */
function fieldsAt(path: FieldPath): string[] {
  return knownKeys(shootSchema, path);
}

function unknownKubeletFields(shoot: Shoot, written: unknown): Problem[] {
  const owners = [["spec"], ...poolsOf(shoot).map((_, index) => poolPath(index))];
  const check = (path: FieldPath, known: readonly string[]): Problem[] => {
    const block = valueAt(written, path);
    const strangers = Object.keys(isMapping(block) ? block : {}).filter((key) => !known.includes(key));
    return strangers.map((key) => unknownSetting([...path, key], nearestName(key, known)));
  };
  return owners
    .map((owner) => [...owner, "kubernetes", "kubelet"])
    .flatMap((kubelet) => [
      ...check(kubelet, Object.keys(kubeletSchema.shape)),
      ...Object.entries(KUBELET_BLOCKS).flatMap(([name, known]) => check([...kubelet, name], known)),
    ]);
}

/** A field that is like no other may be a later Gardener's. */
function unknownSetting(path: FieldPath, nearest: string | undefined): Problem {
  return {
    code: "kubelet-field-unknown",
    severity: nearest ? "error" : "warning",
    path,
    message: "is not a kubelet setting of Gardener, so no node gets it",
    fix: nearest ? `Did you mean ${nearest}?` : "Remove it, or check its indentation.",
  };
}
