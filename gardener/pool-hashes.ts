// Matches encodePoolHashes and decodePoolHashes of the operatingsystemconfig component, Gardener 1.97 to 1.145.
import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException } from "js-yaml";
import { z } from "zod";

export const POOL_HASHES_SECRET = "worker-pools-operatingsystemconfig-hashes";

export interface PoolHashEntry {
  readonly name: string;
  /** Any number: a damaged secret can hold one that Gardener does not know, or 0 for none. */
  readonly currentVersion: number;
  readonly keys: ReadonlyMap<number, string>;
}

export interface PoolHashes {
  readonly entries: ReadonlyMap<string, PoolHashEntry>;
  /** The placeholder that gardenlet 1.97 to 1.100 left in namespaces that had no secret. */
  readonly migrated: boolean;
}

export const NO_POOL_HASHES: PoolHashes = { entries: new Map(), migrated: false };

export function encodePoolHashes(entries: readonly PoolHashEntry[]): string {
  if (entries.length === 0) return "pools: []\n";
  const lines = entries.flatMap(({ name, currentVersion, keys }) => [
    `    - name: ${needsQuotes(name) ? JSON.stringify(name) : name}`,
    `      currentVersion: ${currentVersion}`,
    "      hashVersionToOSCKey:",
    ...[...keys].sort(([left], [right]) => left - right).map(([version, key]) => `        ${version}: ${key}`),
  ]);
  return `pools:\n${lines.join("\n")}\n`;
}

/** Whether Go's YAML encoder would read this DNS label as something other than text. */
function needsQuotes(name: string): boolean {
  if (/^(true|false|null|y|n|yes|no|on|off|0x[\da-f]+|0o-?[0-7]+|0b-?[01]+)$/.test(name)) return true;
  if (/^\d+(e-?\d+)?$/.test(name)) return Number.isFinite(Number(name));
  const [, year, month, day] = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(name)?.map(Number) ?? [];
  if (year === undefined || month === undefined || day === undefined) return !/^[a-z\d][a-z\d-]*$/.test(name);
  // The calendar repeats after 400 years, and Date takes the years 0 to 99 for 1900 to 1999.
  const date = new Date(Date.UTC(year + 400, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

// Go refuses "2" where it wants 2, also as a key, and keeps the spelling of 007 where it wants text. A JavaScript
// key has no type, so unquoted integers are read as text behind a mark.
const MARK = "\0";
const dialect = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type("tag:yaml.org,2002:null", {
      kind: "scalar",
      resolve: (text: string | null) => /^(|~|null|Null|NULL)$/.test(text ?? ""),
      construct: () => null,
    }),
    new Type("tag:yaml.org,2002:int", {
      kind: "scalar",
      resolve: (text: string) => /^[-+]?\d+$/.test(text),
      construct: (text: string) => MARK + text,
    }),
  ],
});

const integer = z.string().startsWith(MARK);
const unmarked = (text: string | null | undefined): string => text?.replace(MARK, "") ?? "";

const secretSchema = z.object({
  migrated: z.unknown().optional(),
  pools: z
    .array(
      z
        .object({
          name: z.string().nullish(),
          currentVersion: integer.nullish(),
          hashVersionToOSCKey: z.record(integer, z.string().nullable()).nullish(),
        })
        .nullable(),
    )
    .nullish(),
});

/** A `problem` is one on which gardenlet's decoder fails too. It never quotes the secret. */
export function decodePoolHashes(text: string): PoolHashes | { readonly problem: string } {
  if (text === "") return NO_POOL_HASHES;
  if (text.split("\n").every((line) => /^\s*(#|$)/.test(line))) return { problem: "it has only comments or blanks" };
  let document: unknown;
  try {
    [document] = loadAll(text, null, { schema: dialect });
  } catch (error) {
    return { problem: `it is not YAML${error instanceof YAMLException ? ` (line ${error.mark.line + 1})` : ""}` };
  }
  const parsed = secretSchema.safeParse(document ?? {});
  if (!parsed.success) {
    const path = parsed.error.issues[0]?.path.slice(0, 3).join(".") || "its content";
    return { problem: `${path} has the wrong type (versions must be unquoted integers, so JSON will not do)` };
  }
  const entries = (parsed.data.pools ?? [])
    .filter((entry) => entry !== null)
    .map(({ name, currentVersion, hashVersionToOSCKey }) => ({
      name: unmarked(name),
      currentVersion: Number(unmarked(currentVersion)),
      keys: new Map(
        Object.entries(hashVersionToOSCKey ?? {}).map(([version, key]) => [Number(unmarked(version)), unmarked(key)]),
      ),
    }));
  return {
    entries: new Map(entries.map((entry) => [entry.name, entry])),
    migrated: /^(true|yes|y|on)$/i.test(String(parsed.data.migrated)),
  };
}
