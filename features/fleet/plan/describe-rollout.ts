import { error, type Finding, warning } from "../../../findings/finding";
import { instantText } from "../../maintenance/plan/time-window";
import { counted } from "../../shared/plan/counted";
import { someOf } from "../../shared/plan/some-of";
import type { RollState } from "./roll-state";
import type { Rollout } from "./rollout";
import { isProven, type Member, soakedAt } from "./waves";

export type MemberState = RollState["state"] | "pending" | "soaking";

/** A failure shows also while its correction is pending. */
export function memberState({ waves, now }: Rollout, member: Member): MemberState {
  const state = member.stored?.now.state;
  if (state === "failed" || state === "failing") return state;
  if (member.queued || !state) return "pending";
  return (soakedAt(waves[member.wave], member) ?? 0) > now ? "soaking" : state;
}

export function reasonOf({ stored }: Member): string | undefined {
  return stored && "why" in stored.now ? stored.now.why : undefined;
}

/** Without those that an earlier rollout has finished with. */
export function openMembers({ members }: Rollout): Member[] {
  return members.filter(({ queued, stored }) => queued || !stored?.closed || stored.now.state !== "done");
}

export interface Progress {
  readonly shoots: { readonly done: number; readonly total: number };
  readonly nodes: { readonly done: number; readonly total: number };
}

export function progressOf(members: readonly Member[]): Progress {
  const done = members.filter(({ queued, stored }) => !queued && stored?.now.state === "done");
  const nodes = (some: readonly Member[]): number =>
    some.reduce((sum, { queued, stored }) => sum + (queued?.nodes ?? stored?.nodes ?? 0), 0);
  return { shoots: { done: done.length, total: members.length }, nodes: { done: nodes(done), total: nodes(members) } };
}

export function progressText(members: readonly Member[]): string {
  const { shoots, nodes } = progressOf(members);
  return `${shoots.done} of ${counted(shoots.total, "shoot")} and ${nodes.done} of ${counted(nodes.total, "node")} done`;
}

/** One line: how far it is, and what happens now. */
export function headline(rollout: Rollout): string {
  return `${progressText(openMembers(rollout))}${activity(rollout)}`;
}

function activity(rollout: Rollout): string {
  const { step, waves, members } = rollout;
  if (step.next === "finish") return "";
  const wave = `; wave ${waves[step.wave]?.name}`;
  if (step.next === "start") return `${wave} can start ${someOf(step.shoots, 3)}`;
  if (step.next === "halt") return `${wave} is halted by ${someOf(step.shoots, 3)}`;
  const until = instantText(Math.ceil((step.until ?? 0) / 1000) * 1000);
  if (step.why === "soak") return `${wave} soaks until ${until}`;
  const own = members.filter((member) => member.wave === step.wave && reasonOf(member) !== undefined);
  const names = (some: readonly Member[]): string =>
    someOf(
      some.map(({ shoot }) => shoot),
      3,
    );
  if (step.why === "deferred") return `${wave} waits for ${names(own)}, until ${until} at most`;
  const failing = own.find(({ stored }) => stored?.now.state === "failing");
  if (failing) return `${wave} is held by ${failing.shoot}: ${reasonOf(failing)}`;
  return `${wave} rolls ${names(own.filter(({ stored }) => stored?.now.state === "rolling"))}`;
}

const QUIET: readonly MemberState[] = ["pending", "soaking", "done"];
const MOST_DETAILS = 10;

/** The headline, a line for each wave, and one for each shoot that rolls or is held up. Empty without a rollout. */
export function rolloutLines(rollout: Rollout): string[] {
  const members = openMembers(rollout);
  if (members.length === 0) return [];
  const waves = rollout.waves.flatMap(({ name, soak, maxShoots, maxNodes }, index) => {
    const own = members.filter(({ wave }) => wave === index);
    if (own.length === 0) return [];
    const bounds = [maxShoots && counted(maxShoots, "shoot"), maxNodes && counted(maxNodes, "node")].filter(Boolean);
    const pace = [bounds.length > 0 && `at most ${bounds.join(" and ")} at once`, soak && `soak ${soak}`].filter(
      Boolean,
    );
    const inState = (state: MemberState): string[] =>
      own.filter((member) => memberState(rollout, member) === state).map(({ shoot }) => shoot);
    const told = own.filter((member) => !QUIET.includes(memberState(rollout, member)));
    return [
      `  wave ${name}${pace.length > 0 ? ` (${pace.join(", ")})` : ""}: ${progressText(own)}`,
      ...told.slice(0, MOST_DETAILS).map((it) => `    ${it.shoot} ${memberState(rollout, it)}: ${reasonOf(it)}`),
      ...(told.length > MOST_DETAILS ? [`    and ${told.length - MOST_DETAILS} more`] : []),
      ...(["soaking", "pending"] as const).flatMap((state) =>
        inState(state).length > 0 ? `    ${state}: ${someOf(inState(state).sort(), 6)}` : [],
      ),
    ];
  });
  return [`Rollout: ${headline(rollout)}`, ...waves];
}

/** One for each shoot that holds the rollout up with an error. */
export function failures({ members }: Rollout): Finding[] {
  return members.flatMap(({ shoot, stored }) => {
    if (stored?.now.state !== "failed" && stored?.now.state !== "failing") return [];
    const [what, mend] =
      stored.now.state === "failed"
        ? ["has failed", "mend the cause and annotate the Shoot with gardener.cloud/operation=retry"]
        : ["is failing", "mend the cause"];
    const fix = `Correct or revert its manifest, or ${mend}. Then run \`pulumi up\` again.`;
    return error("rollout-halted", shoot, `it ${what}, which halts the shoots after it: ${stored.now.why}`, fix);
  });
}

/** The waves before the one that starts now, where they changed shoots and none of those runs the change yet. */
export function unprovenWaves(rollout: Rollout): Finding[] {
  const { step, waves } = rollout;
  if (step.next !== "start") return [];
  return waves.slice(0, step.wave).flatMap(({ name }, index) => {
    const own = openMembers(rollout).filter(({ wave }) => wave === index);
    if (own.length === 0 || isProven(own)) return [];
    const shoots = someOf(own.map((member) => `${member.shoot} is ${memberState(rollout, member)}`));
    const fix = "Keep a shoot in this wave that is awake and not confined to its window.";
    return warning(
      "wave-unproven",
      `wave ${name}`,
      `the next wave starts, though no node here runs the change: ${shoots}`,
      fix,
    );
  });
}
