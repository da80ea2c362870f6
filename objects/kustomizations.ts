import { existsSync } from "node:fs";
import path from "node:path";
import type { FieldPath } from "../findings/field-path";
import type { Finding } from "../findings/finding";
import { type Document, isMapping, textAt, valueAt } from "../input/document";
import { readDocuments } from "../input/read-documents";
import { labelOf } from "../input/read-file-list";
import { extensionManifestOf } from "./extension-manifest";
import { isManifest, manifestKinds } from "./manifest-kinds";

export interface ReadFile {
  /** Absolute. */
  readonly path: string;
  readonly documents: readonly Document[];
}

const fileNames = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** Keys that neither make a Shoot nor change what its nodes are made from. Any other may. */
const harmless = new Set([
  ...["apiVersion", "kind", "metadata", "resources", "bases", "labels", "commonLabels", "images", "replicas"],
  ...["configMapGenerator", "secretGenerator", "generatorOptions", "sortOptions", "buildMetadata", "openapi"],
]);

interface Effect {
  readonly field: FieldPath;
  readonly message: string;
}

export function hasKustomizationName(file: string): boolean {
  return fileNames.includes(path.basename(file));
}

/** kustomize does not ask for `apiVersion` and `kind` in a file of its name. */
function isKustomization(file: string, { value }: Document): boolean {
  const apiVersion = textAt(value, "apiVersion");
  return apiVersion
    ? apiVersion.startsWith("kustomize.config.k8s.io/")
    : isMapping(value) && hasKustomizationName(file);
}

const within = (file: string, place: string): boolean => file === place || file.startsWith(place + path.sep);

function listAt(value: unknown, ...field: string[]): unknown[] {
  const list = valueAt(value, field);
  return Array.isArray(list) ? list : [];
}

function resourcesOf(file: string, { value }: Document): { field: FieldPath; place: string }[] {
  return ["resources", "bases"].flatMap((key) =>
    listAt(value, key).map((entry, index) => ({
      field: [key, index],
      place: path.resolve(path.dirname(file), String(entry)),
    })),
  );
}

function targetsOtherKind(patch: unknown): boolean {
  const kind = textAt(patch, "target", "kind") ?? "";
  return /^\w+$/.test(kind) && ![...manifestKinds, "Extension", "ControllerDeployment"].includes(kind);
}

/** The first key that may make the applied manifests differ from `files`. */
function transformation({ value }: Document, files: readonly ReadFile[], namespace?: string): Effect | undefined {
  const namespaces = files
    .flatMap(({ documents }) => documents)
    .filter((each) => isManifest(each.value) && textAt(each.value, "kind") !== "CloudProfile")
    .map((each) => textAt(each.value, "metadata", "namespace") || namespace);
  const [key] =
    Object.entries(files.length > 0 && isMapping(value) ? value : {}).find(([name, setting]) => {
      if (harmless.has(name) || setting === null) return false;
      if (name === "namespace") return namespaces.some((own) => own !== setting);
      return !Array.isArray(setting) || !setting.every(targetsOtherKind);
    }) ?? [];
  return key === undefined ? undefined : { field: [key], message: `its \`${key}\` may change the Shoots` };
}

/** How what kustomize builds may differ from the files that were read. `held` are those with manifests. */
function effectOf(
  file: string,
  document: Document,
  [read, held]: readonly [readonly ReadFile[], readonly ReadFile[]],
  namespace?: string,
): Effect | undefined {
  const resources = resourcesOf(file, document);
  const isListed = (each: ReadFile): boolean => resources.some(({ place }) => within(each.path, place));
  const reached = held.filter((each) => within(each.path, path.dirname(file)) || isListed(each));
  const unread = resources.find(({ place }) => !read.some((each) => within(each.path, place)));
  const omitted =
    valueAt(document.value, ["resources"]) === undefined ? undefined : reached.find((it) => !isListed(it));
  return (
    transformation(document, reached, namespace) ??
    (unread && { field: unread.field, message: "it takes in a resource that was not read" }) ??
    (omitted && { field: ["resources"], message: `it leaves out ${labelOf(omitted.path)}` })
  );
}

function finding(document: Document, effect: Effect | undefined): Finding {
  return {
    code: "kustomization-ignored",
    severity: effect ? "error" : "warning",
    subject: "Kustomization",
    message: effect ? `${effect.message}, and nothing is rendered here` : "it is not applied to the files beside it",
    fix: "Pipe the output of kustomize build in, or save that output and name it. In fleet.manifests, write {kustomize: FOLDER}.",
    location: document.locate(effect?.field ?? []),
  };
}

/** One that was not named counts only for the files that it lists, since its output may be saved beside it. */
function checkUnnamed(read: readonly ReadFile[], held: readonly ReadFile[], namespace?: string): Finding[] {
  const named = new Set(read.map((each) => each.path));
  const files = [...new Set(held.map((each) => path.dirname(each.path)))]
    .flatMap((folder) => fileNames.map((name) => path.join(folder, name)))
    .filter((file) => !named.has(file) && existsSync(file));
  return files.flatMap((file) =>
    (readDocuments(file, labelOf(file)).value ?? []).flatMap((document) => {
      const places = new Set(resourcesOf(file, document).map(({ place }) => place));
      const listed = held.filter((each) => places.has(each.path));
      const effect = transformation(document, listed, namespace);
      return effect ? finding(document, effect) : [];
    }),
  );
}

/** Flux's own Kustomization patches what it applies, too. */
function checkFluxPatches(document: Document): Finding[] {
  if (!textAt(document.value, "apiVersion")?.startsWith("kustomize.toolkit.fluxcd.io/")) return [];
  const index = listAt(document.value, "spec", "patches").findIndex((patch) =>
    /\b(Shoot|(Namespaced)?CloudProfile)\b/.test(textAt(patch, "target", "kind") ?? textAt(patch, "patch") ?? ""),
  );
  if (index < 0) return [];
  const effect = { field: ["spec", "patches", index], message: "it patches the Shoots" };
  return [{ ...finding(document, effect), fix: "Pipe the output of flux build kustomization in." }];
}

/** An error where the files are not what will be applied, and a warning for any other Kustomization among them. */
export function checkKustomizations(read: readonly ReadFile[], namespace?: string): Finding[] {
  const held = read.filter(({ documents }) =>
    documents.some(({ value }) => isManifest(value) || extensionManifestOf(value)),
  );
  const named = read.flatMap(({ path: file, documents }) =>
    documents.flatMap((document) =>
      isKustomization(file, document)
        ? finding(document, effectOf(file, document, [read, held], namespace))
        : checkFluxPatches(document),
    ),
  );
  return [...named, ...checkUnnamed(read, held, namespace)];
}
