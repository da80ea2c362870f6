import { isDeepStrictEqual } from "node:util";
import { type Checked, type Finding, isError } from "../findings/finding";
import { type Document, parseDocument, valueAt } from "../input/document";
import { nearestName } from "../input/nearest-name";
import { type CloudProfile, cloudProfileSchema } from "./cloud-profile";
import { type ExtensionManifest, extensionManifestOf } from "./extension-manifest";
import { objectPath } from "./kube-object";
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
}

export interface CheckedManifests extends Checked<Manifests> {
  /** Those without a fault, also beside an error: to be checked further in the same run, and never to be acted on. */
  readonly parsed: Manifests;
  /** The ids of the Shoots that are left out of `parsed`. A file that cannot be parsed may hold more. */
  readonly faulty: readonly string[];
}

const group = "core.gardener.cloud";
const wantedKinds = ["Shoot", "CloudProfile", "NamespacedCloudProfile"];

function textAt(document: Document, ...path: string[]): string | undefined {
  const value = valueAt(document.value, path);
  return typeof value === "string" ? value : undefined;
}

function nameOf(document: Document, defaultNamespace?: string): string {
  const namespace = textAt(document, "metadata", "namespace") || defaultNamespace;
  return objectPath({ namespace, name: textAt(document, "metadata", "name") ?? "(no name)" });
}

function isWanted(document: Document): boolean {
  const [apiVersion, kind] = [textAt(document, "apiVersion"), textAt(document, "kind")];
  return wantedKinds.includes(kind ?? "") && apiVersion?.startsWith(`${group}/`) === true;
}

/** Other kinds are ignored, but a Shoot with a slip in its first two lines must not pass for one of them. */
function checkIgnored(document: Document): Finding[] {
  const [apiVersion, kind] = [textAt(document, "apiVersion"), textAt(document, "kind")];
  const about = (field: string) => ({ subject: nameOf(document), location: document.locate([field]) });
  if (kind === "Kustomization" && apiVersion?.startsWith("kustomize.config.k8s.io/")) {
    const message = "its patches and namespace are not applied to the files beside it";
    const fix = "Pipe the output of kustomize build in, or save that output and name it.";
    return [{ code: "kustomization-ignored", severity: "warning", ...about("kind"), subject: kind, message, fix }];
  }
  const hasPools = valueAt(document.value, ["spec", "provider", "workers"]) !== undefined;
  const inGroup = nearestName(apiVersion?.split("/")[0] ?? group, [group]) !== undefined;
  const meant =
    nearestName(kind ?? "", wantedKinds) ?? (hasPools && (inGroup || kind === undefined) ? "Shoot" : undefined);
  if (!meant || !(inGroup || hasPools)) return [];
  const message = `it looks like a ${meant}, but its ${kind === meant ? "apiVersion" : "kind"} does not say so`;
  const fix = `Write "apiVersion: ${group}/v1beta1" and "kind: ${meant}".`;
  return [{ code: "unknown-kind", severity: "error", ...about(kind === meant ? "apiVersion" : "kind"), message, fix }];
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
    if (!isWanted(document)) {
      findings.push(...checkIgnored(document));
      continue;
    }
    const kind = textAt(document, "kind");
    const id = nameOf(document, kind === "CloudProfile" ? undefined : namespace);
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
      const { value, findings: problems } = parseDocument(document, shootSchema, subject);
      findings.push(...problems);
      if (value) shoots.push({ id, shoot: inNamespace(value, namespace), document, locate: document.locate });
      else faulty.add(id);
    } else {
      const { value, findings: problems } = parseDocument(document, cloudProfileSchema, subject);
      findings.push(...problems);
      if (value) cloudProfiles.push(kind === "CloudProfile" ? value : inNamespace(value, namespace));
    }
  }
  const extensions = documents.flatMap(providerExtensionIn);
  const parsed = { shoots: shoots.filter(({ id }) => !faulty.has(id)), cloudProfiles, extensions };
  return { value: findings.some(isError) ? undefined : parsed, parsed, faulty: [...faulty], findings };
}

function providerExtensionIn(document: Document): ExtensionManifest[] {
  const manifest = extensionManifestOf(document.value);
  return manifest ? [{ ...manifest, location: document.locate([]) }] : [];
}

function inNamespace<T extends Shoot | CloudProfile>(object: T, namespace: string | undefined): T {
  return object.metadata?.namespace || !namespace ? object : { ...object, metadata: { ...object.metadata, namespace } };
}
