import type { Checked } from "../findings/finding";
import type { Document } from "../input/document";
import { readDocuments } from "../input/read-documents";
import { checkLandscape } from "./check-landscape";
import type { Landscape } from "./landscape";

export function readLandscape(file: string): Checked<Landscape> {
  const { value, findings } = readLandscapeDocument(file);
  return value ? checkLandscape(value) : { value, findings };
}

/** The file's one document, not yet checked. */
export function readLandscapeDocument(file: string): Checked<Document> {
  const { value: documents, findings } = readDocuments(file);
  if (!documents || documents.length === 1) return { value: documents?.[0], findings };
  const finding = {
    code: "landscape-count",
    severity: "error",
    subject: "landscape",
    message: `the file holds ${documents.length} documents, but must hold one`,
    fix: 'Keep one document that starts with "apiVersion: shootwright/v1" and "kind: Landscape".',
    location: documents[1]?.locate([]) ?? { file, line: 1 },
  } as const;
  return { value: undefined, findings: [finding] };
}
