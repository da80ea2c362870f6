import type { Wave } from "../../../config/fleet";
import { parseDuration } from "../../../gardener/duration";
import type { Shoot } from "../../../objects/shoot";
import { matchesShoot } from "../../shared/plan/match-shoot";
import type { Roll } from "./marks";
import type { RollState } from "./roll-state";

/** A window comes once a day, and lasts six hours at most. */
const DEFAULT_PATIENCE = "30h";

/** The waves of the landscape file, and one for the shoots that none of them matches. */
export function withRest(waves: readonly Wave[]): Wave[] {
  return [...waves, { name: "rest" }];
}

/** An index into `withRest(waves)`. */
export function waveOf(waves: readonly Wave[], shoot: Shoot): number {
  return withRest(waves).findIndex(({ match }) => matchesShoot(match, shoot));
}

export function milliseconds(duration: string | undefined): number {
  return Number(parseDuration(duration ?? "0") ?? 0n) / 1e6;
}

/** A disruptive change that is not stored yet. */
export interface Queued {
  readonly nodes: number;
  /** It will keep its place within the bounds until its window, so it goes after the others. */
  readonly inWindow?: boolean | undefined;
  /** This run may not write it. The later waves wait for it all the same. */
  readonly blocked?: boolean | undefined;
}

/** A shoot of a rollout. With both parts, a newer change follows or corrects the stored one. */
export interface Member {
  readonly shoot: string;
  readonly wave: number;
  readonly queued?: Queued | undefined;
  readonly stored?: (Roll & { readonly now: RollState }) | undefined;
}

export type Step =
  | { readonly next: "start"; readonly wave: number; readonly shoots: readonly string[] }
  /** `until` is set if nothing rolls, and only time or a window can end the wait. */
  | { readonly next: "wait"; readonly wave: number; readonly why: Pause; readonly until?: number }
  /** Nothing moves without a person: these have failed, or may not be written. */
  | { readonly next: "halt"; readonly wave: number; readonly shoots: readonly string[] }
  /** Nothing is queued, and nothing rolls. */
  | { readonly next: "finish" };

export type Pause = "rolling" | "soak" | "deferred";

export function soakedAt(wave: Wave | undefined, { stored }: Member): number | undefined {
  return stored?.now.state === "done" ? stored.now.healthySince + milliseconds(wave?.soak) : undefined;
}

/** False once its own rollout is over and its soak too: what happens to it then is no matter for the next one. */
export function isWatched(wave: Wave | undefined, roll: Roll, now: number): boolean {
  return !roll.closed || now < Date.parse(roll.healthySince ?? roll.written) + milliseconds(wave?.soak);
}

/** What a rollout does next. It depends on live state alone, so any run goes on where another has stopped. */
export function nextStep(waves: readonly Wave[], members: readonly Member[], now: number): Step {
  const lastQueued = members.reduce((last, { wave, queued }) => (queued ? Math.max(last, wave) : last), -1);
  for (const [index, wave] of withRest(waves).entries()) {
    const own = members.filter((member) => member.wave === index);
    const step = within(wave, index, own, now) ?? (index < lastQueued ? before(wave, index, own, now) : undefined);
    if (step) return step;
  }
  return { next: "finish" };
}

const stateOf = ({ stored }: Member): RollState["state"] | undefined => stored?.now.state;
const isTroubled = (member: Member): boolean => stateOf(member) === "failed" || stateOf(member) === "failing";
const isMoving = (member: Member): boolean => stateOf(member) === "rolling" || stateOf(member) === "failing";
const names = (members: readonly Member[]): string[] => members.map(({ shoot }) => shoot);

/** Until when the rollout waits for a shoot whose nodes will get the change later. Undefined if it does not. */
function awaitedUntil(wave: Wave, { stored }: Member, now: number): number | undefined {
  if (!stored || !("comes" in stored.now) || !stored.now.comes) return undefined;
  const until = Date.parse(stored.written) + milliseconds(wave.patience ?? DEFAULT_PATIENCE);
  return until > now ? until : undefined;
}

/** Undefined if the wave has nothing queued, rolling or failed. */
function within(wave: Wave, index: number, own: readonly Member[], now: number): Step | undefined {
  const isConfined = (member: Member): boolean =>
    stateOf(member) === "confined" && awaitedUntil(wave, member, now) !== undefined;
  const busy = own.filter((member) => isMoving(member) || isTroubled(member) || isConfined(member));
  const shoots = startable(wave, own, busy);
  if (shoots.length > 0) return { next: "start", wave: index, shoots };
  const stuck = own.filter((member) => stateOf(member) === "failed" && (!member.queued || member.queued.blocked));
  if (stuck.length > 0) return { next: "halt", wave: index, shoots: names(stuck) };
  if (own.some(isMoving)) return { next: "wait", wave: index, why: "rolling" };
  const queued = own.filter((member) => member.queued);
  if (queued.length === 0) return undefined;
  if (queued.every((member) => member.queued?.blocked)) return { next: "halt", wave: index, shoots: names(queued) };
  const until = Math.min(...busy.flatMap((member) => awaitedUntil(wave, member, now) ?? []));
  return { next: "wait", wave: index, why: "deferred", until };
}

/** In a fixed order, and no shoot overtakes: a large one would otherwise wait for all the small ones. */
function startable(wave: Wave, own: readonly Member[], busy: readonly Member[]): string[] {
  const { maxShoots = Number.POSITIVE_INFINITY, maxNodes = Number.POSITIVE_INFINITY } = wave;
  const rolling = new Map(busy.map(({ shoot, stored }) => [shoot, stored?.nodes ?? 0]));
  const failed = new Set(names(own.filter((member) => stateOf(member) === "failed")));
  const rank = (member: Member): number => (rolling.has(member.shoot) ? 0 : member.queued?.inWindow ? 2 : 1);
  const line = own
    .filter(({ queued }) => queued && !queued.blocked)
    .sort((left, right) => rank(left) - rank(right) || (left.shoot < right.shoot ? -1 : 1));
  const isHalted = own.some(isTroubled);
  const chosen: string[] = [];
  for (const { shoot, queued } of line) {
    const held = rolling.get(shoot);
    if (held === undefined && isHalted) break;
    const nodes = Math.max(queued?.nodes ?? 0, held ?? 0);
    // A shoot that has failed rolls no further, and two of them must not keep each other from being corrected.
    const others = [...rolling].filter(([name]) => name !== shoot && !failed.has(name)).map(([, count]) => count);
    const fits = others.length < maxShoots && others.reduce((sum, count) => sum + count, nodes) <= maxNodes;
    const addsNothing = nodes === held && !failed.has(shoot);
    if (!fits && others.length > 0 && !addsNothing) break;
    chosen.push(shoot);
    rolling.set(shoot, nodes);
    failed.delete(shoot);
  }
  return chosen;
}

/** What keeps the next wave from starting, once this one is stored and nothing in it rolls. */
function before(wave: Wave, index: number, own: readonly Member[], now: number): Step | undefined {
  const soaked = own.flatMap((member) => soakedAt(wave, member) ?? []).reduce((a, b) => Math.max(a, b), 0);
  if (soaked > now) return { next: "wait", wave: index, why: "soak", until: soaked };
  const awaited = isProven(own) ? [] : own.flatMap((member) => awaitedUntil(wave, member, now) ?? []);
  if (awaited.length === 0) return undefined;
  return { next: "wait", wave: index, why: "deferred", until: awaited.reduce((a, b) => Math.max(a, b)) };
}

/** Some of these run the change on their nodes, and are healthy. */
export function isProven(members: readonly Member[]): boolean {
  return members.some((member) => stateOf(member) === "done" && !member.stored?.closed);
}
