import { ClusterError } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import type { NetworkEntry } from "../../../config/networks";
import { isError } from "../../../findings/finding";
import { FindingsError } from "../../../findings/findings-error";
import { located } from "../../../findings/problem";
import type { Workload } from "../../../objects/workload";
import { rolloutOf } from "../../shared/plan/rollout";
import { drive, type Next } from "../../shared/write/drive";
import type { StepContext } from "../../shared/write/step";
import { reason } from "../plan/describe-plan";
import type { LiveNetwork } from "../plan/live-network";
import { configName, ovnNamespace } from "../plan/names";
import type { Write } from "../plan/patches";
import { planNetwork } from "../plan/plan-network";
import { readNetwork } from "../read/read-network";
import { stuckPods } from "../read/stuck-pods";

type Reporter = Pick<StepContext, "progress" | "log">;

/** Reads, asks the plan, and makes one write or waits, until the cluster is at the entry's target. */
export async function driveNetwork(client: KubeClient, entry: NetworkEntry, reporter: Reporter): Promise<void> {
  const driver = new Driver(client, entry, reporter);
  const { cluster, timeoutSeconds } = entry;
  const subject = `OVN-Kubernetes in cluster ${cluster}`;
  // The API server and its webhooks are reached over the network that is being changed.
  const options = { subject, timeoutSeconds, faultSeconds: timeoutSeconds, progress: reporter.progress };
  try {
    await drive(options, () => driver.look());
  } catch (error) {
    if (!(error instanceof ClusterError && driver.awaited)) throw error;
    const pods = await stuckPods(client, driver.awaited).catch(() => []);
    const advice = "Mend that and run `pulumi up` again: it goes on from here. To turn back, restore the old entry.";
    throw new ClusterError([error.message, ...pods, advice].join("\n"));
  }
  // The engine goes on showing the last progress line beside a finished resource.
  reporter.progress("nothing is left to wait for");
}

/** The plan has nothing to do under an operator, which must not pass for the end of a change that is half made. */
function takenOver(subject: string): FindingsError {
  const message = "a cluster-network-operator began to manage this cluster during the change, which is unfinished";
  const fix =
    "Put this entry's ranges into networks.config.openshift.io/cluster, or the operator goes back to its own. " +
    "Or make it Unmanaged, and run again.";
  return new FindingsError([{ code: "network-operator-manages", severity: "error", subject, message, fix }]);
}

class Driver {
  awaited: Workload | undefined;
  private hasWritten = false;
  private nodes = { state: "", since: 0 };
  private readonly warned = new Set<string>();

  constructor(
    private readonly client: KubeClient,
    private readonly entry: NetworkEntry,
    private readonly reporter: Reporter,
  ) {}

  async look(): Promise<Next<"finished">> {
    this.awaited = undefined;
    const subject = `cluster ${this.entry.cluster}`;
    const live = await readNetwork(this.client, subject);
    if (live.managed && this.hasWritten) throw takenOver(subject);
    const plan = planNetwork(this.entry, live, this.hasStalled(live.node));
    const findings = located(subject, () => undefined, plan.problems);
    if (findings.some(isError)) throw new FindingsError(findings.filter(isError));
    for (const { code, message, fix } of findings) {
      // The other warnings were in the plan that the stack printed.
      if (code !== "ovn-rollout-hung" || this.warned.has(code)) continue;
      this.warned.add(code);
      this.reporter.log("warning", `${message}. ${fix}`);
    }
    const { write } = plan;
    if (write) return { why: write.summary, write: () => this.write(write, live) };
    if (plan.move.do !== "wait") return { done: "finished" };
    this.awaited = live[plan.move.role];
    return { waiting: reason(live, plan) };
  }

  private async write({ to, patch, summary }: Write, live: LiveNetwork): Promise<void> {
    const workload = to === "config" ? undefined : live[to];
    const kind = workload
      ? { DaemonSet: kinds.daemonSet, Deployment: kinds.deployment }[workload.kind]
      : kinds.configMap;
    const ref = workload?.metadata ?? { namespace: ovnNamespace, name: configName };
    if (!(await this.client.mergePatch(kind, ref, patch))) return;
    this.hasWritten = true;
    this.reporter.log("info", summary);
  }

  /** The clock behind "hung", which only a running cluster-network-operator would keep otherwise. */
  private hasStalled(node: Workload): boolean {
    const state = JSON.stringify([node.metadata.generation, rolloutOf(node)]);
    if (state !== this.nodes.state) this.nodes = { state, since: performance.now() };
    return performance.now() - this.nodes.since >= this.entry.hungAfterSeconds * 1000;
  }
}
