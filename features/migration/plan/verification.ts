import { z } from "zod";
import { someOf } from "../../shared/plan/some-of";
import type { EtcdSnapshot } from "./migration-record";

/** What the legacy garden held just before it was stopped. */
export const inventorySchema = z.object({
  /** By resource, such as `shoots.core.gardener.cloud`: where it is listed, and each object's UID by its path. */
  resources: z.record(z.string(), z.object({ url: z.string(), uids: z.record(z.string(), z.string()) })),
  secret: z.object({ path: z.string(), resourceVersion: z.string(), digest: z.string() }).optional(),
  readySeeds: z.array(z.string()),
});

export type Inventory = z.infer<typeof inventorySchema>;

/** What was read, or why it could not be. */
export type Seen<T> = { readonly value: T } | { readonly fault: string };

/** The new garden, as the old clients see it through the gateway. */
export interface Observations {
  /** Of the operator's keys, by label. More than one means that it has made another. */
  readonly fingerprints: Readonly<Record<string, readonly string[]>>;
  readonly certificate: Seen<unknown>;
  readonly token: Seen<unknown>;
  readonly uids: Readonly<Record<string, Seen<Readonly<Record<string, string>>>>>;
  readonly secret: Seen<Inventory["secret"]>;
}

export interface Expectations {
  readonly fingerprints: Readonly<Record<string, string>>;
  readonly inventory: Inventory;
  readonly snapshot: EtcdSnapshot;
  readonly mayBeMissing: readonly string[];
}

export interface MigrationVerdict {
  readonly passed: boolean;
  readonly report: readonly string[];
}

type Check = readonly [passed: boolean, text: string];

export function verify(expected: Expectations, seen: Observations): MigrationVerdict {
  const checks: Check[] = [
    ...Object.entries(expected.fingerprints).map(([label, print]) => keyCheck(label, print, seen.fingerprints[label])),
    worked("the old client certificate and the old CA", seen.certificate),
    worked("a token from the legacy garden", seen.token),
    secretCheck(expected, seen.secret),
    ...Object.entries(expected.inventory.resources).flatMap(([resource, { uids }]) =>
      objectCheck(resource, uids, seen.uids[resource] ?? { fault: "it was not read" }, expected.mayBeMissing),
    ),
  ];
  const passed = checks.every(([ok]) => ok);
  const { name, revision } = expected.snapshot;
  const title = `Verification ${passed ? "passed" : "FAILED"} for snapshot ${name} (revision ${revision})`;
  return { passed, report: [title, ...checks.map(([ok, text]) => `  ${ok ? "ok    " : "FAILED"}  ${text}`)] };
}

function keyCheck(label: string, wanted: string, found: readonly string[] = []): Check {
  if (found.length > 0 && found.every((print) => print === wanted)) return [true, `${label}: ${wanted}`];
  return [false, `${label}: the operator uses ${found.join(" and ") || "none"}, not ${wanted}`];
}

function worked(what: string, seen: Seen<unknown>): Check {
  return "fault" in seen ? [false, `${what}: ${seen.fault}`] : [true, `${what}: accepted`];
}

function secretCheck({ inventory, mayBeMissing }: Expectations, seen: Observations["secret"]): Check {
  const before = inventory.secret;
  if (!before) return [true, "the legacy garden had no Secret to decrypt"];
  const subject = `Secret ${before.path}`;
  if ("fault" in seen) return [false, `${subject}: ${seen.fault}`];
  if (!seen.value) return [mayBeMissing.includes(`secrets/${before.path}`), `${subject}: missing`];
  if (seen.value.digest === before.digest) return [true, `${subject}: decrypts to the same data`];
  const rewritten = seen.value.resourceVersion !== before.resourceVersion;
  return [rewritten, `${subject}: ${rewritten ? "decrypts, and was written since the inventory" : "holds other data"}`];
}

function objectCheck(
  resource: string,
  before: Readonly<Record<string, string>>,
  seen: Seen<Readonly<Record<string, string>>>,
  mayBeMissing: readonly string[],
): Check[] {
  const paths = Object.keys(before);
  if (paths.length === 0) return [];
  if ("fault" in seen) return [[false, `${resource}: ${seen.fault}`]];
  const lost = paths.filter((path) => seen.value[path] !== before[path]).map((path) => `${resource}/${path}`);
  const unexcused = lost.filter((name) => !mayBeMissing.includes(name));
  const count = `${resource}: ${paths.length - lost.length} of ${paths.length} with the same UID`;
  if (unexcused.length > 0) return [[false, `${count}; lost ${someOf(unexcused)}`]];
  return [[true, lost.length > 0 ? `${count}; ${lost.length} in mayBeMissing` : count]];
}
