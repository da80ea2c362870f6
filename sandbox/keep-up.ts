import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { lock } from "proper-lockfile";
import { runCommand } from "./command";
import { note, step } from "./example-kit";
import { checkout, temporaryFolder } from "./folders";
import { keepGardenUp } from "./garden/keep-up";
import { runProcess } from "./processes";
import { isAmbient, preparePulumiHome, shellWord, withoutAmbient } from "./pulumi/environment";
import { devKubeconfig, devLandscape, startDevSeed } from "./seed/dev-seed";
import { clusterTools, fetchTools, findOnPath, findTool } from "./tools/find-tool";

const usage = "Usage: npm run sandbox, or npm run sandbox -- garden [MANIFEST...]";

runCommand(async () => {
  const args = process.argv.slice(2);
  const [name, ...manifests] = args;
  if (args.includes("--help") || args.includes("-h")) return console.log(usage);
  if (name !== undefined && name !== "garden") throw new Error(`There is no sandbox "${name}".\n${usage}`);
  await (name ? keepGardenUp(manifests) : keepSeedUp());
  // The servers keep this process alive.
  await new Promise(() => {});
});

async function keepSeedUp(): Promise<void> {
  const kubeconfig = path.join(devLandscape, devKubeconfig);
  await lock(kubeconfig, { realpath: false, onCompromised: () => {} }).catch((error) => {
    if (error.code !== "ELOCKED") throw error;
    throw new Error("This checkout has a sandbox up already. End it with Ctrl-C; after a kill -9, wait 10 s.");
  });
  process.once("exit", () => rmSync(kubeconfig, { force: true }));
  await step("Get the tools", () => fetchTools(["pulumi", "kubectl", ...clusterTools], note));
  const seed = await step("Start a seed: etcd, kube-apiserver and a stand-in OS extension", () => startDevSeed());
  copyFileSync(seed.kubeconfig, kubeconfig);

  const folder = temporaryFolder("pulumi");
  const variables = { ...preparePulumiHome(folder), KUBECONFIG: seed.kubeconfig };
  await step("Create the stack dev in a scratch backend", async () => {
    const env = { ...withoutAmbient(process.env), ...variables };
    await runProcess(await findTool("pulumi"), ["stack", "init", "dev", "--non-interactive"], { cwd: checkout, env });
  });

  const script = await shellScript(variables);
  const file = path.join(folder, "env.sh");
  writeFileSync(file, script);
  console.log(`\nThe sandbox is up. In another shell, run\n\n    . ${file}\n\nwhich does this:\n`);
  note(script);
  console.log("Then try `pulumi up` and `kubectl get osc -A`, edit landscapes/dev/shoots/shop.yaml,");
  console.log("and run `pulumi preview --diff`. Ctrl-C here ends the sandbox and discards its state.");
}

async function shellScript(variables: Readonly<Record<string, string>>): Promise<string> {
  const folders: string[] = [];
  for (const tool of ["pulumi", "kubectl"] as const) {
    const executable = await findTool(tool);
    if (executable !== findOnPath(tool)) folders.push(path.dirname(executable));
  }
  const ambient = Object.keys(process.env).filter((name) => isAmbient(name) && !(name in variables));
  return [
    `cd ${shellWord(checkout)}`,
    ...(ambient.length > 0 ? [`unset ${ambient.join(" ")}`] : []),
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    ...(folders.length > 0 ? [`export PATH=${shellWord(folders.join(path.delimiter))}:"$PATH"`] : []),
    "",
  ].join("\n");
}
