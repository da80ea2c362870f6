// Tells which manifests an apply would leave as they are stored, so that those cost no request.
import { parseDuration } from "../../../gardener/duration";
import { parseQuantity } from "../../../gardener/quantity";
import { isMapping, valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import type { Shoot } from "../../../objects/shoot";
import type { Manifest } from "./inputs";
import { mergeManifest } from "./merge-manifest";
import { isPartial, matchesPrefix } from "./offered-versions";
import { ownershipOf } from "./ownership";

/** All fields of a manifest, in the namespace that it is applied to. It has passed `shootSchema`. */
export function asWritten({ shoot, document }: Manifest): Shoot & KubeObject {
  // Flux takes `sops` out before it applies a file.
  const { sops: _, ...written } = (document?.value ?? shoot) as Shoot & KubeObject;
  return { ...written, metadata: { ...written.metadata, namespace: shoot.metadata.namespace } };
}

/** What reaches admission if whoever applied last applies the manifest. Undefined where nothing shows who set what. */
export function mergedShoot(stored: KubeObject, manifest: Manifest, base: Manifest | undefined): Shoot | undefined {
  // A stored object gets here only once it has passed `shootSchema`.
  const [whole, written] = [stored as Shoot & KubeObject, asWritten(manifest)];
  const ownership = ownershipOf(whole, written, base && asWritten(base));
  return ownership && mergeManifest(whole, written, ownership);
}

/** Whether it is what is stored, but for spelling. With `partial`, a version such as 1.34 stands for any patch. */
export function isStored(merged: Shoot, stored: KubeObject, partial = false): boolean {
  const [given, kept] = [merged.metadata, stored.metadata].map(({ labels, annotations }) => ({ labels, annotations }));
  return alike(given, kept, { exact: true }) && alike(merged.spec, stored.spec, { partial });
}

/** Whether the stored spec of a profile is the written one, with what the API server fills in. */
export function isStoredProfile(written: unknown, stored: KubeObject): boolean {
  return alike(valueAt(written, ["spec"]), stored.spec, { defaults: true });
}

interface Leeway {
  /** Texts are compared as they are. */
  readonly exact?: boolean;
  readonly partial?: boolean;
  /** The stored value may have more fields. */
  readonly defaults?: boolean;
}

/** Under these, the API server keeps every text as it is written. */
const FREE_TEXT = new Set(["labels", "annotations", "taints", "sysctls", "providerConfig", "infrastructureConfig"]);
const QUANTITY = /^(cpu|memory|ephemeralStorage|pid|gpu)$/;
const DURATION = /(Timeout|Period|Duration|Interval|Delay\w*|Time|TTL|Ttl|Age|Expiration)$/;

function alike(written: unknown, stored: unknown, leeway: Leeway, field = ""): boolean {
  if (written === stored) return true;
  if (isEmpty(written) && isEmpty(stored)) return true;
  const inner = FREE_TEXT.has(field) ? { ...leeway, exact: true } : leeway;
  if (Array.isArray(written) && Array.isArray(stored)) {
    return written.length === stored.length && written.every((item, index) => alike(item, stored[index], inner));
  }
  if (isMapping(written) && isMapping(stored)) {
    const more = leeway.defaults ? [] : Object.keys(stored).filter((key) => !Object.hasOwn(written, key));
    return [...Object.keys(written), ...more].every((key) => alike(written[key], stored[key], inner, key));
  }
  return !leeway.exact && typeof stored === "string" && isRespelled(field, String(written), stored, leeway);
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

function isRespelled(field: string, written: string, stored: string, { partial }: Leeway): boolean {
  if (field === "version") return partial === true && isPartial(written) && matchesPrefix(stored, written);
  const amountOf = (text: string): bigint | undefined => {
    if (QUANTITY.test(field)) return parseQuantity(text)?.nanos;
    return DURATION.test(field) ? parseDuration(text) : undefined;
  };
  return amountOf(written) !== undefined && amountOf(written) === amountOf(stored);
}
