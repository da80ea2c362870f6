import type { Release } from "../../../config/networks";
import { type Rollout, rolloutOf } from "../../shared/plan/rollout";
import { type LiveNetwork, liveVersions, type OvnRole, ovnRoles } from "./live-network";
import { liveModeOf, type NetworkTarget, type Pending } from "./pending";
import { withinAllowance } from "./rollout";
import { rolloutKindOf } from "./rollout-mark";
import { versionOrder } from "./version-order";
import { annotationOf, templateAnnotationOf } from "./workload";

export type NetworkChange = "conversion" | "release" | "stamp";

interface Reasoned {
  readonly why: string;
  /** Set while a conversion waits for an upgrade, against the usual precedence. */
  readonly upgradeFirst?: true;
}

/** The one thing to do now. Of several `roles`, which need no order, the first is written and the rest follow at once. */
export type NetworkMove =
  | (Reasoned & {
      readonly do: "write";
      readonly change: NetworkChange;
      readonly roles: readonly [OvnRole, ...OvnRole[]];
    })
  | (Reasoned & { readonly do: "wait"; readonly role: OvnRole })
  | { readonly do: "nothing" };

export interface Situation {
  readonly target: NetworkTarget;
  readonly live: LiveNetwork;
  readonly pending: Pending;
  /** The nodes' rollout has stood still for too long. Masters get no such allowance. */
  readonly hung: boolean;
}

type Facts = Situation & Readonly<Record<OvnRole, Rollout>>;

const mastersFirst = "masters are converted before nodes";
const upgradeFirst = "a running upgrade finishes before a conversion starts";
const conversionFirst = "a conversion finishes before the release changes";

const wait = (role: OvnRole, why: string): NetworkMove => ({ do: "wait", role, why });
const write = (change: NetworkChange, role: OvnRole, why: string): NetworkMove => ({
  do: "write",
  change,
  roles: [role],
  why,
});

export function nextMove(situation: Situation): NetworkMove {
  const { target, live, pending } = situation;
  const facts = { ...situation, master: rolloutOf(live.master), node: rolloutOf(live.node) };
  if (pending.master.conversion || pending.node.conversion) {
    return isConverting(facts) ? continueConversion(facts) : startConversion(facts);
  }
  if (target.release && (pending.master.release || pending.node.release)) {
    return awaitConversion(facts) ?? changeRelease(facts, target.release);
  }
  const [first, ...rest] = ovnRoles.filter((role) => pending[role].stamp);
  if (!first) return finish(facts);
  return { do: "write", change: "stamp", roles: [first, ...rest], why: "recording the mode restarts no pod" };
}

function conversionsDiffer({ live, pending }: Facts): boolean {
  return (
    pending.master.conversion !== pending.node.conversion ||
    liveModeOf(live.master, live) !== liveModeOf(live.node, live) ||
    templateAnnotationOf(live.master, "revision") !== templateAnnotationOf(live.node, "revision")
  );
}

function releasesDiffer({ live, pending }: Facts): boolean {
  return (
    annotationOf(live.master, "version") !== annotationOf(live.node, "version") ||
    pending.master.release !== pending.node.release
  );
}

function isConverting(facts: Facts): boolean {
  const lastWritten = ovnRoles.every((role) => rolloutKindOf(facts.live[role]) === "conversion");
  return conversionsDiffer(facts) || (lastWritten && ovnRoles.some((role) => facts[role].progressing));
}

/** Also turns a conversion round, which must be possible when it is stuck. */
function continueConversion(facts: Facts): NetworkMove {
  const { pending, master, node, hung } = facts;
  if (!pending.node.conversion) return write("conversion", "master", "the masters must catch up with the nodes");
  // A node pod that starts now reads the shared ConfigMap, and would have its new ranges before the masters.
  const nodesStarting = conversionsDiffer(facts) ? node.replacing : node.progressing;
  if (nodesStarting && !hung) return wait("node", "the nodes' running rollout finishes, or hangs, first");
  if (pending.master.conversion) return write("conversion", "master", mastersFirst);
  if (master.progressing || master.available === 0) return wait("master", mastersFirst);
  return write("conversion", "node", "the masters are converted");
}

function startConversion(facts: Facts): NetworkMove {
  const { target } = facts;
  const split = releasesDiffer(facts);
  if (target.release && split) {
    const move = changeRelease(facts, target.release);
    return move.do === "nothing" ? move : { ...move, upgradeFirst: true, why: `${upgradeFirst}; ${move.why}` };
  }
  const busy = ovnRoles.find((role) => facts[role].progressing);
  if (busy) return wait(busy, `${upgradeFirst}, and so does any other rollout`);
  if (split) return wait("master", `${upgradeFirst}, and the workloads' versions differ`);
  return write("conversion", "master", mastersFirst);
}

/** A rollout of unknown kind may be the end of a conversion. One of a release may be overtaken, to mend it. */
function awaitConversion(facts: Facts): NetworkMove | undefined {
  const { live, node, hung } = facts;
  const blocks = (role: OvnRole): boolean => {
    const kind = rolloutKindOf(live[role]);
    if (!facts[role].progressing || kind === "release") return false;
    if (kind === "conversion") return !ovnRoles.some((other) => rolloutKindOf(live[other]) === "release");
    return !releasesDiffer(facts) && !(role === "node" && hung && !node.replacing);
  };
  const role = ovnRoles.find(blocks);
  return role && wait(role, conversionFirst);
}

function changeRelease(facts: Facts, release: Release): NetworkMove {
  const { live, pending } = facts;
  const order = versionOrder(liveVersions(live), release.version);
  if ("unordered" in order) {
    const lacking: [OvnRole, ...OvnRole[]] = pending.node.release ? ["node"] : ["master"];
    if (pending.node.release && pending.master.release) lacking.push("master");
    return { do: "write", change: "release", roles: lacking, why: "the versions call for no order" };
  }
  const { first } = order;
  const why = first === "node" ? "nodes go first on an upgrade" : "masters go first on a downgrade";
  if (pending[first].release) return write("release", first, why);
  if (facts[first].progressing && !(first === "node" && nodesExcused(facts))) return wait(first, why);
  return write("release", first === "node" ? "master" : "node", why);
}

function nodesExcused({ live, node, hung }: Facts): boolean {
  return hung && withinAllowance(node) && rolloutKindOf(live.node) !== "conversion";
}

/** Everything is written. A pod that is merely down is not our business unless we began the rollout. */
function finish(facts: Facts): NetworkMove {
  const unfinished = (role: OvnRole): boolean => {
    if (role === "node" && nodesExcused(facts)) return false;
    return rolloutKindOf(facts.live[role]) ? facts[role].progressing : facts[role].replacing;
  };
  const role = ovnRoles.find(unfinished);
  return role ? wait(role, "the last rollout is not finished") : { do: "nothing" };
}
