import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { kinds } from "../../../cluster/kinds";
import { listAll, type ObjectSource } from "../../../cluster/object-source";
import { parseDocuments } from "../../../input/parse-documents";
import { type KubeObject, kubeObjectSchema, type ObjectRef, objectPath } from "../../../objects/kube-object";
import { secretText } from "../../../objects/secret-data";
import { helmReleaseOf } from "../plan/adoption";
import type { HelmRelease } from "../plan/live-garden";

const recordSchema = z.object({ manifest: z.string(), config: z.record(z.string(), z.unknown()).nullish() });

/** Undefined if Helm keeps no record of it. Of its objects only the names are kept, since some may be Secrets. */
export async function readHelmRelease(
  source: ObjectSource,
  { namespace, name }: Required<ObjectRef>,
): Promise<HelmRelease | undefined> {
  const records = await listAll(source, kinds.secret, { namespace, labels: { owner: "helm", name } });
  const revision = ({ metadata }: KubeObject): number => Number(metadata.labels?.version ?? 0);
  const last = records.toSorted((a, b) => revision(a) - revision(b)).at(-1);
  if (!last) return undefined;
  const { objects, values } = releaseContent(last);
  return { namespace, name, records: records.map(({ metadata }) => metadata.name), objects, values };
}

export function releaseContent(record: KubeObject): Pick<HelmRelease, "objects" | "values"> {
  const { name, namespace } = record.metadata;
  const content = decode(record);
  const objects = (parseDocuments(content?.manifest ?? "", name).value ?? [])
    .flatMap(({ value }) => kubeObjectSchema.safeParse(value).data ?? [])
    .map(({ apiVersion, kind, metadata }) => {
      return { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace ?? namespace } };
    });
  return { objects, values: content?.config ?? {} };
}

/** The releases that any of these objects belongs to. */
export async function readHelmReleasesOf(source: ObjectSource, objects: readonly KubeObject[]): Promise<HelmRelease[]> {
  const refs = new Map(objects.flatMap((object) => helmReleaseOf(object) ?? []).map((ref) => [objectPath(ref), ref]));
  const releases = await Promise.all([...refs.values()].map((ref) => readHelmRelease(source, ref)));
  return releases.filter((release) => release !== undefined);
}

/** A snapshot may hold the record with its data taken out. */
function decode(record: KubeObject): z.infer<typeof recordSchema> | undefined {
  try {
    // Helm encodes once, and the Secret once more.
    const encoded = secretText(record, "release") ?? "";
    return recordSchema.parse(JSON.parse(gunzipSync(Buffer.from(encoded, "base64")).toString()));
  } catch {
    return undefined;
  }
}
