import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { KubeClient } from "../../cluster/kube-client";
import { pathIn } from "../../config/landscape";
import { readLandscape } from "../../config/read-landscape";
import { FindingsError } from "../../findings/findings-error";
import { version } from "../../package.json";
import { runCommand } from "../command";
import { afterEachUp } from "../example-kit";
import { checkout } from "../folders";
import type { Workspace } from "../pulumi/workspace";
import { dumpCluster } from "./cluster-contents";

// `npm run store -- NAME` plays an example, and keeps what its last `pulumi up` left for test/stacks/stored.cluster.ts.
runCommand(async () => {
  const name = process.argv[2] ?? "dev";
  const target = path.join(checkout, "test", "fixtures", "stored", version, name);
  if (existsSync(target))
    throw new Error(
      `${target} exists. Raise the version in package.json, or remove the folder if it was never released.`,
    );
  afterEachUp((workspace) => store(workspace, target));
  const example: { play(): Promise<void> } = require(`../examples/${name}.ts`);
  await example.play();
});

/** The engine notes where in the source each resource was declared, by the paths of this machine. */
function withoutSourcePaths(key: string, value: unknown): unknown {
  return key === "sourcePosition" || key === "stackTrace" ? undefined : value;
}

async function store(workspace: Workspace, target: string): Promise<void> {
  const file = (await workspace.must("config", "get", "landscape")).stdout.trim();
  const { value: landscape, findings } = readLandscape(file);
  if (!landscape) throw new FindingsError(findings);
  const landscapes = path.dirname(landscape.folder);
  rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  cpSync(landscapes, path.join(target, "landscapes"), {
    recursive: true,
    filter: (source) => !/(\.kubeconfig|snapshot\.yaml|offline\.yaml|\.enc)$/.test(source),
  });

  // The test puts the landscape files into the project's folder.
  const write = (name: string, text: string): void =>
    writeFileSync(
      path.join(target, name),
      text.replaceAll(landscapes, "landscapes").replaceAll(path.relative(workspace.folder, landscapes), "landscapes"),
    );
  write("state.json", JSON.stringify(JSON.parse((await workspace.must("stack", "export")).stdout, withoutSourcePaths)));
  write("Pulumi.dev.yaml", readFileSync(path.join(workspace.folder, "Pulumi.dev.yaml"), "utf8"));
  for (const [cluster, { kubeconfig }] of Object.entries(landscape.spec.clusters)) {
    if (typeof kubeconfig !== "string") continue;
    const client = await KubeClient.open(cluster, { path: pathIn(landscape, kubeconfig) });
    write(`${cluster}.jsonl`, (await dumpCluster(client)).map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    client.close();
  }
}
