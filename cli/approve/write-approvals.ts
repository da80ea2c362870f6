import { accessSync, constants, existsSync } from "node:fs";
import { sync as writeAtomically } from "write-file-atomic";
import { isUnmatched } from "../../features/forecast/plan/gate";
import { counted } from "../../features/shared/plan/counted";
import { error, isError } from "../../findings/finding";
import { FindingsError } from "../../findings/findings-error";
import { printable } from "../../findings/plain-text";
import { groupBy } from "../../input/group-by";
import { exitStatus, type Report } from "../../planner/report/report";
import { approvalLines, reportBlocks } from "../../planner/report/text";
import { paragraphs } from "../../planner/report/wording";
import { edited } from "../init/existing-project";
import type { Terminal } from "../terminal";
import { type Entry, editList, type ListEdit } from "./edit-list";

export interface ApproveOptions {
  readonly add: boolean;
  readonly prune?: boolean;
  readonly dryRun?: boolean;
}

/** Where the list of approvals is. */
export interface ListPlace {
  readonly file: string;
  readonly path: readonly string[];
}

/** Each pool's own id, since those can be reviewed and pruned one by one. */
function openEntries({ gate }: Report): Entry[] {
  const byId = groupBy(
    gate.unapproved.filter((pool) => !isUnmatched(pool)),
    ({ id }) => id,
  );
  return [
    ...[...byId].map(([id, pools]) => ({ id, comment: pools.length > 1 ? `${pools.length} pools` : pools[0].verdict })),
    ...(gate.openConsents ?? []).map(({ id, subject }) => ({ id, comment: subject })),
  ];
}

function write({ file, path }: ListPlace, edit: ListEdit, dryRun: boolean): void {
  const refuse = (message: string, fix: string): never => {
    throw new FindingsError([error("file-unwritable", file, message, `${fix} Nothing was written.`)]);
  };
  const text = edited(
    file,
    (before) =>
      editList(before, path, edit) ??
      refuse(
        "its approvals cannot be edited without changing anything else",
        'Write them as a plain list, with "- " before each id and without an anchor or alias.',
      ),
  );
  if (dryRun) return;
  try {
    // A rename would replace a read-only file too.
    if (existsSync(file)) accessSync(file, constants.W_OK);
    writeAtomically(file, text);
  } catch (cause) {
    refuse(
      `it cannot be written (${Object(cause).code})`,
      "Check the path, and the permissions of the file and its folder.",
    );
  }
}

/** Prints what is being approved, edits the list, and gives the exit status. An error in the report stops it all. */
export function writeApprovals(report: Report, place: ListPlace, options: ApproveOptions, terminal: Terminal): number {
  const { gate, findings } = report;
  if (findings.some(isError)) throw new FindingsError(findings.filter(isError));
  const { revived = [], usedUp } = gate;
  const { prune = false, dryRun = false } = options;
  const open = openEntries(report);
  const edit = { add: options.add ? open : [], remove: prune ? [...usedUp, ...revived] : [] };
  if (edit.add.length + edit.remove.length > 0) write(place, edit, dryRun);

  const [added, removed] = dryRun ? ["Would add", "Would remove"] : ["Added", "Removed"];
  const list = (heading: string, items: readonly string[]): string[] =>
    items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)].map(printable) : [];
  const changes = [
    ...list(
      `${added} ${counted(edit.add.length, "approval")} to ${place.file}:`,
      edit.add.map(({ id, comment }) => `${id} # ${comment}`),
    ),
    ...list(`${removed} ${counted(edit.remove.length, "approval")} from ${place.file}:`, edit.remove),
  ];
  const unmatched = gate.unapproved.filter(isUnmatched);
  const left = { unapproved: unmatched, pending: [], openConsents: [], ...(prune && { revived: [], usedUp: [] }) };
  const rest = approvalLines({ ...report, gate: { ...gate, ...left } });
  const wasShared = prune && revived.some((id) => id.startsWith("seed:"));
  const notes = [
    ...(!prune && usedUp.length + revived.length > 0 ? ["To remove them, run this again with --prune."] : []),
    ...(wasShared
      ? ["A seed's id was removed, and may have covered other pools too. Run this again to add theirs."]
      : []),
  ];
  terminal.stdout(
    paragraphs([
      ...reportBlocks(report, { colour: terminal.colour.stdout }),
      changes.length > 0 ? changes : [`Nothing to change in ${printable(place.file)}.`],
      [...rest, ...notes],
    ]),
  );
  const staysShut = unmatched.length > 0 || wasShared || (!prune && revived.length > 0);
  return staysShut && options.add ? exitStatus.unapproved : exitStatus.success;
}
