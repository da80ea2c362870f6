import { note, showPulumi, showShootwright, step } from "../example-kit";
import { temporaryFolder } from "../folders";
import { toolFlags } from "../migration/offline-landscape";
import { Rehearsal } from "../migration/rehearsal";
import { takeSnapshot } from "../migration/snapshot-store";
import { Workspace } from "../pulumi/workspace";
import { clusterTools, fetchTools } from "../tools/find-tool";
import { findKubernetesProvider } from "../tools/kubernetes-provider";

/** Moves a legacy garden with real data to the stand-in operator in the same cluster, goes back, and moves it again. */
export async function play(): Promise<void> {
  await step("Get the tools", async () => {
    await fetchTools(["pulumi", "etcdctl", ...clusterTools], note);
    await findKubernetesProvider(note);
  });
  const rehearsal = await step("Start a legacy garden: a real kube-apiserver on a real etcd", () => Rehearsal.start());
  await draftAndRehearse(rehearsal);
  await move(rehearsal);
  await rehearsal.stop();
  if (rehearsal.overlapped) throw new Error("the two ETCDs ran at the same time");
  note("The two ETCDs never ran at the same time.");
}

async function draftAndRehearse({ landscape, legacySide }: Rehearsal): Promise<void> {
  await step("Draft a Garden and a landscape file from the legacy control plane", async () => {
    await showShootwright(["draft", "--kubeconfig", "legacy.kubeconfig", "--to", "draft"], landscape.folder);
    note("The next steps use the files of landscapes/migration, in which those gaps are filled.");
  });
  await step("Rehearse on a backup", async () => {
    if (!legacySide.etcd) throw new Error("legacy ETCD does not run");
    const backup = temporaryFolder("backup");
    await takeSnapshot(legacySide.etcd, backup, false);
    const args = ["rehearse", "--landscape", "landscape.yaml", "--backup", backup, ...(await toolFlags())];
    await showShootwright(args, landscape.folder);
  });
}

async function move({ landscape, secrets }: Rehearsal): Promise<void> {
  const workspace = await Workspace.create({ landscape: landscape.path(), secrets, kubernetesProvider: true });
  const edit = (file: string, before: string, after: string): void => {
    landscape.edit(file, before, after);
    note(`${file}: ${after.split("\n").at(-1)}`);
  };
  let goal = "until: prepare";
  const aim = (next: string): void => {
    edit("landscape.yaml", goal, next);
    goal = next;
  };
  const up = (next = goal): Promise<unknown> => {
    if (next !== goal) aim(next);
    return showPulumi(workspace, ["up", "--yes", "--skip-preview"]);
  };

  await step("Preview with a Garden that would lock every old token out", async () => {
    const [right, wrong] = ['acceptedIssuers: ["https://kubernetes.default.svc"]', "acceptedIssuers: []"];
    edit("garden.yaml", right, wrong);
    const { status } = await showPulumi(workspace, ["preview"], { mayFail: true });
    if (status === 0) throw new Error("the preflight should have refused");
    edit("garden.yaml", wrong, right);
  });
  await step("Prepare, cut over and verify", () => up("until: cutOver"));
  await step("Roll back, which loses nothing yet", () => up("rollback: true"));
  await step("Approve what a second attempt clears away, and clear it", async () => {
    aim("until: switch");
    edit("garden.yaml", "bucketName: garden-etcd", "bucketName: garden-etcd/second");
    const { output } = await showPulumi(workspace, ["preview"], { mayFail: true });
    const [id] = /retry:garden@\w{8}/.exec(output) ?? [];
    if (!id) throw new Error("the preview should have asked for an approval");
    edit("landscape.yaml", "kind: Landscape", `kind: Landscape\nrolls: { approved: ["${id}"] }`);
    await up();
  });
  await step("Try again: cut over, verify and switch", () => up());
  await step("Retire the legacy control plane", () => up("until: retire"));
}
