import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Checked, Finding } from "../../findings/finding";
import { parseDocument } from "../../input/document";
import { readDocuments } from "../../input/read-documents";
import { stringMap } from "../../objects/kube-object";
import { type ProjectOptions, pluginPath, projectDependencies, projectFiles } from "./project-files";

const packageSchema = z.looseObject({
  type: z
    .string()
    .refine((type) => type !== "module", {
      error: "makes the project an ES module, but init writes CommonJS",
      params: { fix: "Run init in a folder of its own." },
    })
    .optional(),
  dependencies: stringMap.optional(),
  devDependencies: stringMap.optional(),
});

const gitSettings = {
  ".gitignore": ["node_modules", "*.kubeconfig", "/snapshots"],
  // With CRLF, its first line would name no program.
  ".gitattributes": [`/${pluginPath} text eol=lf`],
};

type PackageJson = z.infer<typeof packageSchema>;

/**
 * Adds a project to a folder, or one more stack to a project that it made. It writes nothing if any file would be lost.
 * `shootwright` is the dependency's source, where package.json does not name one yet. Gives the paths that it wrote.
 */
export function writeProject(folder: string, options: ProjectOptions, shootwright: string): Checked<string[]> {
  const at = (file: string): string => path.join(folder, file);
  const project = projectAround(path.resolve(folder));
  const isProject = project === path.resolve(folder);
  if (project && !isProject) return { value: undefined, findings: [nested(folder, project)] };
  const ofStack = (file: string): boolean => file === `Pulumi.${options.stack}.yaml` || file.startsWith("landscapes/");
  const files = Object.fromEntries(
    Object.entries(projectFiles(options)).filter(([file]) => !isProject || ofStack(file)),
  );
  const { value: packageJson, findings } = readPackage(at("package.json"));
  const clashes = Object.keys(files).map(at).filter(existsSync).map(clash);
  if (!packageJson || clashes.length > 0) return { value: undefined, findings: [...findings, ...clashes] };
  if (!isProject) {
    files["package.json"] = `${JSON.stringify(withDependencies(packageJson, shootwright), undefined, 2)}\n`;
    for (const [file, lines] of Object.entries(gitSettings))
      files[file] = withLines(existsSync(at(file)) ? readFileSync(at(file), "utf8") : "", lines);
  }
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(path.dirname(at(file)), { recursive: true });
    writeFileSync(at(file), text, { mode: file === pluginPath ? 0o755 : 0o666 });
  }
  return { value: Object.keys(files), findings: [] };
}

/** The nearest project that init has made, from this folder upwards. */
function projectAround(folder: string): string | undefined {
  if (["Pulumi.yaml", pluginPath].every((file) => existsSync(path.join(folder, file)))) return folder;
  return folder === path.dirname(folder) ? undefined : projectAround(path.dirname(folder));
}

function nested(folder: string, project: string): Finding {
  const [message, fix] = [
    `it lies inside the project ${project}`,
    "To add a stack, run init there. Nothing was written.",
  ];
  return { code: "project-nested", severity: "error", subject: `folder ${folder}`, message, fix };
}

function readPackage(file: string): Checked<PackageJson> {
  if (!existsSync(file)) return { value: { private: true }, findings: [] };
  const { value, findings } = readDocuments(file);
  const [document] = value ?? [];
  if (!document) return { value: value && {}, findings };
  const parsed = parseDocument(document, packageSchema, "package.json");
  // Parsing moves the known keys to the front, and the file should keep its order.
  return { ...parsed, value: parsed.value && { ...Object(document.value), ...parsed.value } };
}

function withDependencies(packageJson: PackageJson, shootwright: string): PackageJson {
  const missing = Object.entries(projectDependencies(shootwright)).filter(
    ([name]) => !packageJson.devDependencies?.[name],
  );
  return { ...packageJson, dependencies: { ...Object.fromEntries(missing), ...packageJson.dependencies } };
}

function withLines(text: string, lines: readonly string[]): string {
  const missing = lines.filter((line) => !text.split(/\r?\n/).includes(line));
  return text + (text === "" || text.endsWith("\n") ? "" : "\n") + missing.map((line) => `${line}\n`).join("");
}

function clash(file: string): Finding {
  const fix = "Run init in another folder or with another --stack, or move the file away. Nothing was written.";
  return { code: "file-exists", severity: "error", subject: file, message: "it exists already", fix };
}
