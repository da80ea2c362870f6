import { dirname } from "node:path";
import type { FieldPath } from "../findings/field-path";
import type { Checked, Diagnosis, Finding } from "../findings/finding";
import { type Document, isMapping, parseDocument, valueAt } from "../input/document";
import { withoutNulls } from "../input/without-nulls";
import { type Landscape, landscapeSchema } from "./landscape";

/** Holds a document to the schema and to the rules between its fields, and reports all faults together. */
export function checkLandscape(written: Document): Checked<Landscape> {
  // `approved:` with its last item removed reads as null, and means the default. In Helm values, null has a meaning.
  const document = { ...written, value: withoutNulls(written.value, ["values"]) };
  const parsed = parseDocument(document, landscapeSchema, "landscape");
  const findings = [...parsed.findings, ...unknownClusters(document), ...seedFaults(document)];
  if (!parsed.value || findings.length > 0) return { value: undefined, findings };
  const { file, locate } = document;
  return { value: { file, folder: dirname(file), spec: parsed.value, locate }, findings };
}

function unknownClusters(document: Document): Finding[] {
  const clusters = valueAt(document.value, ["clusters"]);
  const names = isMapping(clusters) ? Object.keys(clusters) : [];
  return [...clusterReferences(document.value, [])]
    .filter(({ name }) => !names.includes(name))
    .map(({ name, path }) =>
      fault(document, path, {
        code: "cluster-unknown",
        message: `there is no cluster "${name}" under clusters`,
        fix: names.length > 0 ? `Add it, or use one of: ${names.join(", ")}.` : "Add it under clusters.",
      }),
    );
}

function* clusterReferences(value: unknown, path: FieldPath): Generator<{ name: string; path: FieldPath }> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (key === "cluster" && typeof child === "string") yield { name: child, path: [...path, key] };
    else if (key !== "values") yield* clusterReferences(child, [...path, key]);
  }
}

function seedFaults(document: Document): Finding[] {
  const seeds = valueAt(document.value, ["seeds"]);
  const clusters = Array.isArray(seeds) ? seeds.map((seed) => valueAt(seed, ["cluster"])) : [];
  return clusters.flatMap((cluster, index) => {
    const has = (...path: FieldPath): boolean => valueAt(document.value, path) !== undefined;
    const findings: Finding[] = [];
    if (typeof cluster === "string" && clusters.indexOf(cluster) < index) {
      const problem = { message: `cluster "${cluster}" is listed as a seed twice`, fix: "Merge the two entries." };
      findings.push(fault(document, ["seeds", index, "cluster"], { code: "seed-duplicate", ...problem }));
    }
    if (has("seeds", index, "shoots", 0) && !has("gardenerVersion") && !has("seeds", index, "gardenerVersion")) {
      const problem = {
        message: "a seed with shoots needs a Gardener version, since keys depend on it",
        fix: "Set gardenerVersion on the landscape or on this seed.",
      };
      findings.push(fault(document, ["seeds", index], { code: "gardener-version-missing", ...problem }));
    }
    return findings;
  });
}

function fault(document: Document, path: FieldPath, problem: Diagnosis): Finding {
  return { ...problem, severity: "error", subject: "landscape", location: document.locate(path) };
}
