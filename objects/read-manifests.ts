import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Checked, type Finding, isError } from "../findings/finding";
import { decodeText } from "../input/decode-text";
import type { Document } from "../input/document";
import { parseDocuments, refuseFile } from "../input/parse-documents";
import { readBytes } from "../input/read-documents";
import { type ListedFile, listFiles } from "../input/read-file-list";
import { checkKustomizations, hasKustomizationName } from "./kustomizations";
import { type CheckedManifests, manifestsOf } from "./manifests";

export interface ManifestOptions {
  /** The folder that relative paths start from. @default the working directory */
  readonly base?: string | undefined;
  /** What the pattern `-` stands for. @default none: `-` is a file's name */
  readonly stdin?: Uint8Array | undefined;
  /** What renderers have printed. It counts like the text of a file that was named. */
  readonly rendered?: readonly { readonly label: string; readonly bytes: Uint8Array }[] | undefined;
  /** For Shoots that name no namespace. */
  readonly namespace?: string | undefined;
  /** Finding no manifest at all is an error unless this is set: it is how a failed `helm template` looks. */
  readonly mayBeEmpty?: boolean | undefined;
  /** Where the patterns are written, for findings that have no file of their own. */
  readonly origin?: (() => Finding["location"]) | undefined;
}

export const stdinLabel = "<stdin>";

/** Above this size, a file that was merely found, and cannot hold what we look for, is not parsed. */
const maxUnrelatedBytes = 1_000_000;

const mayHoldManifests = (text: string): boolean => /shoot|cloudprofile|gardener|workers/i.test(text);

/** ytt writes its expressions as comments, which leaves the fields that they fill empty. */
function parseManifestText(text: string, label: string): Checked<Document[]> {
  const at = text.includes("#@ ")
    ? text.search(/^[ \w."/-]*(: +#@ (data\.|\w+\()|#@ (load\(|(if|for|def)\b.*:$))/m)
    : -1;
  if (at < 0 || !mayHoldManifests(text)) return parseDocuments(text, label);
  const message = "it holds a ytt expression (#@) that was not rendered";
  const fix = "Render it first and pipe the result in, as in: ytt -f FOLDER | shootwright forecast -";
  return refuseFile(label, { code: "unrendered-template", message, fix, line: text.slice(0, at).split("\n").length });
}

/** A neighbour that cannot be parsed stops nothing, unless it may hold what we look for. */
function parseBytes(bytes: Uint8Array, label: string, isNeighbour = false): Checked<Document[]> {
  const text = decodeText(bytes);
  // A problem with a line is a stray byte in what is otherwise text. Anything else may be packed or encrypted.
  const seen = typeof text === "string" ? text : text.line && Buffer.from(bytes).toString("latin1");
  const unrelated = isNeighbour && typeof seen === "string" && !mayHoldManifests(seen.replaceAll("\0", ""));
  if (unrelated && bytes.length > maxUnrelatedBytes) return { value: [], findings: [] };
  const parsed = typeof text === "string" ? parseManifestText(text, label) : refuseFile(label, text);
  if (parsed.value || !unrelated) return parsed;
  return { value: [], findings: parsed.findings.map((finding) => ({ ...finding, severity: "warning" })) };
}

function readListed({ path, label, discovered }: ListedFile): Checked<Document[]> {
  const { value, findings } = readBytes(path, label);
  // kubectl applies a hidden file too, but nearly all are the settings and locks of other tools.
  const isHidden = discovered && basename(path).startsWith(".");
  if (isHidden && !(value && Buffer.from(value).includes("core.gardener.cloud/"))) return { value: [], findings: [] };
  return value ? parseBytes(value, label, discovered && !hasKustomizationName(path)) : { value, findings };
}

function noManifests(subject: string, severity: Finding["severity"], message: string): Finding {
  const fix = "Check the path, and that the command that renders the manifests succeeded.";
  return { code: "no-manifests", severity, subject, message, fix };
}

/** Beside other manifests, a failed renderer leaves an empty pipe. A named file may be empty on purpose. */
function checkNotEmpty({ path, label, discovered, value }: ListedFile & Checked<Document[]>): Finding[] {
  if (discovered || value?.length !== 0) return [];
  return [noManifests(label, statSync(path, { throwIfNoEntry: false })?.isFile() ? "warning" : "error", "it is empty")];
}

/** The Shoots and CloudProfiles in files, folders and globs. Every problem of every file is reported at once. */
export function readManifests(patterns: readonly string[], options: ManifestOptions = {}): CheckedManifests {
  const { base = ".", stdin, rendered = [], namespace, mayBeEmpty, origin } = options;
  const atOrigin = (finding: Finding): Finding =>
    finding.location || !origin ? finding : { ...finding, location: origin() };
  const paths = stdin ? patterns.filter((pattern) => pattern !== "-") : patterns;
  const listed = listFiles(paths, base);
  const inputs = listed.files.map((file) => ({ ...file, ...readListed(file) }));
  const piped = [
    ...(stdin && paths.length < patterns.length ? [{ label: stdinLabel, bytes: stdin }] : []),
    ...rendered,
  ];
  for (const { label, bytes } of piped) {
    inputs.push({ path: resolve(label, "-"), label, discovered: false, ...parseBytes(bytes, label) });
  }
  const files = inputs.map(({ path, value = [] }) => ({ path, documents: value }));
  const manifests = manifestsOf(
    files.flatMap(({ documents }) => documents),
    namespace,
  );
  const findings = [
    ...[listed, ...inputs, manifests].flatMap((each) => each.findings.map(atOrigin)),
    ...checkKustomizations(files, namespace),
  ];
  if (!manifests.value || findings.some(isError)) return { ...manifests, value: undefined, findings };
  const { shoots, cloudProfiles, extensions } = manifests.value;
  if (mayBeEmpty || patterns.length + rendered.length === 0) return { ...manifests, findings };
  const subject = [...paths, ...piped.map(({ label }) => label)].join(", ");
  const empty =
    shoots.length + cloudProfiles.length + extensions.length > 0
      ? inputs.flatMap(checkNotEmpty)
      : [noManifests(subject, "error", "no Shoot or CloudProfile was found")];
  const value = empty.some(isError) ? undefined : manifests.value;
  return { ...manifests, value, findings: [...findings, ...empty.map(atOrigin)] };
}
