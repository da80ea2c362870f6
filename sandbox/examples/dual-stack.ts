import { setTimeout as sleep } from "node:timers/promises";
import { note, ScratchLandscape, showPulumi, step } from "../example-kit";
import { ovnKubeconfig, startOvnCluster } from "../ovn/ovn-cluster";
import { Workspace } from "../pulumi/workspace";
import type { Pod } from "../stand-ins/pod-status";
import { clusterTools, fetchTools } from "../tools/find-tool";

const podStartMs = 200;

/** Asks for IPv6 and a new release at once, and shows in which order the pods were replaced. */
export async function play(): Promise<void> {
  const landscape = new ScratchLandscape("dual-stack");
  const started: string[] = [];
  const onStart = (pod: Pod): Promise<undefined> => {
    started.push(describePod(pod));
    return sleep(podStartMs, undefined);
  };
  await step("Get the tools", () => fetchTools(["pulumi", ...clusterTools], note));
  const [cluster, workspace] = await step("Start an IPv4 cluster: real controllers, and a stand-in kubelet", () =>
    Promise.all([startOvnCluster({ onStart }), Workspace.create({ landscape: landscape.path() })]),
  );
  landscape.connect(ovnKubeconfig, cluster);
  started.length = 0;
  await step("Preview IPv6 and release 4.7.1, asked for together", () => showPulumi(workspace, ["preview"]));
  await step("Convert, then upgrade", () => showPulumi(workspace, ["up", "--yes", "--skip-preview"]));
  await step("List the pods in the order in which they started", () => note(started.join("\n")));
  await step("Preview again", () => showPulumi(workspace, ["preview", "--expect-no-changes"]));
  await cluster.stop();
}

function describePod({ metadata, spec }: Pod): string {
  const mode = metadata.annotations?.["networkoperator.openshift.io/ip-family-mode"];
  return `${metadata.labels?.app?.padEnd(14)}  ${spec.nodeName}  ${mode}  ${spec.containers[0]?.image}`;
}
