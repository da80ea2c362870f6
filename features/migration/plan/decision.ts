import type { MigrationRecord } from "./migration-record";

export interface WriteRecord {
  readonly type: "record";
  readonly record: MigrationRecord;
}

/** What to do next, decided anew from live state before each write. */
export type Decision<Action> =
  | { readonly kind: "done" }
  | { readonly kind: "wait"; readonly why: string }
  /** `record` is written first, so that the next run starts afresh instead of meeting the same failed Job. */
  | { readonly kind: "refuse"; readonly why: string; readonly record?: MigrationRecord }
  | { readonly kind: "act"; readonly why: string; readonly action: Action | WriteRecord };

export const done: Decision<never> = { kind: "done" };

export function wait(why: string): Decision<never> {
  return { kind: "wait", why };
}

export function refuse(why: string, record?: MigrationRecord): Decision<never> {
  return { kind: "refuse", why, ...(record && { record }) };
}

export function act<const Action>(why: string, action: Action): Decision<Action> {
  return { kind: "act", why, action };
}

export function note(why: string, record: MigrationRecord): Decision<never> {
  return { kind: "act", why, action: { type: "record", record } };
}
