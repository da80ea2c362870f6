import { existsSync } from "node:fs";
import path from "node:path";
import type { PoolForecast } from "../features/forecast/plan/forecast";
import { isUnmatched } from "../features/forecast/plan/gate";
import type { FieldPath } from "../findings/field-path";
import type { Finding, Location } from "../findings/finding";
import { printable } from "../findings/plain-text";
import { poolsOf } from "../objects/shoot";
import type { Report } from "../planner/report/report";
import { valuesOf } from "../planner/report/wording";
import type { Terminal } from "./terminal";

interface Annotation {
  readonly level: "error" | "warning";
  readonly title: string;
  readonly lines: readonly string[];
  readonly location: Location | undefined;
}

/** GitHub shows no more than this many of each level for one step. */
const maxOfLevel = 10;

/** The path of a reason's field in the manifest, or of the pool where the reason is no field of the Shoot. */
function fieldPath({ pool, reasons, sides }: PoolForecast): FieldPath {
  const { field = "" } = reasons.find(({ cause }) => cause === "edit") ?? reasons[0] ?? {};
  const index = sides?.manifest ? poolsOf(sides.manifest.shoot).findIndex(({ name }) => name === pool) : -1;
  const ofPool = ["spec", "provider", "workers", ...(index < 0 ? [] : [index])];
  const keys = [...field.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([key, inBrackets]) => inBrackets ?? key);
  if (field.startsWith("spec.provider.workers[")) return [...ofPool, ...keys.slice(4)];
  return keys[0] === "spec" || keys[0] === "metadata" ? keys : ofPool;
}

function ofPool(entry: PoolForecast, level: Annotation["level"]): Annotation {
  const { shoot, pool, verdict, reasons, id, sides } = entry;
  const why = reasons.map((reason) => [reason.field, valuesOf(reason)?.join(" -> ") ?? []].flat().join(": "));
  return {
    level,
    title: `${verdict}: ${shoot}/${pool}`,
    lines: [...why, `It needs approval: ${id}`],
    location: sides?.manifest?.locate?.(fieldPath(entry)),
  };
}

function ofFinding({ severity, code, subject, message, fix, location }: Finding): Annotation[] {
  const lines = [...`${subject}: ${message}`.split("\n"), `Fix: ${fix}`];
  return severity === "info" || !location ? [] : [{ level: severity, title: code, lines, location }];
}

/** A workflow command. The runner undoes these escapes, and takes a path from the repository's root. */
function commandOf({ level, title, lines, location }: Annotation, workspace: string): string {
  const encode = (text: string, special: RegExp): string => printable(text).replace(special, encodeURIComponent);
  const file = location && existsSync(location.file) ? path.relative(workspace, location.file) : "..";
  const place = file.startsWith("..") ? {} : { file, line: location?.line };
  const properties = Object.entries({ ...place, title }).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${encode(`${value}`, /[%:,]/g)}`,
  );
  return `::${level} ${properties.join(",")}::${lines.map((line) => encode(line, /%/g)).join("%0A")}\n`;
}

/**
 * Under GitHub Actions, marks the lines that cause an error, a warning or an unapproved disruption. The runner reads
 * standard error too, so the report itself stays clean.
 */
export function annotate({ findings, gate }: Report, check: boolean, { env, stderr }: Terminal): void {
  if (env.GITHUB_ACTIONS !== "true") return;
  // An unmatched manifest has a finding of its own.
  const pools = gate.unapproved.filter((pool) => !isUnmatched(pool)).slice(0, maxOfLevel);
  const ofFindings = findings.flatMap(ofFinding);
  const ofPools = pools.map((pool) => ofPool(pool, check ? "error" : "warning"));
  for (const [level, all] of [
    ["error", [...ofFindings, ...ofPools]],
    ["warning", [...ofPools, ...ofFindings]],
  ] as const) {
    const shown = all.filter((annotation) => annotation.level === level).slice(0, maxOfLevel);
    for (const annotation of shown) stderr(commandOf(annotation, env.GITHUB_WORKSPACE ?? "."));
  }
}
