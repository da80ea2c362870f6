import type { ApiServerName } from "../../../../config/migration";
import { error, type Finding, warning } from "../../../../findings/finding";
import { counted } from "../../../shared/plan/counted";
import { someOf } from "../../../shared/plan/some-of";
import {
  decrypt,
  envelopeOf,
  objectIn,
  placeOf,
  type Row,
  type RowKey,
  type RowPlace,
  type StoredObject,
} from "./stored-row";

/** What one of the Garden's API servers would be given. */
export interface ServerEncryption {
  /** Undefined if none is imported. */
  readonly key: RowKey | undefined;
  readonly resources: readonly string[];
}

export type GardenEncryption = Readonly<Record<ApiServerName, ServerEncryption>>;

/** The rows of one server that name one key. */
export interface KeyCount {
  readonly server: ApiServerName;
  readonly provider: string;
  readonly name: string;
  /** Whether the Garden gets a key of this provider and name. */
  readonly imported: boolean;
  rows: number;
  decrypted: number;
}

export interface Found {
  readonly server: ApiServerName;
  readonly resource: string;
  readonly path: string;
  readonly object: StoredObject;
}

/** Reads each row as the Garden's API servers would, and keeps only counts. */
export class Census {
  /** By resource. */
  readonly objects = new Map<string, number>();
  plainRows = 0;
  private readonly counts = new Map<string, KeyCount & { readonly failed: string[] }>();
  /** Encrypted resources that the Garden does not list, with their server. */
  private readonly unlisted = new Map<string, ApiServerName>();
  private readonly garbled: string[] = [];
  private readonly outside: string[] = [];

  constructor(private readonly encryption: GardenEncryption) {}

  get keys(): KeyCount[] {
    return [...this.counts.values()].map(({ failed: _failed, ...count }) => count);
  }

  /** Undefined for a row that cannot be read, or is no API server's. */
  add(row: Row): Found | undefined {
    const key = row.key.toString();
    const place = placeOf(key);
    if (!place) {
      if (/^\/[^/]+\/[^/]+\/./.test(key)) this.outside.push(key);
      return undefined;
    }
    const { server, path } = place;
    const envelope = envelopeOf(row.value);
    const object = envelope ? this.open(place, envelope, row) : objectIn(place, row.value);
    if (!envelope) this.plainRows++;
    if (!envelope && !object) this.garbled.push(key);
    const group = place.resource.includes(".") ? undefined : /^(.+)\//.exec(object?.apiVersion ?? "")?.[1];
    const resource = group ? `${place.resource}.${group}` : place.resource;
    this.objects.set(resource, (this.objects.get(resource) ?? 0) + 1);
    if (envelope && object && !this.encryption[server].resources.includes(resource))
      this.unlisted.set(resource, server);
    return object && { server, resource, path, object };
  }

  findings(): Finding[] {
    const findings = [
      ...[...this.counts.values()].flatMap((count) => keyFindings(count, count.failed)),
      ...[...this.unlisted].map(([resource, server]) => unlistedFinding(resource, server)),
    ];
    if (this.garbled.length > 0) {
      const message = `${counted(this.garbled.length, "row")} in plain text cannot be read as objects: ${someOf(this.garbled, 3)}`;
      findings.push(
        error("row-unreadable", "backup", message, "Check that this is a backup of the garden's main ETCD."),
      );
    }
    if (!this.objects.has("namespaces")) {
      const fix = "Take the backup of the garden's main ETCD, and not that of its events.";
      findings.push(error("backup-not-a-garden", "backup", "it holds no Namespace under /registry", fix));
    } else if (![...this.objects.keys()].some((resource) => resource.endsWith(".core.gardener.cloud"))) {
      const fix = "Check that gardener-apiserver uses this ETCD, with the prefix /registry-gardener.";
      findings.push(warning("backup-not-a-garden", "backup", "it holds none of Gardener's kinds", fix));
    }
    if (this.outside.length > 0) {
      const message = `the Garden would not see ${counted(this.outside.length, "row")}: ${someOf(this.outside, 3)}`;
      const fix = "If they are the garden's, move them to /registry or /registry-gardener first.";
      findings.push(warning("rows-unseen", "backup", message, fix));
    }
    return findings;
  }

  private open(
    place: RowPlace,
    { provider, name, body }: NonNullable<ReturnType<typeof envelopeOf>>,
    row: Row,
  ): StoredObject | undefined {
    const { server } = place;
    const { key } = this.encryption[server];
    const imported = key?.provider === provider && key.name === name;
    const id = `${server}:${provider}:${name}`;
    const count = this.counts.get(id) ?? { server, provider, name, imported, rows: 0, decrypted: 0, failed: [] };
    this.counts.set(id, count);
    count.rows++;
    const plain = imported ? decrypt(key, body, row.key) : undefined;
    const object = plain && objectIn(place, plain);
    if (object) count.decrypted++;
    else count.failed.push(row.key.toString());
    return object;
  }
}

function keyFindings({ server, provider, name, imported, rows }: KeyCount, failed: readonly string[]): Finding[] {
  if (failed.length === 0) return [];
  const subject = `${provider} key ${name} of ${server}`;
  const examples = someOf(failed, 3);
  if (!imported) {
    const message = `the Garden does not get this key, and it is needed for ${counted(rows, "row")}: ${examples}`;
    const fix = "Import this key, or rewrite these objects on the legacy side with the one that is imported.";
    return [error("row-key-not-imported", subject, message, fix)];
  }
  const message = `the imported key of this name does not decrypt ${failed.length} of its ${counted(rows, "row")}: ${examples}`;
  const fix = "Check that the backup is this garden's, and that migrateFrom.keys names the key that wrote it.";
  return [error("row-key-wrong", subject, message, fix)];
}

function unlistedFinding(resource: string, server: ApiServerName): Finding {
  const field = server === "kube-apiserver" ? "kubernetes.kubeAPIServer" : "gardener.gardenerAPIServer";
  return error(
    "row-resource-unlisted",
    `spec.virtualCluster.${field}.encryptionConfig.resources`,
    `the backup holds encrypted ${resource}, which the new ${server} would not decrypt`,
    `Add ${resource}.`,
  );
}
