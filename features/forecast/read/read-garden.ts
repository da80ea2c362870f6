import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import type { ObjectSource } from "../../../cluster/object-source";
import { SnapshotSource } from "../../../cluster/snapshot-source";
import { type Finding, info } from "../../../findings/finding";
import { parseVersion } from "../../../gardener/version";
import { type Document, documentOf, parseDocument, textAt } from "../../../input/document";
import { type CloudProfile, cloudProfileSchema } from "../../../objects/cloud-profile";
import { type KubeObject, objectLabel, objectPath } from "../../../objects/kube-object";
import { shootSchema } from "../../../objects/shoot";
import { someOf } from "../../shared/plan/some-of";
import { isStored, mergedShoot } from "../plan/differs";
import type { GardenChange } from "../plan/dry-run-scope";
import type { Manifest } from "../plan/inputs";
import { type GardenShoot, gardenShootOf, type LiveGarden } from "../plan/live-garden";
import { shootName } from "../plan/pool-view";
import { listIfAllowed } from "./list-if-allowed";
import { listVisible } from "./list-visible";
import { explainRefusal } from "./refused-read";

export interface GardenQuery extends GardenChange {
  /** Read besides those of the manifests, if not all may be. */
  readonly namespaces?: readonly string[] | undefined;
  /** Keeps every Shoot whole. @default only those that their manifest may change */
  readonly keepObjects?: boolean;
}

/** A compiled schema takes half the time, and compiling it as long as parsing this many Shoots. */
const compileFrom = 200;

const byName = (manifests: readonly Manifest[] = []): Map<string, Manifest> =>
  new Map(manifests.map((manifest) => [shootName(manifest.shoot), manifest]));

/** Those that the change names, and those that a snapshot was taken of. */
function namespacesOf(source: ObjectSource, query: GardenQuery): string[] {
  const named = [...query.manifests, ...(query.base ?? [])].map(({ shoot }) => shoot.metadata.namespace);
  const profiles = query.cloudProfiles?.map(({ metadata }) => metadata?.namespace) ?? [];
  const reads = source instanceof SnapshotSource ? source.headers.flatMap((header) => header.reads) : [];
  const saved = reads.map(({ kind, namespace, refused }) => (kind === "Shoot" && !refused ? namespace : undefined));
  return [...new Set([...named, ...profiles, ...saved, ...(query.namespaces ?? [])].flatMap((it) => it || []))].sort();
}

/** Most of a Shoot's bytes say who set which field, which only an apply needs. */
function lean({ shoot, specWrittenAt }: GardenShoot): GardenShoot {
  return { shoot: { ...shoot, metadata: { ...shoot.metadata, managedFields: undefined } }, specWrittenAt };
}

/**
 * What a garden stores, from one paged list of each kind, or one for each namespace with a project's rights. An object
 * that cannot be parsed is an error finding; a failed read throws.
 */
export async function readGarden(source: ObjectSource, query: GardenQuery): Promise<LiveGarden> {
  const [wanted, earlier] = [byName(query.manifests), byName(query.base)];
  const shoots = new Map<string, GardenShoot>();
  const [unreadable, findings]: [string[], Finding[]] = [[], []];
  const [profiles, profileObjects]: [CloudProfile[], KubeObject[]] = [[], []];
  const textOf = (object: KubeObject): Document | undefined =>
    source instanceof SnapshotSource ? source.documentOf(object) : undefined;

  let schema = shootSchema;
  const takeShoot = (object: KubeObject): void => {
    if (shoots.size === compileFrom) schema = z.compile(shootSchema);
    const name = objectPath(object.metadata);
    const { value: stored, findings: faults } = gardenShootOf(object, textOf(object), schema);
    findings.push(...faults);
    if (!stored) return void unreadable.push(name);
    const manifest = wanted.get(name);
    const merged = manifest && mergedShoot(object, manifest, earlier.get(name));
    const unchanged = !!merged && isStored(merged, object);
    shoots.set(name, { ...(query.keepObjects || (manifest && !unchanged) ? stored : lean(stored)), unchanged });
  };
  const takeProfile = (object: KubeObject): void => {
    const label = objectLabel(object);
    const parsed = parseDocument(textOf(object) ?? documentOf(label, object), cloudProfileSchema, label);
    findings.push(...parsed.findings);
    if (parsed.value) profiles.push(parsed.value);
    profileObjects.push(object);
  };

  const namespaces = namespacesOf(source, query);
  const reads = [
    listVisible(source, kinds.shoot, { namespaces }, takeShoot),
    listVisible(source, kinds.cloudProfile, { namespaces: [] }, takeProfile),
    listVisible(source, kinds.namespacedCloudProfile, { namespaces, ifServed: true }, takeProfile),
    listIfAllowed(source, kinds.seed, {}, (seed) => {
      const version = parseVersion(textAt(seed, "status", "gardener", "version") ?? "");
      return version && ([seed.metadata.name, version] as const);
    }),
  ] as const;
  // In this order, whichever failed first, so that one fault always gives one message.
  for (const result of await Promise.allSettled(reads)) {
    if (result.status === "rejected") throw await explainRefusal(result.reason, source, "garden");
  }
  const [limit, , , seeds] = await Promise.all(reads);
  const { label } = source;
  if (limit) findings.push(limitedNotice(label, limit));
  // What kubectl printed may be of one project, and tells nothing of the others.
  const isPrinted = source instanceof SnapshotSource && !source.redacted;
  const known = isPrinted
    ? [...new Set([...shoots.values()].flatMap(({ shoot }) => shoot.metadata.namespace ?? []))]
    : limit;
  return { label, shoots, unreadable, namespaces: known, profiles, profileObjects, seeds: new Map(seeds), findings };
}

function limitedNotice(label: string, namespaces: readonly string[]): Finding {
  const message = `Shoots may not be listed across projects, so only those in ${someOf(namespaces)} are forecast`;
  const fix =
    "A CloudProfile edit or an upgrade reaches other projects too. For those, allow list on shoots everywhere.";
  return info("projects-not-read", label, message, fix);
}
