import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { error } from "../../findings/finding";
import { FindingsError, valueOrThrow } from "../../findings/findings-error";
import { parseDocument } from "../../input/document";
import { readDocuments, readText } from "../../input/read-documents";
import { addToYaml } from "./add-to-yaml";

const nodejs = z.string().refine((name) => name === "nodejs", {
  error: "is not nodejs, and Shootwright is a Node.js package",
  params: { fix: "Run init in a folder of its own." },
});
const projectSchema = z.looseObject({
  runtime: z.preprocess((runtime) => Object(runtime).name ?? runtime, nodejs),
  main: z.string().nullish(),
  stackConfigDir: z.string().nullish(),
  plugins: z.looseObject({ providers: z.array(z.looseObject({ name: z.string() })).nullish() }).nullish(),
});

/** Paths start at the project's folder. */
export interface ExistingProject {
  readonly file: string;
  readonly hasPlugin: boolean;
  /** Where Pulumi runs the program and the plugins, and so where the landscape file's path starts. */
  readonly workFolder: string;
  /** Where its package.json is, and so where the plugin can find node_modules. */
  readonly packageFolder: string;
  readonly stackFile: string;
}

export function readProject(folder: string, stack: string): ExistingProject | undefined {
  const at = (...parts: string[]): string => path.join(folder, ...parts);
  const file = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"].find((name) => existsSync(at(name)));
  if (!file) return undefined;
  const { main, stackConfigDir, plugins } = readSettings(at(file), projectSchema);
  const entry = main ?? ".";
  const isFolder = statSync(at(entry), { throwIfNoEntry: false })?.isDirectory() ?? !path.extname(entry);
  const workFolder = isFolder ? entry : path.dirname(entry);
  return {
    file,
    hasPlugin: plugins?.providers?.some(({ name }) => name === "shootwright") ?? false,
    workFolder,
    packageFolder: existsSync(at(workFolder, "package.json")) ? workFolder : ".",
    stackFile: path.join(stackConfigDir ?? ".", `Pulumi.${stack}${path.extname(file)}`),
  };
}

/** A file of one document. One that is absent or empty counts as `{}`. */
export function readSettings<T extends object>(file: string, schema: z.ZodType<T>): T {
  const [document] = existsSync(file) ? valueOrThrow(readDocuments(file)) : [];
  if (!document && schema.safeParse({}).success) return schema.parse({});
  if (!document) throw new FindingsError([error("file-exists", file, "it exists already, and is empty", "Remove it.")]);
  // Parsing moves the known keys to the front, and a file should keep its order.
  return { ...Object(document.value), ...valueOrThrow(parseDocument(document, schema, path.basename(file))) };
}

/** What `edit` makes of a file's text, or of none, with its line ends and, unless it is JSON, its byte order mark. */
export function edited(file: string, edit: (text: string) => string): string {
  if (!existsSync(file)) return edit("");
  const before = readFileSync(file, "utf8");
  const text = edit(valueOrThrow(readText(file))).replaceAll("\n", before.includes("\r") ? "\r\n" : "\n");
  return before.startsWith("\ufeff") && !file.endsWith(".json") ? `\ufeff${text}` : text;
}

/** The text of a YAML or JSON file with an addition at `place`. */
export function withAddition(file: string, place: readonly string[], addition: object): string {
  return edited(file, (text) => {
    const result = addToYaml(text || (file.endsWith(".json") ? "{}\n" : ""), place, addition);
    if (result !== undefined) return result;
    const message = `init cannot add to its ${place.join(".")} without rewriting it`;
    const fix = "Write that part in plain block style, without an alias, and run init again. Nothing was written.";
    throw new FindingsError([error("file-exists", file, message, fix)]);
  });
}
