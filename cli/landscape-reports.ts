import { wantedObjects } from "../features/nodes/plan/wanted-objects";
import type { Finding } from "../findings/finding";
import { planLandscape } from "../planner/plan-landscape";
import type { Report } from "../planner/report/report";
import { planSeedsSection } from "../planner/seeds/seeds";
import { type BaseOptions, readBase } from "./read-base";
import type { SnapshotOptions } from "./snapshot-options";
import type { Terminal } from "./terminal";
import { withLandscape } from "./with-landscape";

export function planReport(file: string, terminal: Terminal, options: SnapshotOptions & BaseOptions): Promise<Report> {
  return withLandscape(
    file,
    terminal,
    async (context) => {
      const base = readBase(options);
      const { forecast, gate, json, lines } = await planLandscape(context, {
        base: base.parsed.shoots,
        baseProfiles: base.parsed.cloudProfiles,
      });
      const findings = [...base.findings, ...forecast.findings];
      return { ...forecast, findings, gate, json, lines, approvalsPlace: `rolls.approved in ${file}` };
    },
    options,
  );
}

export interface Rendered {
  readonly objects: readonly object[];
  readonly findings: readonly Finding[];
}

export function renderLandscape(file: string, terminal: Terminal, options: SnapshotOptions): Promise<Rendered> {
  return withLandscape(
    file,
    terminal,
    async (context) => {
      const { work, findings } = await planSeedsSection(context);
      const objects = work?.shoots.flatMap((shoot) => wantedObjects({ ...shoot, accessSecrets: [] }));
      return { objects: objects ?? [], findings };
    },
    options,
  );
}
