import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { type FieldPath, pathText } from "../findings/field-path";
import { type Checked, type Finding, isError } from "../findings/finding";
import { type Document, maxFindings, parseDocument, textAt } from "../input/document";
import { inputLimits } from "../input/input-limits";
import { placeholderPaths } from "../input/placeholders";
import { type CloudProfile, cloudProfileSchema } from "./cloud-profile";
import { type ExtensionManifest, extensionManifestOf } from "./extension-manifest";
import { checkIgnored, isManifest, manifestName } from "./manifest-kinds";
import { checkProfileManifest } from "./profile-manifest";
import { type Shoot, shootSchema } from "./shoot";

export interface ShootManifest {
  /** `namespace/name` */
  readonly id: string;
  readonly shoot: Shoot;
  readonly document: Document;
  readonly locate: Document["locate"];
}

export interface Manifests {
  readonly shoots: readonly ShootManifest[];
  /** NamespacedCloudProfiles too. */
  readonly cloudProfiles: readonly CloudProfile[];
  readonly extensions: readonly ExtensionManifest[];
  /** Every object that was read, of any kind, as it is written. */
  readonly documents: readonly Document[];
}

export interface CheckedManifests extends Checked<Manifests> {
  /** Those without a fault, also beside an error: to be checked further in the same run, and never to be acted on. */
  readonly parsed: Manifests;
  /** The ids of the Shoots that are left out of `parsed`. A file that cannot be parsed may hold more. */
  readonly faulty: readonly string[];
}

/** Annotations and the settings of extensions may hold templates for another program. Gardener's operations do not. */
function isFreeText(path: FieldPath): boolean {
  if (path.includes("annotations")) return !/gardener\.cloud\/operation$/.test(String(path.at(-1)));
  return path[0] === "status" || path[1] === "managedFields" || (path[1] === "extensions" && path.length > 4);
}

/** A placeholder that is valid as a value would be forecast as one, and its roll could be approved. */
function checkRendered(document: Document, subject: string, isFree: (path: FieldPath) => boolean): Finding[] {
  return placeholderPaths(document.value, isFree)
    .slice(0, maxFindings)
    .map((path) => ({
      code: "unrendered-template",
      severity: "error",
      subject,
      message: `${pathText(path)} holds a placeholder that was not filled in`,
      fix: "Render the file first and pipe the result in, as in: envsubst < FILE | shootwright forecast -",
      location: document.locate(path),
    }));
}

function parseRendered<T>(document: Document, schema: z.ZodType<T>, subject: string): Checked<T> {
  const findings = checkRendered(document, subject, isFreeText);
  return findings.length > 0 ? { value: undefined, findings } : parseDocument(document, schema, subject);
}

/** Of an extension's manifest, only the fields that name its release are read. */
function checkOther(document: Document): Finding[] {
  const extension = extensionManifestOf(document.value);
  if (!extension) return checkIgnored(document);
  return checkRendered(document, extension.subject, (path) => !/^(image|tag|ref)$/.test(String(path.at(-1))));
}

function definedTwice(subject: string, earlier: Document, later: Document): Finding {
  const { file, line } = earlier.locate([]);
  return {
    code: "duplicate-manifest",
    severity: "error",
    subject,
    message: `it is defined twice, with different content (also at ${file}:${line})`,
    fix: "Keep one. If one is a patch or an older copy, leave its file out.",
    location: later.locate([]),
  };
}

/** Picks the Shoots, CloudProfiles and provider extensions. `namespace` is that of `kubectl apply -n`. */
export function manifestsOf(documents: readonly Document[], namespace?: string): CheckedManifests {
  const [shoots, cloudProfiles, findings]: [ShootManifest[], CloudProfile[], Finding[]] = [[], [], []];
  const faulty = new Set<string>();
  const seen = new Map<string, Document>();
  for (const document of documents) {
    if (findings.length >= inputLimits.errors) break;
    if (!isManifest(document.value)) {
      findings.push(...checkOther(document));
      continue;
    }
    const kind = textAt(document.value, "kind");
    const id = manifestName(document.value, kind === "CloudProfile" ? undefined : namespace);
    const subject = kind === "Shoot" ? id : `${kind} ${id}`;
    const earlier = seen.get(subject);
    if (earlier) {
      if (isDeepStrictEqual(earlier.value, document.value)) continue;
      findings.push(definedTwice(subject, earlier, document));
      faulty.add(subject);
      continue;
    }
    seen.set(subject, document);
    if (kind === "Shoot") {
      const { value, findings: problems } = parseRendered(document, shootSchema, subject);
      findings.push(...problems);
      if (value) shoots.push({ id, shoot: inNamespace(value, namespace), document, locate: document.locate });
      else faulty.add(id);
    } else {
      const { value, findings: problems } = parseRendered(document, cloudProfileSchema, subject);
      const profile = value && (kind === "CloudProfile" ? value : inNamespace(value, namespace));
      const faults = profile ? checkProfileManifest(profile, document, subject) : problems;
      findings.push(...faults);
      if (profile && !faults.some(isError)) cloudProfiles.push(profile);
    }
  }
  const extensions = documents.flatMap(providerExtensionIn);
  const parsed = { shoots: shoots.filter(({ id }) => !faulty.has(id)), cloudProfiles, extensions, documents };
  return { value: findings.some(isError) ? undefined : parsed, parsed, faulty: [...faulty], findings };
}

function providerExtensionIn(document: Document): ExtensionManifest[] {
  const manifest = extensionManifestOf(document.value);
  return manifest ? [{ ...manifest, location: document.locate([]) }] : [];
}

function inNamespace<T extends Shoot | CloudProfile>(object: T, namespace: string | undefined): T {
  return object.metadata?.namespace || !namespace ? object : { ...object, metadata: { ...object.metadata, namespace } };
}
