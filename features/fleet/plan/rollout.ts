import type { Wave } from "../../../config/fleet";
import { type KubeObject, objectPath } from "../../../objects/kube-object";
import { shootSchema } from "../../../objects/shoot";
import { MANIFEST, markOf, type Roll, rolloutMarkOf } from "./marks";
import type { PlannedWrite } from "./planned-write";
import { rollState } from "./roll-state";
import { isWatched, type Member, nextStep, type Step, waveOf, withRest } from "./waves";

/** A rollout at one instant. */
export interface Rollout {
  /** With the last one, for the shoots that no wave matches. */
  readonly waves: readonly Wave[];
  readonly members: readonly Member[];
  readonly step: Step;
  /** The marks to bring up to date, by shoot. Undefined removes one. */
  readonly notes: ReadonlyMap<string, Roll | undefined>;
  readonly now: number;
}

export interface RolloutInput {
  readonly waves: readonly Wave[];
  /** By shoot, what is yet to be written. */
  readonly writes: ReadonlyMap<string, PlannedWrite>;
  readonly blocked?: ReadonlySet<string>;
  /** The stack's Shoots that have the rollout's mark. */
  readonly marked: readonly KubeObject[];
  /** By shoot, when the caller last saw it not done. A soak then does not depend on the seed's clock. */
  readonly seenBusy?: ReadonlyMap<string, number>;
  readonly now: number;
}

export function rolloutOf({ waves: listed, writes, blocked, marked, seenBusy, now }: RolloutInput): Rollout {
  const waves = withRest(listed);
  const byShoot = new Map<string, Member>();
  const lapsed: string[] = [];
  const arrived = new Set<string>();
  for (const object of marked) {
    const shoot = objectPath(object.metadata);
    const { roll } = rolloutMarkOf(object);
    if (!roll) continue;
    const wave = waveOf(listed, shootSchema.parse(object));
    const state = rollState(object, roll, now);
    const notBefore = Math.max(Date.parse(roll.written), seenBusy?.get(shoot) ?? 0);
    const stored = {
      ...roll,
      now: state.state === "done" ? { ...state, healthySince: Math.max(state.healthySince, notBefore) } : state,
    };
    if (isWatched(waves[wave], roll, now)) byShoot.set(shoot, { shoot, wave, stored });
    else lapsed.push(shoot);
    const { from, to } = writes.get(shoot) ?? {};
    if (to !== from && to !== undefined && markOf(object, MANIFEST) === to) arrived.add(shoot);
  }
  for (const [shoot, { queued }] of writes) {
    if (!queued || arrived.has(shoot)) continue;
    const { wave, ...rest } = queued;
    byShoot.set(shoot, { ...byShoot.get(shoot), shoot, wave, queued: { ...rest, blocked: blocked?.has(shoot) } });
  }
  const members = [...byShoot.values()];
  const step = nextStep(listed, members, now);
  const notes = new Map(members.flatMap((member) => noteOf(member, waves[member.wave], step, now)));
  // Alone they are no reason to write, since a second run changes nothing.
  if (notes.size > 0) for (const shoot of lapsed) notes.set(shoot, undefined);
  return { waves, members, step, notes, now };
}

function noteOf(
  { shoot, stored }: Member,
  wave: Wave | undefined,
  step: Step,
  now: number,
): [string, Roll | undefined][] {
  if (stored?.now.state !== "done" || stored.closed) return [];
  const { now: _, ...roll } = stored;
  const healthySince = new Date(stored.now.healthySince).toISOString();
  if (step.next !== "finish") return roll.healthySince === undefined ? [[shoot, { ...roll, healthySince }]] : [];
  const closed = { ...roll, healthySince, closed: true } as const;
  return [[shoot, isWatched(wave, closed, now) ? closed : undefined]];
}
