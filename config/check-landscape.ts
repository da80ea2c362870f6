import { dirname } from "node:path";
import type { FieldPath } from "../findings/field-path";
import type { Checked } from "../findings/finding";
import { located, type Problem } from "../findings/problem";
import { type Document, isMapping, parseDocument, valueAt } from "../input/document";
import { withoutNulls } from "../input/without-nulls";
import { type Landscape, landscapeSchema } from "./landscape";

/** Holds a document to the schema and to the rules between its fields, and reports all faults together. */
export function checkLandscape(written: Document): Checked<Landscape> {
  // `approved:` with its last item removed reads as null, and means the default. In Helm values, null has a meaning.
  const document = { ...written, value: withoutNulls(written.value, ["values"]) };
  const parsed = parseDocument(document, landscapeSchema, "landscape");
  const { file, value, locate } = document;
  const problems = [...unknownClusters(value), ...seedFaults(value)];
  const findings = [...parsed.findings, ...located("landscape", locate, problems)];
  if (!parsed.value || findings.length > 0) return { value: undefined, findings };
  return { value: { file, folder: dirname(file), spec: parsed.value, locate }, findings };
}

function unknownClusters(spec: unknown): Problem[] {
  const clusters = valueAt(spec, ["clusters"]);
  const names = isMapping(clusters) ? Object.keys(clusters) : [];
  const fix = names.length > 0 ? `Add it, or use one of: ${names.join(", ")}.` : "Add it under clusters.";
  return [...clusterReferences(spec, [])]
    .filter(({ name }) => !names.includes(name))
    .map(({ name, path }) => ({
      code: "cluster-unknown",
      path,
      message: `there is no cluster "${name}" under clusters`,
      fix,
    }));
}

function* clusterReferences(value: unknown, path: FieldPath): Generator<{ name: string; path: FieldPath }> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (key === "cluster" && typeof child === "string") yield { name: child, path: [...path, key] };
    else if (key !== "values") yield* clusterReferences(child, [...path, key]);
  }
}

function* seedFaults(spec: unknown): Generator<Problem> {
  const has = (...path: FieldPath): boolean => valueAt(spec, path) !== undefined;
  const seeds = valueAt(spec, ["seeds"]);
  const clusters = Array.isArray(seeds) ? seeds.map((seed) => valueAt(seed, ["cluster"])) : [];
  for (const [index, cluster] of clusters.entries()) {
    if (typeof cluster === "string" && clusters.indexOf(cluster) < index) {
      const message = `cluster "${cluster}" is listed as a seed twice`;
      yield { code: "seed-duplicate", path: ["seeds", index, "cluster"], message, fix: "Merge the two entries." };
    }
    if (has("seeds", index, "shoots", 0) && !has("gardenerVersion") && !has("seeds", index, "gardenerVersion")) {
      const message = "a seed with shoots needs a Gardener version, since keys depend on it";
      const fix = "Set gardenerVersion on the landscape or on this seed.";
      yield { code: "gardener-version-missing", path: ["seeds", index], message, fix };
    }
  }
}
