// Matches the fields that ValidateShootSpecUpdate freezes, beside those that `rejections.ts` holds for owned shoots too.
import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { atLeast, version } from "../../../gardener/version";
import type { Behaviour } from "../../../gardener/version-table";
import { valueAt } from "../../../input/document";
import { cidrsOverlap, parseCidr } from "../../../objects/cidr";
import type { Shoot } from "../../../objects/shoot";
import { rejected } from "./validation";

const NODES = ["spec", "networking", "nodes"];
const FAMILIES = ["spec", "networking", "ipFamilies"];
const EXPOSURE_CLASS = ["spec", "exposureClassName"];
const SECRET_BINDING = ["spec", "secretBindingName"];
const CREDENTIALS_BINDING = ["spec", "credentialsBindingName"];
const FAILURE_TOLERANCE = ["spec", "controlPlane", "highAvailability", "failureTolerance", "type"];
const SEED = ["spec", "seedName"];

/** Once set, these can be neither changed nor removed. */
const FROZEN: readonly FieldPath[] = [
  ["spec", "networking", "type"],
  ["spec", "networking", "pods"],
  ["spec", "networking", "services"],
  ["spec", "dns", "domain"],
];

/** The same, but the API server fills in what is left out, mostly with the value that it chose before. */
const FROZEN_DEFAULTS: readonly FieldPath[] = [
  ["spec", "schedulerName"],
  ["spec", "kubernetes", "kubeControllerManager", "nodeCIDRMaskSize"],
  ["spec", "kubernetes", "kubeControllerManager", "nodeCIDRMaskSizeIPv6"],
];

/** The fields whose removal Gardener refuses, so that a manifest which lacks one cannot be meant to remove it. */
export const STICKY_FIELDS: readonly FieldPath[] = [
  ...FROZEN,
  ...FROZEN_DEFAULTS,
  NODES,
  FAMILIES,
  EXPOSURE_CLASS,
  CREDENTIALS_BINDING,
  FAILURE_TOLERANCE,
  SEED,
];

/** The extensions that want the nodes' subnets, which cannot move, inside `spec.networking.nodes`. */
const SUBNET_PROVIDERS = ["aws", "azure", "gcp", "openstack"];

export function* immutableRejections(stored: Shoot, next: Shoot, behaviour: Behaviour): Iterable<Problem> {
  const isSet = (path: FieldPath): boolean => valueAt(next, path) !== undefined;
  const nodesFrozen = behaviour.has("nodeRangeImmutable") || next.spec.provider.type === "alicloud";
  const frozen = [
    ...FROZEN,
    ...[...FROZEN_DEFAULTS, SECRET_BINDING].filter(isSet),
    // These may change, by their own ways, but not go.
    ...[CREDENTIALS_BINDING, SEED].filter((path) => !isSet(path)),
    ...(nodesFrozen ? [NODES] : []),
    ...(behaviour.has("exposureClassImmutable") ? [EXPOSURE_CLASS] : []),
    ...(stored.spec.seedName ? [FAILURE_TOLERANCE] : []),
  ];
  for (const path of frozen) {
    const [old, given] = [valueAt(stored, path), valueAt(next, path)];
    if (old === undefined || old === given) continue;
    const message = given === undefined ? "cannot be removed" : `cannot change from ${old} to ${given}`;
    yield rejected(path, message, `Keep ${old}, or make a new Shoot.`);
  }
  yield* familyRejections(stored, next);
  if (!nodesFrozen) yield* nodeRangeProblems(stored, next);
}

function* familyRejections(stored: Shoot, next: Shoot): Iterable<Problem> {
  const old = stored.spec.networking?.ipFamilies?.join(", ");
  const given = next.spec.networking?.ipFamilies?.join(", ") || "IPv4";
  if (!old || old === given || [old, given].every((it) => it === "IPv4" || it === "IPv4, IPv6")) return;
  const fix = "Keep the stored families. Only IPv6 after IPv4 can be added or taken away.";
  yield rejected(FAMILIES, `cannot change from [${old}] to [${given}]`, fix);
}

/** Gardener leaves this field to the provider's admission. */
function* nodeRangeProblems(stored: Shoot, next: Shoot): Iterable<Problem> {
  if (stored.spec.networking?.nodes === next.spec.networking?.nodes) return;
  const [old, given] = [stored, next].map(({ spec }) => parseCidr(spec.networking?.nodes ?? ""));
  if (!old || !given) return;
  const overlaps = cidrsOverlap(old, given);
  if (overlaps && given.prefix <= old.prefix) return;
  const fix = `Keep ${old.text}, or widen it.`;
  if (!overlaps && SUBNET_PROVIDERS.includes(next.spec.provider.type)) {
    yield rejected(NODES, `cannot change from ${old.text} to ${given.text}: it must hold the nodes' subnets`, fix);
  } else {
    const message = `${given.text} does not hold all of ${old.text}. No node is replaced for that, so the provider refuses it or nodes may be left outside the range`;
    yield { code: "node-range-changed", severity: "warning", path: NODES, message, fix };
  }
}

/** Fields that end at Kubernetes 1.34, and so stand in the way of the upgrade to it. */
export function* retiredFields(stored: Shoot | undefined, next: Shoot, behaviour: Behaviour): Iterable<Problem> {
  const isLate = (shoot: Shoot | undefined): boolean =>
    atLeast(version(shoot?.spec.kubernetes?.version ?? "1"), "1.34");
  if (!behaviour.has("retiresNamesAtKubernetes134") || !isLate(next) || isLate(stored)) return;
  const message = "is forbidden from Kubernetes 1.34";
  const { cloudProfileName, secretBindingName } = next.spec;
  // The API server itself drops a name that the stored Shoot already has.
  if (cloudProfileName && !stored) {
    yield rejected(["spec", "cloudProfileName"], message, `Write cloudProfile: {name: ${cloudProfileName}}.`);
  }
  if (secretBindingName) yield rejected(SECRET_BINDING, message, "Move to a credentialsBindingName first.");
}
