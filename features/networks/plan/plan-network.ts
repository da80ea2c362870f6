import type { Problem } from "../../../findings/problem";
import { rolloutOf } from "../../shared/plan/rollout";
import { type LiveNetwork, liveVersions, type OvnRole, ovnRoles } from "./live-network";
import { type NetworkMove, nextMove, type Situation } from "./next-move";
import { markHung, type Write, writeFor } from "./patches";
import { lacksAnything, lacksOnlyStamp, type NetworkTarget, type Pending, pendingChanges } from "./pending";
import { describeRollout, withinAllowance } from "./rollout";
import { networkRefusal, unsafeChanges } from "./unsafe-changes";
import { versionOrder } from "./version-order";
import { isMarkedHung, workloadName } from "./workload";

/** `update` is written next; `hold` has a change that must wait. */
export type Action = "update" | "hold" | "none";

export interface NetworkPlan extends Readonly<Record<OvnRole, Action>> {
  readonly pending: Pending;
  /** "nothing" if a problem is an error. */
  readonly move: NetworkMove;
  /** The one write to make before reading again. */
  readonly write: Write | undefined;
  readonly problems: readonly Problem[];
}

/** `stalled`: the caller has seen the nodes' status stand still for `hungAfterSeconds`. */
export function planNetwork(target: NetworkTarget, live: LiveNetwork, stalled = false): NetworkPlan {
  if (live.managed) return planManaged(target, live);
  const pending = pendingChanges(target, live);
  const refusals = pending.config ? unsafeChanges(target, live) : [];
  if (refusals.length > 0) return standStill(pending, refusals);
  const situation = { target, live, pending, hung: stalled || isMarkedHung(live.node) };
  const move = nextMove(situation);
  const action = (role: OvnRole): Action => {
    if (lacksOnlyStamp(pending[role]) || (move.do === "write" && move.roles.includes(role))) return "update";
    return lacksAnything(pending[role]) ? "hold" : "none";
  };
  const problems = [...versionWarnings(situation), ...rolloutWarnings(situation, move)];
  return { master: action("master"), node: action("node"), pending, move, write: nextWrite(situation, move), problems };
}

function nextWrite(situation: Situation, move: NetworkMove): Write | undefined {
  const unstamped = ovnRoles.find((role) => lacksOnlyStamp(situation.pending[role]));
  if (unstamped) return writeFor("stamp", unstamped, situation);
  if (isExcused(situation, move) && !isMarkedHung(situation.live.node)) return markHung(situation.live);
  return move.do === "write" ? writeFor(move.change, move.roles[0], situation) : undefined;
}

/** The move goes ahead only because the nodes' rollout of a release counts as hung. */
function isExcused(situation: Situation, move: NetworkMove): boolean {
  const { live, pending, hung } = situation;
  if (!hung || move.do === "wait" || (move.do === "write" && move.change !== "release")) return false;
  const node = rolloutOf(live.node);
  return !pending.node.release && node.progressing && withinAllowance(node);
}

function standStill(pending: Pending, problems: readonly Problem[]): NetworkPlan {
  const action = (role: OvnRole): Action => (pending[role].conversion || pending[role].release ? "hold" : "none");
  return {
    master: action("master"),
    node: action("node"),
    pending,
    move: { do: "nothing" },
    write: undefined,
    problems,
  };
}

function planManaged(target: NetworkTarget, live: LiveNetwork): NetworkPlan {
  const pending = pendingChanges(target, live);
  const code = "network-operator-manages";
  const message = "a cluster-network-operator manages this cluster, and would undo any write within minutes";
  const problems: Problem[] = [];
  if (pending.config) {
    const spec = JSON.stringify({ clusterNetwork: target.clusterNetwork, serviceNetwork: target.serviceNetwork });
    const fix =
      "Edit spec.clusterNetwork and spec.serviceNetwork of networks.config.openshift.io/cluster instead: " +
      `kubectl patch networks.config.openshift.io cluster --type=merge -p '{"spec":${spec}}'`;
    const unsafe = unsafeChanges(target, live);
    problems.push(...(unsafe.length > 0 ? unsafe : [networkRefusal(code, [], message, fix)]));
  }
  if (pending.master.release || pending.node.release) {
    const fix = "Remove release here, and edit spec.desiredUpdate of clusterversions.config.openshift.io/version.";
    problems.push(networkRefusal(code, ["release"], message, fix));
  }
  if (problems.length === 0) {
    const fix = "Make changes in networks.config.openshift.io/cluster, and keep this entry in step.";
    problems.push({ code, severity: "info", path: [], message, fix });
  }
  return standStill(pending, problems);
}

function versionWarnings({ target, live, pending }: Situation): Problem[] {
  const versions = liveVersions(live);
  const seen = `masters are at ${versions.master ?? "no known version"} and nodes at ${versions.node ?? "no known version"}`;
  if (!target.release) {
    if (versions.master === versions.node || !(pending.master.conversion && pending.node.conversion)) return [];
    const fix = "Set release to finish the upgrade from here, or wait for whoever began it.";
    return [
      { code: "ovn-upgrade-running", severity: "warning", path: [], message: `${seen}: an upgrade is running`, fix },
    ];
  }
  const order = versionOrder(versions, target.release.version);
  if (!("unordered" in order) || order.unordered === "same") return [];
  const message = `${seen}, which gives no order for ${target.release.version}: neither waits for the other`;
  const fix = "Check the release.openshift.io/version annotation of both workloads.";
  const code = order.unordered === "unknown" ? "ovn-versions-unknown" : "ovn-versions-inconsistent";
  return [{ code, severity: "warning", path: ["release", "version"], message, fix }];
}

function rolloutWarnings(situation: Situation, move: NetworkMove): Problem[] {
  const { live, pending } = situation;
  const problems: Problem[] = [];
  if (isExcused(situation, move)) {
    const message = `a hung rollout is near enough its end to count as done (${describeRollout(live.node)})`;
    const fix = "Mend or remove the nodes whose pods are stuck. A conversion waits for all of them.";
    problems.push({ code: "ovn-rollout-hung", severity: "warning", path: [], message, fix });
  }
  for (const role of ovnRoles) {
    const { spec } = live[role];
    const manual = spec?.paused
      ? "is paused"
      : spec?.updateStrategy?.type === "OnDelete" && "has the OnDelete strategy";
    if (!manual || !(pending[role].conversion || pending[role].release)) continue;
    const message = `${workloadName(live[role])} ${manual}, so its pods are not replaced by themselves`;
    const fix = "Let it roll, or replace its pods yourself before timeoutSeconds runs out.";
    problems.push({ code: "ovn-rollout-manual", severity: "warning", path: [], message, fix });
  }
  return problems;
}
