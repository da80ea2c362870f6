import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { ObjectSource } from "../cluster/object-source";
import { readFailure } from "../cluster/read-failure";
import { readSnapshot } from "../cluster/snapshot-source";
import { withClient } from "../cluster/with-client";
import { type Draft, draft } from "../features/migration/plan/draft/draft";
import { readDraftInput } from "../features/migration/read/read-draft";
import { error } from "../findings/finding";
import { FindingsError, valueOrThrow } from "../findings/findings-error";
import { printable } from "../findings/plain-text";
import { exitStatus } from "../planner/report/report";
import { paragraphs } from "../planner/report/wording";
import { printFindings } from "./print-report";
import type { Terminal } from "./terminal";

export interface DraftOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly live?: string;
  readonly namespace: string;
  readonly to: string;
}

/** Writes the draft, says what is left to do, and gives the exit status. */
export async function runDraft(options: DraftOptions, terminal: Terminal): Promise<number> {
  try {
    const drafted = await read(options);
    terminal.stdout(paragraphs(summary(drafted, write(drafted, options.to)).map((lines) => lines.map(printable))));
    return exitStatus.success;
  } catch (cause) {
    printFindings(readFailure(cause, "legacy cluster"), terminal);
    return exitStatus.failure;
  }
}

async function read({ kubeconfig = "", context, live, namespace, to }: DraftOptions): Promise<Draft> {
  // A landscape's paths start at its own folder.
  const from = (file: string): string => (path.isAbsolute(file) ? file : path.relative(to, file));
  const work = async (source: ObjectSource, cluster: object): Promise<Draft> =>
    draft({ ...(await readDraftInput(source, namespace)), cluster });
  if (live) return work(valueOrThrow(readSnapshot(live)), { snapshot: from(live) });
  const entry = { kubeconfig: from(kubeconfig), context };
  return withClient("legacy cluster", { path: kubeconfig, context }, (client) => work(client, entry));
}

function write({ files }: Draft, folder: string): string[] {
  const texts = Object.entries(files).map(([name, text]) => [path.join(folder, name), text] as const);
  const paths = texts.map(([file]) => file);
  const fix = "Give --to another folder, and copy from there what you need.";
  const taken = paths.filter((file) => existsSync(file)).map((file) => error("file-exists", file, "it exists", fix));
  if (taken.length > 0) throw new FindingsError(taken);
  try {
    mkdirSync(folder, { recursive: true });
    for (const [file, text] of texts) writeFileSync(file, text, { flag: "wx" });
    return paths;
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new FindingsError([error("file-unwritable", folder, `it cannot be written: ${cause.message}`, fix)]);
  }
}

function summary({ blanks, dropped, secrets }: Draft, written: readonly string[]): string[][] {
  const list = (title: string, lines: readonly string[]): string[] => [title, ...lines.map((line) => `  ${line}`)];
  return [
    [`Wrote ${written.join(" and ")}.`],
    list(
      "To fill in:",
      blanks.map(({ file, path, question }) => `${file}, ${path}: ${question}`),
    ),
    list("To add:", [
      "to garden.yaml, the Extension of the bucket's provider, and spec.dns if the operator is to write the DNS records",
      "to landscape.yaml, each seed's cluster and its entry under migrateFrom.gardenlets",
      `to the stack's secret config: ${secrets.join(", ")}`,
    ]),
    dropped.length > 0
      ? list(
          "Not carried over:",
          dropped.map(({ workload, what, why }) => `${workload}: ${what}: ${why}`),
        )
      : ["Every flag was carried over, or is one that the operator sets itself."],
    ['The draft runs the operator in the legacy cluster. Check it with "shootwright plan" and "shootwright rehearse".'],
  ];
}
