import { act, type Decision, done, note, refuse, wait } from "./decision";
import type { MigrationRecord } from "./migration-record";
import { isWaitedFor, type Redirect } from "./stored-addresses";

export interface SeedState {
  readonly gardenletReady: boolean;
  /** The time in its Lease, or empty. */
  readonly heartbeat: string;
}

export interface SwitchFacts {
  readonly now: string;
  readonly record: MigrationRecord | undefined;
  /** The manifest has `spec.dns`, and the live Garden does not yet. */
  readonly lacksDns: boolean;
  /** The listed gardenlets that do not use the new address yet, by cluster. */
  readonly unmovedGardenlets: readonly string[];
  /** What still holds, or inherits, the old address in the new garden. */
  readonly redirects: readonly Redirect[];
  /** In the new garden, by name. Undefined when they are not needed. */
  readonly seeds: Readonly<Record<string, SeedState>> | undefined;
  readonly mayBeMissing: string[];
  /** The import Secrets that still carry their label. */
  readonly labelledImports: readonly string[];
}

export type SwitchAction =
  | { readonly type: "addDns" }
  | { readonly type: "moveGardenlet"; readonly cluster: string }
  | { readonly type: "redirect"; readonly redirect: Redirect }
  | { readonly type: "withdrawLabel"; readonly secret: string };

export function nextSwitch(facts: SwitchFacts): Decision<SwitchAction> {
  const { record, now } = facts;
  if (!record?.verified || record.rollback)
    return refuse("only a garden that has passed the verification is switched to");
  const progress = record.switch;
  if (!progress) return note("begin the switch", { ...record, switch: { startedAt: now } });
  if (!progress.seedsBackAt) {
    if (facts.lacksDns) return act("have the DNS records written", { type: "addDns" });
    const [cluster] = facts.unmovedGardenlets;
    if (cluster) return act(`give the gardenlet of ${cluster} the new address`, { type: "moveGardenlet", cluster });
    // After the gardenlets, so that one object that cannot be written does not keep them all away.
    const [redirect] = facts.redirects;
    if (redirect) return act(`give ${redirect.kind} ${redirect.name} the new address`, { type: "redirect", redirect });
    const away = seedsAway(record.verified.heartbeats, facts);
    if (away.length > 0) return wait(`no heartbeat with GardenletReady yet from ${away.join(", ")}`);
    return note("note that every Seed is back", { ...record, switch: { ...progress, seedsBackAt: now } });
  }
  // A rotation would import the old key again through a label that stayed, or came back.
  const [secret] = facts.labelledImports;
  if (secret) return act(`withdraw the import label of ${secret}`, { type: "withdrawLabel", secret });
  return progress.finishedAt ? done : note("end the switch", { ...record, switch: { ...progress, finishedAt: now } });
}

function seedsAway(before: Readonly<Record<string, string>>, { seeds, mayBeMissing }: SwitchFacts): string[] {
  return Object.keys(before).filter((name) => {
    const seed = seeds?.[name];
    const back = seed?.gardenletReady && seed.heartbeat !== before[name];
    return !back && isWaitedFor(name, { mayBeMissing });
  });
}
