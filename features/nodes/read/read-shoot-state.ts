import type { Clusters } from "../../../cluster/clusters";
import { defineKind } from "../../../cluster/kinds";
import { readSnapshot } from "../../../cluster/snapshot-source";
import { type Landscape, pathIn } from "../../../config/landscape";
import type { ShootGroup } from "../../../config/seed";
import { FindingsError, valueOrThrow } from "../../../findings/findings-error";
import { documentOf, parseDocument } from "../../../input/document";
import type { ObjectRef } from "../../../objects/kube-object";
import { type ShootState, shootStateSchema } from "../../../objects/shoot-state";

const shootStateKind = defineKind("core.gardener.cloud/v1beta1", "ShootState");

/** A ShootState has its Shoot's namespace and name. */
export async function readShootState(
  { landscape, clusters }: { readonly landscape: Landscape; readonly clusters: Clusters },
  { cluster, file = "" }: NonNullable<ShootGroup["restoreFrom"]>,
  shoot: ObjectRef,
): Promise<ShootState | undefined> {
  const source =
    cluster === undefined ? valueOrThrow(readSnapshot(pathIn(landscape, file))) : await clusters.source(cluster);
  const object = await source.get(shootStateKind, shoot);
  if (!object) return undefined;
  const { value, findings } = parseDocument(documentOf(source.label, object), shootStateSchema, "ShootState");
  if (value) return value;
  // A schema's message quotes the value, which here may be a key.
  throw new FindingsError(
    findings.map((finding) => ({ ...finding, message: "is not in the form that gardenlet writes" })),
  );
}
