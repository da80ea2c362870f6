import { cpSync, symlinkSync } from "node:fs";
import path from "node:path";
import { checkout } from "../../sandbox/folders";
import { runProcess } from "../../sandbox/processes";
import { preparePulumiHome, withoutAmbient } from "../../sandbox/pulumi/environment";
import { findNode, findTool } from "../../sandbox/tools/find-tool";
import { scratchFolder } from "../support/scratch";

/** Gives the tarball. Packing builds anew, which other tests must not see, so it happens in a copy. */
export async function pack() {
  const folder = scratchFolder();
  const leftOut = (source) => [".git", "dist", "node_modules"].includes(path.basename(source));
  cpSync(checkout, folder, { recursive: true, filter: (source) => !leftOut(source) });
  symlinkSync(path.join(checkout, "node_modules"), path.join(folder, "node_modules"));
  const { stdout } = await runProcess("npm", ["pack", "--silent"], { cwd: folder });
  return path.join(folder, stdout.trim().split("\n").pop());
}

/** The example program outside the checkout, where npm has installed `packages` from the registry, on that Node.js. */
export async function installExample(tarball, nodeVersion, packages) {
  const root = scratchFolder();
  const example = "examples/own-program";
  for (const part of [example, "landscapes/dev"]) {
    const filter = (source) => !["node_modules", "package-lock.json"].includes(path.basename(source));
    cpSync(path.join(checkout, part), path.join(root, part), { recursive: true, filter });
  }
  cpSync(tarball, path.join(root, path.basename(tarball)));
  const folder = path.join(root, example);
  const PATH = [await findNode(nodeVersion), process.env.PATH].join(path.delimiter);
  // The example's own test checks its types, so Pulumi need not do it again.
  const quick = { PULUMI_NODEJS_TRANSPILE_ONLY: "true" };
  const env = { ...withoutAmbient(process.env), ...preparePulumiHome(scratchFolder()), ...quick, PATH };
  const engine = await findTool("pulumi");
  const run = (command, args, cwd = ".") => runProcess(command, args, { cwd: path.join(folder, cwd), env });
  const offline = process.env.SHOOTWRIGHT_OFFLINE ? ["--offline"] : [];
  await run("npm", ["install", "--no-audit", "--no-fund", "--ignore-scripts", ...offline, ...packages]);
  return {
    folder,
    run,
    node: (...args) => run("node", args),
    shootwright: (...args) => run("node_modules/.bin/shootwright", args),
    pulumi: (args, cwd) => run(engine, ["--non-interactive", ...args], cwd),
  };
}
