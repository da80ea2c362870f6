import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dump, load } from "js-yaml";
import { z } from "zod";
import { checkout, removeFolder, temporaryFolder } from "../folders";
import { type ProcessOptions, type ProcessResult, type RunningProcess, startProcess, succeeded } from "../processes";
import { findTool } from "../tools/find-tool";
import { installKubernetesProvider, preparePulumiHome, withoutAmbient } from "./environment";
import { type Preview, parsePreview } from "./preview";

export interface WorkspaceOptions {
  /** The landscape file: stack config `shootwright:landscape`. */
  readonly landscape?: string;
  /** More stack config. A key without a namespace is in `shootwright:`. */
  readonly config?: Readonly<Record<string, string>>;
  /** The same, encrypted. */
  readonly secrets?: Readonly<Record<string, string>>;
  /** Also installs Pulumi's Kubernetes provider, which may take a long build. @default false */
  readonly kubernetesProvider?: boolean;
  /** Variables for the engine, the program and the plugins. They win over the sandbox's own. */
  readonly env?: Readonly<Record<string, string>>;
  /** @default this checkout's index.ts */
  readonly program?: string;
  /** @default "dev" */
  readonly stack?: string;
}

const project = "shootwright";
const starter = path.join(__dirname, "program.js");
const projectSchema = z.looseObject({
  plugins: z.looseObject({ providers: z.array(z.looseObject({ path: z.string() })) }),
});

/** A scratch Pulumi project that runs this checkout's program and plugin, with a home and a backend of its own. */
export class Workspace {
  /** The project's folder, where commands run. */
  readonly folder: string;
  readonly stack: string;
  /** The variables that select this workspace's home, backend and passphrase. */
  readonly env: Readonly<Record<string, string>>;
  private readonly root = temporaryFolder("pulumi");
  private readonly started = new Set<RunningProcess>();

  private constructor(
    readonly executable: string,
    options: WorkspaceOptions,
  ) {
    this.folder = path.join(this.root, "project");
    this.stack = options.stack ?? "dev";
    this.env = { ...preparePulumiHome(this.root), ...options.env };
  }

  static async create(options: WorkspaceOptions = {}): Promise<Workspace> {
    const workspace = new Workspace(await findTool("pulumi"), options);
    writeProject(workspace.folder, workspace.stack, options);
    if (options.kubernetesProvider) await installKubernetesProvider(workspace.root);
    await workspace.must("stack", "init", workspace.stack);
    for (const [key, value] of Object.entries(options.secrets ?? {})) await workspace.setSecret(key, value);
    return workspace;
  }

  /** Starts `pulumi ARGS`, to follow its output or to kill it midway. */
  spawn(args: readonly string[], options: Omit<ProcessOptions, "cwd"> = {}): RunningProcess {
    // Nothing here leaves loopback, and each Node.js process would parse those certificates as it starts.
    const env = { ...withoutAmbient(process.env), NODE_EXTRA_CA_CERTS: undefined, ...this.env, ...options.env };
    const started = startProcess(this.executable, ["--non-interactive", ...args], {
      ...options,
      cwd: this.folder,
      env,
    });
    this.started.add(started);
    void started.done.then(() => this.started.delete(started));
    return started;
  }

  /** Runs `pulumi ARGS`. A failure is a result like any other. */
  run(...args: string[]): Promise<ProcessResult> {
    return this.spawn(args).done;
  }

  /** Runs `pulumi ARGS`, and throws with its output if it fails. */
  async must(...args: string[]): Promise<ProcessResult> {
    return succeeded(await this.run(...args), `pulumi ${args[0]}`);
  }

  /** `pulumi up` without a preview; throws if it fails. */
  up(...args: string[]): Promise<ProcessResult> {
    return this.must("up", "--yes", "--skip-preview", ...args);
  }

  /** The same, where failure is expected or of interest. */
  tryUp(...args: string[]): Promise<ProcessResult> {
    return this.run("up", "--yes", "--skip-preview", ...args);
  }

  refresh(...args: string[]): Promise<ProcessResult> {
    return this.must("refresh", "--yes", "--skip-preview", ...args);
  }

  destroy(...args: string[]): Promise<ProcessResult> {
    return this.must("destroy", "--yes", "--skip-preview", ...args);
  }

  /** `pulumi preview --json`; throws if it fails, so that a broken program never reads as "no changes". */
  async preview(...args: string[]): Promise<Preview> {
    const preview = await this.tryPreview(...args);
    if (preview.status === 0) return preview;
    const messages = preview.diagnostics.map(({ message }) => message).join("");
    throw new Error(`pulumi preview ended with status ${preview.status}:\n${messages}${preview.stderr}`);
  }

  async tryPreview(...args: string[]): Promise<Preview> {
    return parsePreview(await this.run("preview", "--json", ...args));
  }

  /** The stack's outputs. Secret ones read `[secret]` unless `--show-secrets` is passed. */
  async outputs(...args: string[]): Promise<Record<string, unknown>> {
    const { stdout } = await this.must("stack", "output", "--json", ...args);
    return z.record(z.string(), z.unknown()).parse(JSON.parse(stdout));
  }

  async setConfig(key: string, value: string): Promise<void> {
    await this.must("config", "set", "--plaintext", "--", key, value);
  }

  async setSecret(key: string, value: string): Promise<void> {
    await this.must("config", "set", "--secret", "--", key, value);
  }

  get stateFile(): string {
    return path.join(this.root, "backend", ".pulumi", "stacks", project, `${this.stack}.json`);
  }

  /** The state as it lies in the backend. */
  readState(): string {
    return readFileSync(this.stateFile, "utf8");
  }

  /** Replaces the program by a JavaScript function, in which `shootwright` is what the package exports. */
  setProgram(source: string): void {
    const library = `require(${JSON.stringify(starter)}).library()`;
    writeFileSync(path.join(this.folder, "index.js"), `const shootwright = ${library};\nmodule.exports = ${source};\n`);
  }

  /** Kills what still runs, and removes the project with its state. */
  async remove(): Promise<void> {
    await Promise.all([...this.started].map((started) => started.kill()));
    removeFolder(this.root);
  }
}

function writeProject(folder: string, stack: string, options: WorkspaceOptions): void {
  mkdirSync(folder);
  const write = (name: string, text: string): void => writeFileSync(path.join(folder, name), text);
  const settings = projectSchema.parse(load(readFileSync(path.join(checkout, "Pulumi.yaml"), "utf8")));
  for (const provider of settings.plugins.providers) provider.path = path.resolve(checkout, provider.path);
  const runtime = { name: "nodejs", options: { typescript: false } };
  write("Pulumi.yaml", dump({ ...settings, runtime, main: "index.js" }));
  const program = options.program ? path.resolve(options.program) : "";
  write("index.js", `module.exports = require(${JSON.stringify(starter)})(${JSON.stringify(program)});\n`);
  write("package.json", JSON.stringify({ name: "sandbox" }));
  symlinkSync(path.join(checkout, "node_modules"), path.join(folder, "node_modules"));
  const values = { ...(options.landscape && { landscape: path.resolve(options.landscape) }), ...options.config };
  const config = Object.entries(values).map(([key, value]) => [key.includes(":") ? key : `${project}:${key}`, value]);
  write(`Pulumi.${stack}.yaml`, dump({ config: Object.fromEntries(config) }));
}
