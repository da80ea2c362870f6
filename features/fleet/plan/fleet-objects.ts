import type { FieldPath } from "../../../findings/field-path";
import type { Location } from "../../../findings/finding";
import { groupBy } from "../../../input/group-by";
import { type KubeObject, kubeObjectSchema, objectLabel } from "../../../objects/kube-object";
import { isManifest } from "../../../objects/manifest-kinds";
import type { Manifests } from "../../../objects/manifests";
import { asWritten } from "../../forecast/plan/differs";
import { type ApplyBody, applyBody } from "./apply-body";
import { markOf, STACK } from "./marks";

export interface Written {
  readonly manifest: KubeObject;
  readonly locate: (path: FieldPath) => Location;
}

/** The Shoots and profiles among the manifests, by label, with every field that they have. */
export function writtenObjects({ shoots, documents }: Manifests): Map<string, Written> {
  const profiles = documents.flatMap(({ value, locate }) => {
    const { data } = isManifest(value) ? kubeObjectSchema.safeParse(value) : { data: undefined };
    if (!data || data.kind === "Shoot") return [];
    // kustomize gives its namespace to every kind that it does not know.
    const namespace = data.kind === "CloudProfile" ? undefined : data.metadata.namespace;
    return { manifest: { ...data, metadata: { ...data.metadata, namespace } }, locate };
  });
  const all = [...profiles, ...shoots.map((shoot) => ({ manifest: asWritten(shoot), locate: shoot.locate }))];
  return new Map(all.map((written) => [objectLabel(written.manifest), written]));
}

/** An object of the fleet, as it is written, as it is stored, and as it will be sent. */
export interface FleetObject extends Written, ApplyBody {
  readonly stored: KubeObject | undefined;
}

export interface FleetObjects {
  /** Undefined if the plan was not told, and no stack has applied any of them. */
  readonly stack: string | undefined;
  /** Both by label. */
  readonly listed: ReadonlyMap<string, FleetObject>;
  readonly unlisted: ReadonlyMap<string, KubeObject>;
}

/** Without `known`, the stack is taken to be the one that has applied most of the manifests. */
export function pairObjects(
  written: ReadonlyMap<string, Written>,
  stored: readonly KubeObject[],
  known: string | undefined,
): FleetObjects {
  const byLabel = new Map(stored.map((object) => [objectLabel(object), object]));
  const holders = [...byLabel].flatMap(([label, object]) => (written.has(label) && markOf(object, STACK)) || []);
  const [most] = [...groupBy(holders, (holder) => holder)].sort(([, left], [, right]) => right.length - left.length);
  const stack = known ?? most?.[0];
  const pair = ([label, each]: [string, Written]): [string, FleetObject] => {
    const object = byLabel.get(label);
    return [label, { ...each, stored: object, ...applyBody(each.manifest, object, stack) }];
  };
  return {
    stack,
    listed: new Map([...written].map(pair)),
    unlisted: new Map([...byLabel].filter(([label]) => !written.has(label))),
  };
}
