import { z } from "zod";
import type { Checked } from "../findings/finding";
import { parseDocument } from "../input/document";
import { readDocuments } from "../input/read-documents";
import type { ForecastOptions } from "./forecast-options";

/** The ids of `--approve` and `--approvals`. */
export function readApprovals({ approve = [], approvals }: ForecastOptions): Checked<string[]> {
  if (approvals === undefined) return { value: [...approve], findings: [] };
  const documents = readDocuments(approvals);
  if (!documents.value) return { value: undefined, findings: documents.findings };
  // The list arrives as its entries. Bare lines, without dashes, arrive as one text.
  const entries = documents.value.map((entry) => parseDocument(entry, z.string().nullable(), "approval"));
  const findings = entries.flatMap((entry) => entry.findings);
  const ids = entries.flatMap(({ value }) => value?.split(/\s+/) ?? []).filter(Boolean);
  const fix = 'Write one id a line, as the forecast prints them: "- NAMESPACE/SHOOT/POOL@DIGEST".';
  if (findings.length > 0) return { value: undefined, findings: findings.map((finding) => ({ ...finding, fix })) };
  return { value: [...approve, ...ids], findings };
}
