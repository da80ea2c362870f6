import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { error, type Finding } from "../../findings/finding";
import { FindingsError } from "../../findings/findings-error";
import { stringMap } from "../../objects/kube-object";
import { edited, readProject, readSettings, withAddition } from "./existing-project";
import {
  landscapeText,
  pluginPath,
  pluginText,
  programFiles,
  projectDependencies,
  type SeedOptions,
} from "./project-files";

const landscapeKey = "shootwright:landscape";
const stackSchema = z.looseObject({ config: z.record(z.string(), z.unknown()).nullish() });
const packageSchema = z.looseObject({ dependencies: stringMap.optional(), devDependencies: stringMap.optional() });
const commonJs = z.looseObject({
  type: z
    .string()
    .refine((type) => type !== "module", {
      error: "makes the project an ES module, but the program that init writes is CommonJS",
      params: { fix: "Run init in a folder of its own, or in an existing Pulumi project." },
    })
    .optional(),
});

const gitSettings = {
  ".gitignore": ["node_modules", "*.kubeconfig", "/snapshots"],
  // With CRLF, its first line would name no program.
  ".gitattributes": [`/${pluginPath} text eol=lf`],
};

export interface ProjectOptions extends SeedOptions {
  readonly stack: string;
  /** Where npm gets shootwright, if package.json does not say yet. */
  readonly package: string;
}

export interface Written {
  readonly files: readonly string[];
  readonly landscape: string;
  readonly isNewStack: boolean;
  /** The project has a program of its own, which has yet to use the package. */
  readonly needsComponent: boolean;
}

/** Adds to a folder what it lacks of a project, the plugin and a stack. It writes nothing if anything would be lost. */
export function writeProject(folder: string, options: ProjectOptions): Written {
  refuseNesting(folder);
  const at = (...parts: string[]): string => path.join(folder, ...parts);
  const project = readProject(folder, options.stack);
  const home = project?.packageFolder ?? ".";
  const landscape = path.join(home, "landscapes", options.stack, "landscape.yaml");
  const stackFile = project?.stackFile ?? `Pulumi.${options.stack}.yaml`;
  const [kubeconfig, gardenKubeconfig] = [options.kubeconfig, options.gardenKubeconfig].map(
    (file) => file && path.relative(path.dirname(at(landscape)), file),
  );
  if (!project) readSettings(at("package.json"), commonJs);

  const files: Record<string, string> = {
    ...(!project && programFiles(path.basename(path.resolve(folder)).replace(/[^\w.-]+/g, "-") || "landscapes")),
    ...(!project?.hasPlugin && { [path.join(home, pluginPath)]: pluginText }),
    [landscape]: landscapeText({ ...options, kubeconfig, gardenKubeconfig }),
  };
  const clashes = Object.keys(files)
    .filter((file) => existsSync(at(file)))
    .map((file) => clash(at(file), "it exists already"));
  if (readSettings(at(stackFile), stackSchema).config?.[landscapeKey])
    clashes.push(clash(at(stackFile), "it exists already, and names a landscape file"));
  if (clashes.length > 0) throw new FindingsError(clashes);

  const isNewStack = !existsSync(at(stackFile));
  const config = { [landscapeKey]: path.relative(project?.workFolder ?? ".", landscape) };
  files[stackFile] = withAddition(at(stackFile), ["config"], config);
  if (!project?.hasPlugin) {
    const plugin = { name: "shootwright", path: path.dirname(path.join(home, pluginPath)) };
    if (project) files[project.file] = withAddition(at(project.file), ["plugins", "providers"], [plugin]);
    files[path.join(home, "package.json")] = withDependencies(at(home, "package.json"), options.package);
    for (const [file, lines] of Object.entries(gitSettings))
      files[path.join(home, file)] = withLines(at(home, file), lines);
  }
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(path.dirname(at(file)), { recursive: true });
    writeFileSync(at(file), text, { mode: text === pluginText ? 0o755 : 0o666 });
  }
  return { files: Object.keys(files), landscape, isNewStack, needsComponent: project?.hasPlugin === false };
}

/** A folder below a project that init has made is no place for another, unless it is a project already. */
function refuseNesting(folder: string): void {
  const holds = (where: string, file: string): boolean => existsSync(path.join(where, file));
  if (holds(folder, "Pulumi.yaml")) return;
  for (let above = path.resolve(folder); above !== path.dirname(above); above = path.dirname(above)) {
    if (!holds(above, "Pulumi.yaml") || !holds(above, pluginPath)) continue;
    const fix = "To add a stack, run init there. Nothing was written.";
    throw new FindingsError([error("project-nested", `folder ${folder}`, `it lies inside the project ${above}`, fix)]);
  }
}

function withDependencies(file: string, source: string): string {
  const settings = readSettings(file, packageSchema);
  // An absolute path would hold on this machine only, and one that the shell has completed starts at the working directory.
  const local = source.replace(/^file:/, "");
  const isPath = path.isAbsolute(local) || (/^\.|\.tgz$/.test(local) && existsSync(local));
  const shootwright = isPath ? `file:${path.relative(path.dirname(file), local)}` : source;
  const missing = Object.entries(projectDependencies(shootwright)).filter(
    ([name]) => !settings.dependencies?.[name] && !settings.devDependencies?.[name],
  );
  const dependencies = { ...settings.dependencies, ...Object.fromEntries(missing) };
  return edited(file, (text) => {
    const indent = /^[ \t]+/m.exec(text)?.[0] ?? 2;
    return `${JSON.stringify({ ...(text ? settings : { private: true }), dependencies }, undefined, indent)}\n`;
  });
}

function withLines(file: string, lines: readonly string[]): string {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const missing = lines.filter((line) => !text.split(/\r?\n/).includes(line));
  return text + (text === "" || text.endsWith("\n") ? "" : "\n") + missing.map((line) => `${line}\n`).join("");
}

function clash(file: string, message: string): Finding {
  const fix = "Run init in another folder or with another --stack, or move the file away. Nothing was written.";
  return error("file-exists", file, message, fix);
}
