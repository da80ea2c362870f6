import Ajv, { type ErrorObject } from "ajv";
import addFormats from "ajv-formats";
import { type FieldPath, pathText } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { isMapping, valueAt } from "../../../input/document";
import { nearestName } from "../../../input/nearest-name";
import type { KubeObject } from "../../../objects/kube-object";

type Schema = Record<string, unknown>;

/** Checks objects as an API server with this CRD would under strict field validation, less its CEL rules. */
export function crdValidator(crd: KubeObject, release: string): (object: KubeObject) => Problem[] {
  const ajv = new Ajv({ allErrors: true, strict: false, verbose: true, useDefaults: true, ...lenientRegExps });
  addFormats(ajv, ["date-time", "int32", "int64", "byte"]);
  const versions = valueAt(crd, ["spec", "versions"]);
  const served = Array.isArray(versions) ? versions.find((each) => valueAt(each, ["name"]) === "v1alpha1") : undefined;
  const root = valueAt(served, ["schema", "openAPIV3Schema"]);
  // Upstream's CRDs do not require a spec, and without one none of its required fields is missed.
  const whole = { "x-kubernetes-embedded-resource": true, required: ["spec"] };
  const validate = ajv.compile(isMapping(root) ? closed({ ...root, ...whole }) : {});
  return (object) => {
    if (validate(structuredClone(object))) return [];
    const errors = (validate.errors ?? []).filter(({ schemaPath }) => !schemaPath.includes("/anyOf/"));
    return errors.map((error) => describe(error, object, release));
  };
}

const lenientRegExps = { unicodeRegExp: false, logger: false, code: { optimize: false } } as const;

/** Kubernetes closes every object that does not say otherwise, where JSON Schema leaves it open. */
function closed(schema: Schema): Schema {
  const { description: _description, pattern, properties, items, additionalProperties, ...rest } = schema;
  const result: Schema = { ...rest, ...(isJavaScriptPattern(pattern) && { pattern }) };
  if (isMapping(items)) result.items = closed(items);
  if (schema.type !== "object") return result;
  const fields = Object.entries(isMapping(properties) ? properties : {});
  result.properties = {
    ...Object.fromEntries(fields.map(([key, field]) => [key, isMapping(field) ? closed(field) : {}])),
    ...(schema["x-kubernetes-embedded-resource"] === true && { apiVersion: {}, kind: {}, metadata: {} }),
  };
  const open = additionalProperties === true || schema["x-kubernetes-preserve-unknown-fields"] === true;
  result.additionalProperties = isMapping(additionalProperties) ? closed(additionalProperties) : open;
  return result;
}

/** A pattern that only Go can read is left to the API server. */
function isJavaScriptPattern(pattern: unknown): boolean {
  try {
    return typeof pattern === "string" && !/\[:|\\[pAzQ]/.test(pattern) && Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

function pathOf(pointer: string, object: KubeObject): FieldPath {
  const path: PropertyKey[] = [];
  for (const part of pointer.split("/").slice(1)) {
    path.push(Array.isArray(valueAt(object, path)) ? Number(part) : part.replaceAll("~1", "/").replaceAll("~0", "~"));
  }
  return path;
}

function describe(error: ErrorObject, object: KubeObject, release: string): Problem {
  const path = pathOf(error.instancePath, object);
  if (error.keyword === "additionalProperties") {
    const key = String(error.params.additionalProperty);
    const known = Object.keys(error.parentSchema?.properties ?? {});
    const nearest = nearestName(key, known);
    const choice = known.length > 0 ? ` The fields here are: ${known.join(", ")}.` : "";
    const message = `the CRD of ${release} has no field ${pathText([...path, key])}`;
    const fix = nearest ? `Did you mean ${nearest}?` : `Remove it.${choice}`;
    return { code: "crd-field-unknown", path: [...path, key], message, fix };
  }
  const allowed = error.keyword === "enum" ? `: ${error.params.allowedValues.join(", ")}` : "";
  const rule = error.keyword === "anyOf" ? "must be a whole number or text" : `${error.message}${allowed}`;
  const unquoted = error.params.type === "string" && typeof error.data !== "object";
  const fix = unquoted ? "Put it in quotes." : `Correct it as the CRD of ${release} describes.`;
  return { code: "crd-field-invalid", path, message: `${pathText(path) || object.kind} ${rule}`, fix };
}
