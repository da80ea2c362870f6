import { type Command, InvalidArgumentError } from "commander";
import type { AgeLimit } from "../cluster/snapshot/check-age";
import { repeated } from "./option-values";

export interface SnapshotOptions extends AgeLimit {
  /** Each is `CLUSTER=FILE`, or a folder. */
  readonly snapshot?: readonly string[];
}

const minutesIn: Readonly<Record<string, number>> = { m: 1, h: 60, d: 1440 };

function minutes(text: string): number {
  const [, count, unit = ""] = /^(\d+)([mhd])$/.exec(text.trim()) ?? [];
  const total = Number(count) * (minutesIn[unit] ?? 0);
  if (total > 0) return total;
  throw new InvalidArgumentError("Give minutes, hours or days, such as 30m, 6h or 2d.");
}

export function addSnapshotOptions(command: Command): Command {
  return command
    .optionsGroup("Snapshots:")
    .option("--snapshot <cluster=file|folder>", "read this in place of a cluster, or of all; repeatable", repeated)
    .option("--max-snapshot-age <age>", "an older one is a warning, or an error with --check (default: 24h)", minutes);
}
