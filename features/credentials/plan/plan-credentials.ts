import type { ProviderSettings } from "../../../config/credentials";
import type { Finding } from "../../../findings/finding";
import { objectPath } from "../../../objects/kube-object";
import * as report from "./findings";
import { heldKeys, type KeyChanges, keyChanges, missingKeys } from "./key-changes";
import { type KeyMapping, mappingOf } from "./key-mappings";
import { type ClassSecret, hasValue, type SecretData, type ShootCredentials } from "./live-credentials";

/** What is to happen to one class secret. It holds no value, and may be printed. */
export interface SecretAction {
  /** `namespace/name` */
  readonly secret: string;
  readonly action: "update" | "none" | "skip";
  /** The keys that an update sets, empties or removes, in order. */
  readonly keys: readonly string[];
}

/** It holds secret values. */
export interface SecretWrite {
  readonly target: Pick<ClassSecret, "namespace" | "name" | "resourceVersion">;
  readonly changes: KeyChanges;
}

export interface CredentialsPlan {
  readonly actions: readonly SecretAction[];
  /** One for each action `update`. */
  readonly writes: readonly SecretWrite[];
  readonly findings: readonly Finding[];
}

/** Decides for every class secret of a seed. An error stops its own shoot or secret, and no other. */
export function planCredentials(shoots: readonly ShootCredentials[], providers: ProviderSettings): CredentialsPlan {
  return merge(shoots.map((shoot) => planShoot(shoot, providers)));
}

function planShoot(shoot: ShootCredentials, providers: ProviderSettings): CredentialsPlan {
  const { provider, source, secrets } = shoot;
  const each = (plan: (secret: ClassSecret) => CredentialsPlan): CredentialsPlan => merge(secrets.map(plan));
  const refuse = (...findings: Finding[]): CredentialsPlan => ({ ...each((secret) => skip(secret)), findings });
  if (shoot.faults.length > 0) return refuse(...shoot.faults);
  const mapping = provider === undefined ? undefined : mappingOf(provider, providers);
  if (mapping === false) {
    return each((secret) => skip(secret, report.leftAlone(objectPath(secret), "credentials-provider-excluded")));
  }
  if (source?.workloadIdentity) return each((secret) => skip(secret, underWorkloadIdentity(secret, shoot, mapping)));
  if (!mapping) return refuse(report.providerUnknown(shoot));
  if (!source) return refuse(report.sourceMissing(shoot));
  const logins = mapping.exclusive?.filter((key) => hasValue(source.data, key)) ?? [];
  if (logins.length > 1) return refuse(report.sourceAmbiguous(shoot, logins));
  const missing = missingKeys(mapping, source.data);
  if (missing.length > 0) return refuse(report.sourceIncomplete(shoot, missing));
  return each((secret) => planSecret(secret, mapping, source.data, shoot.sourcePath));
}

function planSecret(secret: ClassSecret, mapping: KeyMapping, source: SecretData, sourcePath: string): CredentialsPlan {
  const { namespace, name, resourceVersion, classes, data } = secret;
  const path = objectPath(secret);
  // Keys added here would outrank `cloudprovider`, and go stale at the next rotation.
  if (heldKeys(mapping, data).length === 0 && classes.every(({ hasCredentialsRef }) => hasCredentialsRef)) {
    const code = classes.length > 0 ? "credentials-by-reference" : "credentials-secret-unused";
    return skip(secret, report.leftAlone(path, code));
  }
  const changes = keyChanges(mapping, source, data);
  const keys = [...changes.keys()].sort();
  const refused = secret.immutable && keys.length > 0;
  const outranking = Object.values(mapping.keys).filter((key) => data.has(key) || (changes.has(key) && !refused));
  const outranks =
    mapping.prefers === "class-secret" &&
    outranking.length > 0 &&
    classes.some(({ hasCredentialsRef }) => hasCredentialsRef);
  const findings = outranks ? [report.outranking(path, outranking, sourcePath)] : [];
  if (refused) return skip(secret, report.immutable(path, keys), ...findings);
  if (keys.length === 0) return { actions: [{ secret: path, action: "none", keys }], writes: [], findings };
  const writes = [{ target: { namespace, name, resourceVersion }, changes }];
  return { actions: [{ secret: path, action: "update", keys }], writes, findings };
}

function underWorkloadIdentity(secret: ClassSecret, shoot: ShootCredentials, mapping: KeyMapping | undefined): Finding {
  const path = objectPath(secret);
  const leftovers = mapping ? heldKeys(mapping, secret.data) : [];
  // The aws driver prefers a token file to any key; that of gcp does not.
  if (leftovers.length > 0) return report.staticLeftovers(path, leftovers, shoot.provider === "gcp");
  return mapping && secret.classes.some(({ hasCredentialsRef }) => !hasCredentialsRef)
    ? report.tokenOutOfReach(path, shoot.sourcePath)
    : report.leftAlone(path, "credentials-workload-identity");
}

function skip(secret: ClassSecret, ...findings: Finding[]): CredentialsPlan {
  return { actions: [{ secret: objectPath(secret), action: "skip", keys: [] }], writes: [], findings };
}

function merge(plans: readonly CredentialsPlan[]): CredentialsPlan {
  return {
    actions: plans.flatMap(({ actions }) => actions),
    writes: plans.flatMap(({ writes }) => writes),
    findings: plans.flatMap(({ findings }) => findings),
  };
}
