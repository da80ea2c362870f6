import assert from "node:assert/strict";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { note, ScratchLandscape, showPulumi, step } from "../example-kit";
import { Workspace } from "../pulumi/workspace";
import { devKubeconfig, startDevSeed } from "../seed/dev-seed";
import type { Seed } from "../seed/seed";

const [FROM, TO] = ["1.140.5", "1.155.2"];

/** Takes the dev landscape to a Gardener that has no pool-hashes secret any more, and replaces no node on the way. */
export async function play(): Promise<void> {
  const landscape = new ScratchLandscape("dev");
  const [seed, workspace] = await step("Start a seed: etcd, kube-apiserver and a stand-in OS extension", () =>
    Promise.all([startDevSeed(), Workspace.create({ landscape: landscape.path() })]),
  );
  landscape.connect(devKubeconfig, seed);
  const up = (): Promise<unknown> => showPulumi(workspace, ["up", "--yes", "--skip-preview", "--suppress-progress"]);

  await step(`Apply the dev landscape at Gardener ${FROM}`, up);
  const before = await configsOf(seed);
  await step(`Raise gardenerVersion to ${TO}, and preview`, () => {
    landscape.edit("landscape.yaml", `gardenerVersion: ${FROM}`, `gardenerVersion: ${TO}`);
    return showPulumi(workspace, ["preview", "--suppress-progress"]);
  });
  await step("Apply the upgrade", up);
  await step("Compare the OperatingSystemConfigs", async () => {
    const after = await configsOf(seed);
    const line = ({ name, agent }: Config, at: number): string => `${name}: ${before[at]?.agent} -> ${agent}`;
    note(after.map(line).join("\n"));
    assert.deepEqual(
      after,
      before.map(({ name }) => ({ name, agent: `v${TO}` })),
    );
    note(`The keys are the same, so no pool rolls. The nodes get the agent of ${TO} while they run.`);
  });
  await seed.stop();
}

interface Config {
  readonly name: string;
  /** The tag of the node agent's image. */
  readonly agent: string | undefined;
}

/** Those for running nodes. In the others, the image stands inside an encoded script. */
async function configsOf({ client }: Seed): Promise<Config[]> {
  const configs = await listAll(client, kinds.operatingSystemConfig);
  return configs
    .filter(({ metadata }) => metadata.name.endsWith("-original"))
    .map(({ metadata, spec }) => ({
      name: metadata.name,
      agent: /node-agent:(v[\d.]+)/.exec(JSON.stringify(spec))?.[1],
    }));
}
