import { note, showPulumi, step } from "../example-kit";
import { Rehearsal } from "../migration/rehearsal";
import { Workspace } from "../pulumi/workspace";
import { clusterTools, fetchTools } from "../tools/find-tool";
import { findKubernetesProvider } from "../tools/kubernetes-provider";

/** Moves a legacy garden with real data to the stand-in operator in the same cluster, stage by stage. */
export async function play(): Promise<void> {
  await step("Get the tools", async () => {
    await fetchTools(["pulumi", "etcdctl", ...clusterTools], note);
    await findKubernetesProvider(note);
  });
  const rehearsal = await step("Start a legacy garden: a real kube-apiserver on a real etcd", () => Rehearsal.start());
  const { landscape, secrets } = rehearsal;
  const workspace = await Workspace.create({ landscape: landscape.path(), secrets, kubernetesProvider: true });
  const up = (before: string, until: string): Promise<unknown> => {
    landscape.edit("landscape.yaml", `until: ${before}`, `until: ${until}`);
    note(`until: ${until}`);
    return showPulumi(workspace, ["up", "--yes", "--skip-preview"]);
  };

  await step("Preview with a Garden that would lock every old token out", async () => {
    const [right, wrong] = ['acceptedIssuers: ["https://kubernetes.default.svc"]', "acceptedIssuers: []"];
    landscape.edit("garden.yaml", right, wrong);
    const { status } = await showPulumi(workspace, ["preview"], { mayFail: true });
    if (status === 0) throw new Error("the preflight should have refused");
    landscape.edit("garden.yaml", wrong, right);
  });
  await step("Prepare, with no downtime", () => up("prepare", "prepare"));
  await step("Cut over, verify and switch", () => up("prepare", "switch"));
  await step("Retire the legacy control plane", () => up("switch", "retire"));
  await rehearsal.stop();
  if (rehearsal.overlapped) throw new Error("the two ETCDs ran at the same time");
  note("The two ETCDs never ran at the same time.");
}
