import { z } from "zod";
import type { FieldPath } from "../../../findings/field-path";
import type { Checked, Location } from "../../../findings/finding";
import { parseDocument, textAt } from "../../../input/document";
import { groupBy } from "../../../input/group-by";
import { optional, text, textMap } from "../../../objects/fields";
import { type KubeObject, objectLabel } from "../../../objects/kube-object";
import { isManifest } from "../../../objects/manifest-kinds";
import type { Manifests } from "../../../objects/manifests";
import { asWritten } from "../../forecast/plan/differs";
import { type ApplyBody, applyBody } from "./apply-body";
import { markOf, STACK } from "./marks";

export interface Written {
  readonly manifest: KubeObject;
  readonly locate: (path: FieldPath) => Location;
}

const writtenSchema = z
  .looseObject({
    apiVersion: text,
    kind: text,
    metadata: z.looseObject({
      name: text.min(1),
      namespace: optional(text),
      labels: optional(textMap),
      annotations: optional(textMap),
    }),
  })
  .refine(({ kind, metadata }) => kind === "CloudProfile" || metadata.namespace, {
    path: ["metadata", "name"],
    message: "has no namespace beside it, so the stack does not know where to apply it",
    params: { fix: "Set metadata.namespace." },
  });

/** The Shoots and profiles among the manifests, by label, with every field that they have. */
export function writtenObjects({ shoots, documents }: Manifests): Checked<Map<string, Written>> {
  const all = [
    ...documents.filter(({ value }) => isManifest(value) && textAt(value, "kind") !== "Shoot"),
    ...shoots.map((shoot) => ({ ...shoot.document, value: asWritten(shoot), locate: shoot.locate })),
  ];
  const written = new Map<string, Written>();
  const findings = all.flatMap((document) => {
    const subject = `${textAt(document.value, "kind")} ${textAt(document.value, "metadata", "name") ?? "without a name"}`;
    const { value, findings } = parseDocument(document, writtenSchema, subject);
    if (!value) return findings;
    // kustomize gives its namespace to every kind that it does not know.
    const namespace = value.kind === "CloudProfile" ? undefined : value.metadata.namespace;
    const manifest = { ...value, metadata: { ...value.metadata, namespace } };
    written.set(objectLabel(manifest), { manifest, locate: document.locate });
    return [];
  });
  return { value: findings.length > 0 ? undefined : written, findings };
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
