import { kinds } from "../../cluster/kinds";
import type { KubeClient } from "../../cluster/kube-client";
import { listAll } from "../../cluster/object-source";
import { startCluster } from "../cluster/cluster";
import { note, ScratchLandscape, showPulumi, step } from "../example-kit";
import { Workspace } from "../pulumi/workspace";
import { cloudShoot, createAll, deleteClass, encoded, machineClass, madeUpLogin, setSource } from "../seed/cloud-shoot";
import { standInMachineDeletion } from "../stand-ins/machine-controller";
import { clusterTools, fetchTools } from "../tools/find-tool";

const namespace = "shoot--dev--shop";
const [outgoing, incoming] = ["cpu-z1-91931", "cpu-z1-4be07"];
const [revoked, current] = [madeUpLogin("aws", "revoked"), madeUpLogin("aws", "current")];

/** Keys are rotated in the middle of a rollout, the outgoing machine hangs, and `pulumi up` frees it. */
export async function play(): Promise<void> {
  const landscape = new ScratchLandscape("credentials");
  await step("Get the tools", () => fetchTools(["pulumi", ...clusterTools], note));
  const [seed, workspace] = await step("Start a seed: etcd and kube-apiserver", () =>
    Promise.all([startCluster({ controllers: [] }), Workspace.create({ landscape: landscape.path() })]),
  );
  landscape.connect("seed.kubeconfig", seed);
  const { client } = seed;
  await step(`Begin a rollout in ${namespace}, from class ${outgoing} to ${incoming}`, async () => {
    const classes = [outgoing, incoming].flatMap((name) =>
      machineClass(namespace, name, { data: revoked.inClass, machine: true }),
    );
    await createAll(client, [...cloudShoot(namespace, "aws", revoked.source), ...classes]);
    await deleteClass(client, namespace, outgoing);
    await showMachines(client);
  });
  await step("Rotate the keys and revoke the old ones; like Gardener, refresh only the wanted class", async () => {
    await setSource(client, namespace, current.source);
    await client.mergePatch(kinds.secret, { namespace, name: incoming }, { data: encoded(current.inClass) });
    await expectStuck(client, 1);
  });
  await step("Preview", () => showPulumi(workspace, ["preview"]));
  await step("Mend the outgoing class", () => showPulumi(workspace, ["up", "--yes", "--skip-preview"]));
  await step("Let the rollout finish", () => expectStuck(client, 0));
  await seed.stop();
}

async function expectStuck(client: KubeClient, expected: number): Promise<void> {
  const stuck = await standInMachineDeletion(client, { namespace, provider: "aws", validGeneration: "current" });
  const outcome =
    stuck.length > 0 ? `cannot delete ${stuck.join(", ")}: the cloud refuses its keys` : "nothing is stuck";
  note(`stand-in machine-controller-manager: ${outcome}`);
  await showMachines(client);
  if (stuck.length !== expected) throw new Error(`${stuck.length} machines are stuck, and not ${expected}`);
}

async function showMachines(client: KubeClient): Promise<void> {
  for (const { metadata } of await listAll(client, kinds.machine, { namespace })) {
    note(`machine ${metadata.name}: ${metadata.deletionTimestamp ? "terminating" : "running"}`);
  }
}
