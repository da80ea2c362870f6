// Matches server-side apply with force, and kubectl's three-way patch, for the lists and maps of a Shoot.
import { isMapping } from "../../../input/document";
import type { Shoot } from "../../../objects/shoot";
import { entryName, type FieldSet, isGranular, LIST_KEYS, type Ownership, subset } from "./ownership";

type Block = Readonly<Record<string, unknown>>;

/** The ownership of one block. A set is undefined if its side owns neither the block nor anything in it. */
interface Owners {
  readonly own: FieldSet | undefined;
  readonly others: FieldSet | undefined;
  readonly serverSide: boolean;
}

/**
 * What reaches admission when the manifest is applied. It works on whatever fields the two have, parsed or not. Pools
 * that only the stored Shoot has come last, so that an index into the manifest's pools holds in the result too.
 */
export function mergeManifest(stored: Shoot, manifest: Shoot, ownership: Ownership): Shoot {
  const applied = ({ metadata: { labels, annotations }, spec }: Shoot): Block => ({
    metadata: { ...(labels && { labels }), ...(annotations && { annotations }) },
    spec,
  });
  // kubectl and Helm add annotations of their own to a manifest, so they never remove the block as a whole.
  const { annotations = ownership.serverSide ? undefined : {} } = manifest.metadata;
  const sent = { ...manifest, metadata: { ...manifest.metadata, annotations } };
  // Every value comes from the same place in one of two Shoots, and the manifest has all that a Shoot must have.
  const { metadata, spec } = mergeBlock(applied(stored), applied(sent), ownership) as Shoot;
  return { metadata: { ...manifest.metadata, ...metadata }, spec };
}

function within({ own, others, serverSide }: Owners, name: string): Owners {
  return { own: subset(own, name), others: subset(others, name), serverSide };
}

function mergeBlock(stored: Block, given: Block, owners: Owners): Block {
  const merged = Object.entries(stored).map(([field, value]) => [field, mergeField(field, value, given, owners)]);
  const added = Object.entries(given).filter(([field]) => !Object.hasOwn(stored, field));
  return Object.fromEntries([...merged, ...added].filter(([, value]) => value !== undefined));
}

/** Undefined if the field goes. */
function mergeField(field: string, stored: unknown, parent: Block, parentOwners: Owners): unknown {
  const owners = within(parentOwners, `f:${field}`);
  const isNamed = Object.hasOwn(parent, field);
  const given = isNamed ? (parent[field] ?? undefined) : undefined;
  if (!isNamed && !owners.own) return stored;
  // A block that nobody claims any more takes along all that the API server had put into it.
  if (given === undefined && !(isNamed ? owners.serverSide : owners.others)) return undefined;
  const key = LIST_KEYS.get(field);
  if (key !== undefined && Array.isArray(stored)) {
    return mergeList(key, stored, Array.isArray(given) ? given : [], owners);
  }
  if (!isGranular(field, stored)) return isNamed ? given : stored;
  const merged = mergeBlock(stored, isMapping(given) ? given : {}, owners);
  // The server drops a block from which it has removed the last field, even if the manifest says `{}`.
  const isEmptied = Object.keys(merged).length === 0 && Object.keys(stored).length > 0;
  return isEmptied && owners.serverSide ? undefined : merged;
}

function mergeList(key: string, stored: readonly unknown[], given: readonly unknown[], owners: Owners): Block[] {
  const byName = new Map(stored.filter(isMapping).map((entry) => [entryName(key, entry), entry]));
  const named = given.filter(isMapping).map((entry) => ({ entry, name: entryName(key, entry) }));
  const left = [...byName].filter(([name]) => !named.some((it) => it.name === name));
  return [
    ...named.map(({ entry, name }) => mergeBlock(byName.get(name) ?? {}, entry, within(owners, name))),
    ...left.flatMap(([name, entry]) => {
      const inner = within(owners, name);
      // To own a field of an entry, as maintenance does with a pool's image version, is not to own the entry.
      return inner.own && !subset(inner.others, ".") ? [] : [mergeBlock(entry, {}, inner)];
    }),
  ];
}
