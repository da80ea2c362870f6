import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { kinds } from "../../cluster/kinds";
import { listAll } from "../../cluster/object-source";
import { note, ScratchLandscape, showPulumi, step } from "../example-kit";
import { Workspace } from "../pulumi/workspace";
import { devLandscape, startDevSeed } from "../seed/dev-seed";
import type { Seed } from "../seed/seed";

/** Moves a shoot whose pools are on hash version 1 to a seed whose latest is 2, without a roll. */
export async function play(): Promise<void> {
  const landscape = new ScratchLandscape("seed-move");
  cpSync(devLandscape, landscape.path("../dev"), { recursive: true });
  const [old, next, workspace] = await step("Start two seeds, each with a stand-in OS extension", () =>
    Promise.all([startDevSeed(), startDevSeed(), Workspace.create({ landscape: landscape.path() })]),
  );
  landscape.connect("old.kubeconfig", old);
  landscape.connect("new.kubeconfig", next);
  const up = (): Promise<unknown> => showPulumi(workspace, ["up", "--yes", "--skip-preview"]);

  await step("Apply the shoot to the old seed", up);
  const before = await configNames(old);
  await step("List it under the new seed, with migrateFrom", () => {
    cpSync(landscape.path("moved.yaml"), landscape.path());
    return up();
  });
  await step("Compare the OperatingSystemConfigs", async () => {
    const [left, after] = [await configNames(old), await configNames(next)];
    note(["old seed, before:", ...before, "new seed, after:", ...after].join("\n"));
    assert.deepEqual({ left, after }, { left: [], after: before });
    note("The keys are the same, so no pool rolls. The old seed has no config left.");
  });
  await Promise.all([old.stop(), next.stop()]);
}

async function configNames({ client }: Seed): Promise<string[]> {
  return (await listAll(client, kinds.operatingSystemConfig)).map(({ metadata }) => `  ${metadata.name}`);
}
