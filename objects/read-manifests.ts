import { type Checked, type Finding, isError } from "../findings/finding";
import type { Document } from "../input/document";
import { parseDocuments } from "../input/parse-documents";
import { readBytes } from "../input/read-documents";
import { type ListedFile, listFiles } from "../input/read-file-list";
import { type CheckedManifests, manifestsOf } from "./manifests";

export interface ManifestOptions {
  /** The folder that relative paths start from. @default the working directory */
  readonly base?: string | undefined;
  /** What the pattern `-` stands for. @default none: `-` is a file's name */
  readonly stdin?: Uint8Array | undefined;
  /** For Shoots that name no namespace. */
  readonly namespace?: string | undefined;
  /** Finding no manifest at all is an error unless this is set: it is how a failed `helm template` looks. */
  readonly mayBeEmpty?: boolean | undefined;
  /** Where the patterns are written, for findings that have no file of their own. */
  readonly origin?: (() => Finding["location"]) | undefined;
}

export const stdinLabel = "<stdin>";

function readListed({ path, label, discovered }: ListedFile): Checked<Document[]> {
  const bytes = readBytes(path, label);
  if (!bytes.value) return { value: undefined, findings: bytes.findings };
  const parsed = parseDocuments(bytes.value, label);
  if (parsed.value || !discovered) return parsed;
  // A neighbour that cannot be parsed stops nothing, unless it may hold what we look for. UTF-16 hides words in zeros.
  const text = Buffer.from(bytes.value).toString("latin1").replaceAll("\0", "");
  if (/shoot|cloudprofile|gardener|workers/i.test(text)) return parsed;
  return { value: [], findings: parsed.findings.map((finding) => ({ ...finding, severity: "warning" })) };
}

/** The Shoots and CloudProfiles in files, folders and globs. Every problem of every file is reported at once. */
export function readManifests(patterns: readonly string[], options: ManifestOptions = {}): CheckedManifests {
  const { base = ".", stdin, namespace, mayBeEmpty, origin } = options;
  const atOrigin = (finding: Finding): Finding =>
    finding.location || !origin ? finding : { ...finding, location: origin() };
  const paths = stdin ? patterns.filter((pattern) => pattern !== "-") : patterns;
  const listed = listFiles(paths, base);
  const inputs = listed.files.map(readListed);
  if (stdin && paths.length < patterns.length) inputs.push(parseDocuments(stdin, stdinLabel));
  const manifests = manifestsOf(
    inputs.flatMap(({ value }) => value ?? []),
    namespace,
  );
  const findings: Finding[] = [listed, ...inputs, manifests].flatMap((each) => each.findings.map(atOrigin));
  if (!manifests.value || findings.some(isError)) return { ...manifests, value: undefined, findings };
  const { shoots, cloudProfiles, extensions } = manifests.value;
  if (mayBeEmpty || patterns.length === 0 || shoots.length + cloudProfiles.length + extensions.length > 0)
    return { ...manifests, findings };
  findings.push(
    atOrigin({
      code: "no-manifests",
      severity: "error",
      subject: patterns.map((pattern) => (pattern === "-" ? stdinLabel : pattern)).join(", "),
      message: "no Shoot or CloudProfile was found",
      fix: "Check the path, and that the command that renders the manifests succeeded.",
    }),
  );
  return { ...manifests, value: undefined, findings };
}
