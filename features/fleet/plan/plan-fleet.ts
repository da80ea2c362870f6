import type { FleetSection } from "../../../config/fleet";
import type { FieldPath } from "../../../findings/field-path";
import { error, type Finding, info, type Location } from "../../../findings/finding";
import { groupBy } from "../../../input/group-by";
import { type KubeObject, objectPath } from "../../../objects/kube-object";
import type { Consent } from "../../shared/plan/consent";
import { counted } from "../../shared/plan/counted";
import { someOf } from "../../shared/plan/some-of";
import { headline, memberState, reasonOf } from "./describe-rollout";
import type { FleetObjects } from "./fleet-objects";
import { markOf, ROLLOUT, STACK } from "./marks";
import { checkOwners, deletionConsent, keptVersionWarnings, otherStackError } from "./ownership";
import { type Planned, type WriteContext, WritePlanner } from "./plan-writes";
import { type PlannedWrite, shootWrites } from "./planned-write";
import { quietState } from "./roll-state";
import { type Rollout, rolloutOf } from "./rollout";

export interface FleetInput extends Omit<WriteContext, "waves"> {
  readonly section: FleetSection;
  readonly objects: FleetObjects;
  /** In the landscape file. */
  readonly locate: (path: FieldPath) => Location;
}

/** An entry of `fleet.shoots` in the JSON output. */
export interface ShootEntry {
  readonly shoot: string;
  readonly action: PlannedWrite["action"] | "none";
  /** Null for a Shoot that the stack does not apply. */
  readonly wave: string | null;
  readonly state: string;
  /** Why it is in that state, in gardenlet's own words where it has any. */
  readonly reason?: string | undefined;
}

export interface FleetPlan {
  /** Both by label. */
  readonly writes: Readonly<Record<string, PlannedWrite>>;
  readonly changes: Readonly<Record<string, readonly string[]>>;
  readonly rollout: Rollout;
  readonly shoots: readonly ShootEntry[];
  /** What will be written, in a line. Undefined if nothing will. */
  readonly summary: string | undefined;
  /** Why `pulumi up` has work. Undefined if it has none. */
  readonly pending: string | undefined;
  readonly findings: readonly Finding[];
  readonly consents: readonly Consent[];
}

export function planFleet(input: FleetInput): FleetPlan {
  const { section, objects, now } = input;
  const { waves } = section;
  const planner = new WritePlanner({ ...input, waves });
  const doomed = deletions(input);
  const isOurs = (object: KubeObject): boolean =>
    objects.stack !== undefined && markOf(object, STACK) === objects.stack;
  const leaving = [...objects.unlisted].filter(([, object]) => isOurs(object) || doomed.shoots.has(object));

  const planned = new Map<string, Planned>();
  for (const [label, object] of objects.listed) {
    if (object.differs && !object.stored?.metadata.deletionTimestamp) planned.set(label, planner.apply(label, object));
  }
  for (const [label, object] of leaving) {
    if (!doomed.shoots.has(object)) planned.set(label, { write: { action: "release" }, lines: ["release"] });
    else if (!object.metadata.deletionTimestamp) planned.set(label, planner.delete(object));
  }
  const writes = Object.fromEntries([...planned].map(([label, { write }]) => [label, write]));

  const listed = [...objects.listed].map(([label, { body, stored }]) => ({ label, object: body, stored }));
  const shoots = [...listed, ...leaving.map(([label, object]) => ({ label, object, stored: object }))]
    .filter(({ object }) => object.kind === "Shoot")
    .map((each) => ({
      ...each,
      wave: writes[each.label]?.action === "release" ? undefined : planner.waveOf(each.object),
    }));
  const marked = shoots.flatMap(({ stored, wave }) =>
    stored && wave !== undefined && isOurs(stored) && markOf(stored, ROLLOUT) ? stored : [],
  );
  const rollout = rolloutOf({ waves, writes: shootWrites(writes), marked, now: now.getTime() });
  const members = new Map(rollout.members.map((member) => [member.shoot, member]));
  const entries = shoots.map(({ label, object, stored, wave = -1 }): ShootEntry => {
    const shoot = objectPath(object.metadata);
    const [member, write] = [members.get(shoot), writes[label]];
    const action = write?.action ?? (doomed.shoots.has(object) ? "delete" : "none");
    const entry = { shoot, action, wave: rollout.waves[wave]?.name ?? null } as const;
    if (member) return { ...entry, state: memberState(rollout, member), reason: reasonOf(member) };
    const quiet = write ? { state: "pending", why: undefined } : stored && quietState(stored);
    return { ...entry, state: quiet?.state ?? "done", reason: quiet?.why };
  });

  const owners = checkOwners(objects);
  const summary = summarize(planned);
  const isUnderWay = rollout.step.next !== "finish" || rollout.notes.size > 0;
  return {
    writes,
    changes: Object.fromEntries(
      [...planned].flatMap(([label, { lines }]) => (lines.length > 0 ? [[label, lines]] : [])),
    ),
    rollout,
    shoots: entries.sort((left, right) => (left.shoot < right.shoot ? -1 : 1)),
    summary,
    pending: summary ?? (isUnderWay ? `a rollout is under way: ${headline(rollout)}` : undefined),
    findings: [
      ...owners.findings,
      ...doomed.findings,
      ...emptyWaves(input, new Set(shoots.map(({ wave }) => wave))),
      ...[...objects.listed.values()].flatMap(keptVersionWarnings),
    ],
    consents: [
      ...owners.consents,
      ...[...doomed.shoots].filter((it) => !it.metadata.deletionTimestamp).map(deletionConsent),
    ],
  };
}

function deletions({ section, objects, locate }: FleetInput): { shoots: Set<KubeObject>; findings: Finding[] } {
  const shoots = new Set<KubeObject>();
  const check = (name: string): Finding | undefined => {
    if (objects.listed.has(`Shoot ${name}`)) {
      const fix = "Remove its manifest to delete it, or this entry to keep it.";
      return error("delete-refused", name, "fleet.delete names it, but it still has a manifest", fix);
    }
    const stored = objects.unlisted.get(`Shoot ${name}`);
    if (!stored)
      return info("delete-done", name, "fleet.delete names it, and the garden has no such Shoot", "Remove the entry.");
    const refusal = otherStackError(stored, objects.stack);
    if (!refusal) shoots.add(stored);
    return refusal;
  };
  const findings = (section.delete ?? []).flatMap((name, index) => {
    const finding = check(name);
    return finding ? { ...finding, location: locate(["fleet", "delete", index]) } : [];
  });
  return { shoots, findings };
}

/** A mistyped canary would let the next wave go first. A wave without `match` only takes what is left. */
function emptyWaves({ section, locate }: FleetInput, used: ReadonlySet<number | undefined>): Finding[] {
  return section.waves.flatMap(({ name, match }, index) => {
    if (!match || used.has(index)) return [];
    const message = `it matches no shoot of the fleet${index > 0 ? " that is not in an earlier wave" : ""}`;
    const finding = error("wave-empty", `wave ${name}`, message, "Correct its match, or remove the wave.");
    return { ...finding, location: locate(["fleet", "waves", index, "match"]) };
  });
}

function summarize(planned: ReadonlyMap<string, Planned>): string | undefined {
  const verbOf = ({ write: { action, from, queued }, lines }: Planned): string => {
    if (action !== "update") return action;
    if (queued) return "update in waves";
    return from === undefined && lines.length === 0 ? "adopt unchanged" : "update at once";
  };
  const parts = [...groupBy([...planned], ([, each]) => verbOf(each))].map(([verb, group]) => {
    const names = group.map(([label]) => label.replace(/^Shoot /, ""));
    return `${counted(group.length, "object")} to ${verb}${verb === "update in waves" ? "" : ` (${someOf(names, 3)})`}`;
  });
  return parts.length > 0 ? parts.join("; ") : undefined;
}
