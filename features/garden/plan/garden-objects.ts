import { z } from "zod";
import type { FindingCode } from "../../../findings/codes/catalogue";
import { type Checked, error, type Finding, isError } from "../../../findings/finding";
import { type Document, isMapping, parseDocument } from "../../../input/document";
import { withoutNulls } from "../../../input/without-nulls";
import { optional, text, textMap } from "../../../objects/fields";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";

/** An object as the stack would write it, with the text that it came from. */
export interface WantedObject {
  readonly object: KubeObject;
  readonly document: Document;
}

export interface GardenObjects {
  readonly garden: WantedObject;
  readonly extensions: readonly WantedObject[];
  /** ConfigMaps and Secrets. */
  readonly companions: readonly WantedObject[];
}

export interface GardenFiles extends GardenObjects {
  /** Undefined if the operator comes from a chart. */
  readonly operatorObjects: readonly WantedObject[] | undefined;
}

const operatorGroup = "operator.gardener.cloud/v1alpha1";

const manifestSchema = z.looseObject({
  apiVersion: z.string().min(1),
  kind: z.string().min(1),
  metadata: z.looseObject({
    name: text.min(1),
    namespace: optional(text),
    labels: optional(textMap),
    annotations: optional(textMap),
  }),
});
const companionSchema = z.looseObject({ data: optional(textMap), stringData: optional(textMap) });

/** What `kubectl get -o yaml` prints of the last installer, and of us. */
const installerNotes = /^(meta\.helm\.sh\/|kubectl\.kubernetes\.io\/last-applied-configuration$|shootwright\/)/;

/** The API server reads a key without a value as absent. In Helm values and in a CRD's schema, null has a meaning. */
export const keepNulls = ["values", "runtimeClusterValues", "openAPIV3Schema"];

/** Drops what the server fills in, so that an export of a live object serves as its manifest. */
export function parseWantedObject(document: Document): Checked<WantedObject> {
  const { value, findings } = parseDocument(document, manifestSchema, "manifest");
  if (!value) return { value, findings };
  const { apiVersion, kind, metadata, status: _status, ...content } = value;
  const { name, namespace, labels } = metadata;
  const notes = Object.entries(metadata.annotations ?? {}).filter(([key]) => !installerNotes.test(key));
  const annotations = notes.length > 0 && { annotations: Object.fromEntries(notes) };
  const cleaned = withoutNulls(content, keepNulls);
  const object = {
    apiVersion,
    kind,
    metadata: { name, ...(namespace && { namespace }), ...(labels && { labels }), ...annotations },
    ...(isMapping(cleaned) && cleaned),
  };
  return { value: { object, document }, findings };
}

/** Sorts the documents of the Garden's files by kind. `manifestFile` is where the Garden is expected. */
export function sortGardenObjects(documents: readonly Document[], manifestFile: string): Checked<GardenObjects> {
  const parsed = documents.map(parseWantedObject);
  const all = parsed.flatMap(({ value }) => (value ? [scoped(value)] : []));
  const ofKind = (apiVersion: string, ...kinds: string[]): WantedObject[] =>
    all.filter(({ object }) => object.apiVersion === apiVersion && kinds.includes(object.kind));
  const [garden, ...moreGardens] = ofKind(operatorGroup, "Garden");
  const extensions = ofKind(operatorGroup, "Extension");
  const companions = ofKind("v1", "ConfigMap", "Secret");
  const known = new Set([garden, ...moreGardens, ...extensions, ...companions]);
  const findings = [
    ...parsed.flatMap((each) => each.findings),
    ...all.filter((each) => !known.has(each)).map(foreignKind),
    ...moreGardens.map(secondGarden),
    ...repeatedObjects([...extensions, ...companions]),
    ...companions.flatMap(({ document, object }) => parseDocument(document, companionSchema, object.kind).findings),
  ];
  if (!garden && findings.length === 0) findings.push(noGarden(manifestFile));
  return { value: garden && !findings.some(isError) ? { garden, extensions, companions } : undefined, findings };
}

/** Kustomize gives every object a namespace, also those that have none. */
function scoped({ object, document }: WantedObject): WantedObject {
  const { namespace = "garden", ...metadata } = object.metadata;
  const inScope = object.apiVersion === operatorGroup ? metadata : { ...metadata, namespace };
  return { object: { ...object, metadata: inScope }, document };
}

export function repeatedObjects(objects: readonly WantedObject[]): Finding[] {
  const labels = objects.map(({ object }) => objectLabel(object));
  return objects
    .filter(({ object }, index) => labels.indexOf(objectLabel(object)) < index)
    .map((each) => refuse(each, "duplicate-object", "it is given twice", "Keep one of the two."));
}

function refuse({ object, document }: WantedObject, code: FindingCode, message: string, fix: string): Finding {
  return { code, severity: "error", subject: objectLabel(object), message, fix, location: document.locate(["kind"]) };
}

function foreignKind(wanted: WantedObject): Finding {
  return refuse(
    wanted,
    "garden-foreign-kind",
    `the Garden's files cannot hold a ${wanted.object.apiVersion} ${wanted.object.kind}`,
    `Keep only the Garden and Extensions (${operatorGroup}), ConfigMaps and Secrets in them.`,
  );
}

function secondGarden(wanted: WantedObject): Finding {
  const fix = "Keep one Garden. Another one needs a cluster and a stack of its own.";
  return refuse(wanted, "second-garden", "a cluster can have one Garden only, and this is the second", fix);
}

function noGarden(file: string): Finding {
  const message = "the manifest holds no Garden";
  const fix = `Add an object with "apiVersion: ${operatorGroup}" and "kind: Garden".`;
  return error("garden-manifest-missing", "garden", message, fix, { file });
}
