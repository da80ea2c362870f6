import { note, ScratchLandscape, showPulumi, step } from "../example-kit";
import { Workspace } from "../pulumi/workspace";
import { startOperator } from "../stand-ins/operator";
import { startRuntimeCluster } from "../stand-ins/operator-runtime";
import { clusterTools, fetchTools } from "../tools/find-tool";
import { findKubernetesProvider } from "../tools/kubernetes-provider";

/** Installs the operator and a Garden, is refused an upgrade that skips a minor, and makes the right one. */
export async function play(): Promise<void> {
  const landscape = new ScratchLandscape("operator");
  await step("Get the tools", async () => {
    await fetchTools(["pulumi", ...clusterTools], note);
    await findKubernetesProvider(note);
  });
  const secrets = { backupAccessKey: "not-a-real-key" };
  const [cluster, workspace] = await step("Start a runtime cluster, with stand-ins for kubelet and operator", () =>
    Promise.all([
      startRuntimeCluster(),
      Workspace.create({ landscape: landscape.path(), secrets, kubernetesProvider: true }),
    ]),
  );
  startOperator(cluster);
  landscape.connect("runtime.kubeconfig", cluster);
  const up = ["up", "--yes", "--skip-preview"];
  const edit = (before: string, after: string): void => {
    landscape.edit("landscape.yaml", before, after);
    note([`- ${before.trim()}`, after && `+ ${after}`].filter(Boolean).join("\n"));
  };

  await step("Install Gardener 1.140.5", () => showPulumi(workspace, up));
  await step("Preview an upgrade that skips a minor", async () => {
    edit("  new: true\n", "");
    edit("gardenerVersion: 1.140.5", "gardenerVersion: 1.142.0");
    const { status } = await showPulumi(workspace, ["preview"], { mayFail: true });
    if (status === 0) throw new Error("the preview should have been refused");
  });
  await step("Upgrade by one minor", () => {
    edit("gardenerVersion: 1.142.0", "gardenerVersion: 1.141.2");
    return showPulumi(workspace, up);
  });
  await cluster.stop();
}
