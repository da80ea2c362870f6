import { z } from "zod";
import type { FieldPath } from "../../../findings/field-path";
import type { Finding, Location } from "../../../findings/finding";
import { sha256 } from "../../../gardener/hash";
import { sortedJson } from "../../../gardener/json-text";
import { POOL_HASHES_SECRET } from "../../../gardener/pool-hashes";
import { fromBase64 } from "../../../input/base64";
import { type Document, parseDocument, subDocument, valueAt } from "../../../input/document";
import { type CloudProfile, cloudProfileSchema } from "../../../objects/cloud-profile";
import { clusterSchema } from "../../../objects/cluster";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import { KEY_LABEL, machineSchema, POOL_LABEL, type Worker, workerSchema } from "../../../objects/worker";
import type { LiveFleet, LiveMachine, LiveShoot } from "./inputs";

const secretSchema = z.object({
  data: z.object({ pools: z.base64({ error: "is not base64" }).nullish() }).nullish(),
  stringData: z.object({ pools: z.string().nullish() }).nullish(),
});
const withoutProfile = clusterSchema.extend({ spec: clusterSchema.shape.spec.omit({ cloudProfile: true }) });

/** Cluster API has a Cluster and a Machine too. */
const KINDS = {
  "extensions.gardener.cloud/Cluster": "Cluster",
  "extensions.gardener.cloud/Worker": "Worker",
  "machine.sapcloud.io/Machine": "Machine",
  "v1/Secret": "Secret",
} as const;

/** Gathers a seed's objects by shoot, in any order. It keeps only what a forecast needs, so feed it page by page. */
export class LiveFleetBuilder {
  readonly #clusters = new Map<string, LiveShoot>();
  readonly #secrets = new Map<string, string>();
  readonly #workers = new Map<string, Worker>();
  readonly #machines = new Map<string, Map<string, LiveMachine>>();
  readonly #profiles = new Map<string, CloudProfile>();
  /** Clusters that were read together share one copy. */
  readonly #identities = new WeakMap<object, string>();
  /** By namespace: the Shoot's name, also where the rest of its Cluster cannot be parsed. */
  readonly #names = new Map<string, string>();
  readonly #broken = new Set<string>();
  readonly #findings: Finding[] = [];

  /** Objects other than Clusters, pool-hashes secrets, Workers and Machines are ignored. */
  add(object: KubeObject, locate?: (path: FieldPath) => Location | undefined): void {
    const kind = valueAt(KINDS, [`${object.apiVersion.split("/")[0]}/${object.kind}`]);
    if (kind === undefined || (kind === "Secret" && object.metadata.name !== POOL_HASHES_SECRET)) return;
    const file = objectLabel(object);
    const document: Document = { file, value: object, locate: (path) => locate?.(path) ?? { file } };
    const { name, namespace = "" } = object.metadata;
    if (kind === "Cluster") this.#addCluster(document, name);
    else if (kind === "Machine") this.#addMachine(document, namespace);
    else if (kind === "Worker")
      this.#keep(this.#workers, namespace, this.#parse(document, workerSchema, namespace), document);
    else this.#addSecret(document, namespace);
  }

  build(): LiveFleet {
    const machinesRead = this.#machines.size > 0;
    const shoots = [...this.#clusters.values()]
      .filter(({ namespace }) => !this.#broken.has(namespace))
      .map((cluster) => ({
        ...cluster,
        poolHashes: this.#secrets.get(cluster.namespace),
        worker: this.#workers.get(cluster.namespace),
        machines: machinesRead ? [...(this.#machines.get(cluster.namespace)?.values() ?? [])] : undefined,
      }));
    return {
      shoots,
      unreadable: [...this.#broken].flatMap((it) => this.#names.get(it) ?? []),
      findings: this.#findings,
      secretsRead: this.#secrets.size > 0,
    };
  }

  #addCluster(document: Document, namespace: string): void {
    const metadata = (field: string): unknown => valueAt(document.value, ["spec", "shoot", "metadata", field]);
    if (metadata("name")) this.#names.set(namespace, `${metadata("namespace") ?? ""}/${metadata("name")}`);
    const cluster = this.#parse(document, withoutProfile, namespace);
    const cloudProfile = this.#profile(subDocument(document, ["spec", "cloudProfile"]), namespace);
    this.#keep(this.#clusters, namespace, cluster && { namespace, shoot: cluster.spec.shoot, cloudProfile }, document);
  }

  /** The profile is most of a Cluster, and a seed's Clusters share a few. One revision is parsed and kept once. */
  #profile(document: Document, namespace: string): CloudProfile | undefined {
    if (document.value === undefined || document.value === null) return undefined;
    const [name, uid, revision] = ["name", "uid", "resourceVersion"].map((it) =>
      valueAt(document.value, ["metadata", it]),
    );
    const copy = Object(document.value);
    const identity = revision
      ? `${name}/${uid}/${revision}`
      : (this.#identities.get(copy) ?? sha256(JSON.stringify(copy)));
    this.#identities.set(copy, identity);
    const profile = this.#profiles.get(identity) ?? this.#parse(document, cloudProfileSchema, namespace);
    if (profile) this.#profiles.set(identity, profile);
    return profile;
  }

  #addSecret(document: Document, namespace: string): void {
    const secret = this.#parse(document, secretSchema, namespace);
    const text = secret && (secret.stringData?.pools ?? fromBase64(secret.data?.pools ?? ""));
    this.#keep(this.#secrets, namespace, text, document);
  }

  #addMachine(document: Document, namespace: string): void {
    const machine = this.#parse(document, machineSchema, namespace);
    const labels = machine?.spec?.nodeTemplate?.metadata?.labels;
    const pool = labels?.[POOL_LABEL];
    if (!machine || pool === undefined || machine.metadata.deletionTimestamp) return;
    const machines = this.#machines.get(namespace) ?? new Map<string, LiveMachine>();
    const { name } = machine.metadata;
    machines.set(name, {
      pool,
      key: labels?.[KEY_LABEL],
      name,
      className: machine.spec?.class?.name,
      zone: labels?.["topology.kubernetes.io/zone"],
    });
    this.#machines.set(namespace, machines);
  }

  #parse<T>(document: Document, schema: z.ZodType<T>, namespace: string): T | undefined {
    const { value, findings } = parseDocument(document, schema, this.#names.get(namespace) ?? namespace);
    if (value === undefined) this.#broken.add(namespace);
    this.#findings.push(...findings);
    return value;
  }

  /** The same object twice is harmless. Of two that differ, the order of the files must not choose. */
  #keep<T>(kept: Map<string, T>, namespace: string, value: T | undefined, document: Document): void {
    if (value === undefined) return;
    const earlier = kept.get(namespace);
    kept.set(namespace, value);
    if (earlier === undefined || sortedJson(earlier) === sortedJson(value)) return;
    this.#broken.add(namespace);
    this.#findings.push({
      code: "duplicate-live-object",
      severity: "error",
      subject: this.#names.get(namespace) ?? namespace,
      message: `the live state has two different versions of ${document.file}`,
      fix: "Take one snapshot of one seed.",
      location: document.locate([]),
    });
  }
}

export function liveFleetOf(objects: Iterable<KubeObject>): LiveFleet {
  const builder = new LiveFleetBuilder();
  for (const object of objects) builder.add(object);
  return builder.build();
}
