import { documentOf, parseDocument } from "../../config/document";
import { FindingsError, valueOrThrow } from "../../config/findings-error";
import type { ObjectRef } from "../../config/kube-object";
import { type Landscape, pathIn } from "../../config/landscape";
import type { ShootGroup } from "../../config/seed";
import { type ShootState, shootStateSchema } from "../../config/shoot-state";
import type { Clusters } from "../clusters";
import { defineKind } from "../kinds";
import { readSnapshot } from "../snapshot-source";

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
