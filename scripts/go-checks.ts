import { writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { runCommand } from "../sandbox/command";
import { checkout, temporaryFolder } from "../sandbox/folders";
import { runProcess } from "../sandbox/processes";
import { findOnPath } from "../sandbox/tools/find-tool";
import { isGardenerBuilt, oracleFlags, oracleModule } from "../sandbox/tools/gardener-programs";

const packageSchema = z.object({
  ImportPath: z.string(),
  Dir: z.string(),
  Export: z.string().optional(),
  GoFiles: z.array(z.string()).default([]),
});

runCommand(async () => {
  if (!findOnPath("go")) {
    if (process.env.CI) throw new Error("go is not on PATH, and CI must not skip the Go code.");
    return console.log("Skipped, since go is not on PATH.");
  }
  const { stdout: root } = await runProcess("go", ["env", "GOROOT"]);
  const { stdout: unformatted } = await runProcess(path.join(root.trim(), "bin", "gofmt"), ["-l", "sandbox"], {
    cwd: checkout,
  });
  if (unformatted) throw new Error(`Not formatted; "gofmt -w sandbox" mends that:\n${unformatted}`);
  if (!isGardenerBuilt() && !process.env.CI) {
    return console.log("Skipped go vet, which would compile Gardener for many minutes. It runs once `npm test` has.");
  }
  await vet(oracleModule, oracleFlags);
});

/**
 * Vets a module's one package. `go vet` would parse and type-check each of some 2,000 dependencies again, to find
 * wrappers of printf. Its tool is given their compiled form instead, which a build with the same flags has cached.
 */
async function vet(module: string, flags: readonly string[]): Promise<void> {
  const fields = `-json=${Object.keys(packageSchema.shape)}`;
  const { stdout } = await runProcess("go", ["list", ...flags, "-deps", "-export", fields, "."], { cwd: module });
  const packages = stdout.split(/^(?=\{)/m).map((text) => packageSchema.parse(JSON.parse(text)));
  // A package is listed after all that it imports.
  const { ImportPath, Dir, GoFiles } = packageSchema.parse(packages.at(-1));
  const folder = temporaryFolder("vet");
  const unit = {
    ID: ImportPath,
    ImportPath,
    Compiler: "gc",
    GoFiles: GoFiles.map((file) => path.join(Dir, file)),
    ImportMap: Object.fromEntries(packages.map((it) => [it.ImportPath, it.ImportPath])),
    PackageFile: Object.fromEntries(packages.map((it) => [it.ImportPath, it.Export])),
    VetxOutput: path.join(folder, "facts"),
  };
  writeFileSync(path.join(folder, "vet.cfg"), JSON.stringify(unit));
  await runProcess("go", ["tool", "vet", path.join(folder, "vet.cfg")], { cwd: module });
}
