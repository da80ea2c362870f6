import { type FieldPath, pathText } from "../findings/field-path";
import type { Finding } from "../findings/finding";
import { type Document, isMapping, maxFindings } from "../input/document";
import { nearestName } from "../input/nearest-name";
import type { CloudProfile } from "./cloud-profile";

const VERSION = "version classification expirationDate lifecycle";
const STAGE = "classification startTime";

/** The fields of the blocks that steer maintenance, in either kind of profile, up to Gardener 1.155. */
const FIELDS = new Map(
  Object.entries({
    "": "apiVersion kind metadata spec status sops",
    spec: "bastion caBundle controlPlane kubernetes limits capabilities machineCapabilities machineImages machineTypes parent providerConfig regions seedSelector type volumeTypes",
    "spec.kubernetes": "versions",
    "spec.kubernetes.versions": VERSION,
    "spec.kubernetes.versions.lifecycle": STAGE,
    "spec.machineImages": "name updateStrategy versions",
    "spec.machineImages.versions": `${VERSION} architectures capabilityFlavors capabilitySets cri inPlaceUpdates kubeletVersionConstraint`,
    "spec.machineImages.versions.lifecycle": STAGE,
    "spec.machineImages.versions.inPlaceUpdates": "minVersionForUpdate supported",
  }).map(([block, names]) => [block, names.split(" ")]),
);

function* strangers(value: unknown, path: FieldPath, block: string): Iterable<[FieldPath, known: string[]]> {
  const known = FIELDS.get(block);
  if (!known) return;
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* strangers(item, [...path, index], block);
  for (const [key, child] of Object.entries(isMapping(value) ? value : {})) {
    if (known.includes(key)) yield* strangers(child, [...path, key], block ? `${block}.${key}` : key);
    else yield [[...path, key], known];
  }
}

/** A profile that lacks one of these would match no shoot, or the wrong ones, and so read as "no change". */
function* missingIdentity({ kind, metadata, spec }: CloudProfile): Iterable<[FieldPath, fix: string]> {
  if (!metadata?.name) yield [["metadata", "name"], "Give the name by which Shoots refer to it."];
  if (kind !== "NamespacedCloudProfile") return;
  if (!metadata?.namespace) {
    yield [["metadata", "namespace"], "Write the project's namespace, or give it with -n or in the landscape file."];
  }
  if (!spec.parent) yield [["spec", "parent"], "Name the CloudProfile that it extends."];
}

/** What the schema lets pass, since a Cluster's copy of a profile is read by it too, but a manifest must not have. */
export function checkProfileManifest(profile: CloudProfile, document: Document, subject: string): Finding[] {
  const at = (path: FieldPath, text: string): Pick<Finding, "subject" | "message" | "location"> => ({
    subject,
    message: `${pathText(path)} ${text}`,
    location: document.locate(path),
  });
  const missing = [...missingIdentity(profile)].map(
    ([path, fix]): Finding => ({ code: "missing-field", severity: "error", ...at(path, "is missing"), fix }),
  );
  // A warning: the API server drops or refuses such a field, and a newer Gardener may know it.
  const unknown = [...strangers(document.value, [], "")].slice(0, maxFindings).map(([path, known]): Finding => {
    const meant = nearestName(String(path.at(-1)), known);
    const fix = meant ? `Did you mean ${meant}?` : "Remove it, or check its indentation.";
    const about = at(path, "is not a field of a profile, so the forecast leaves it out");
    return { code: "unknown-field", severity: "warning", ...about, fix };
  });
  return [...missing, ...unknown];
}
