import type { Finding } from "../../../findings/finding";
import { fromBase64 } from "../../../input/base64";

/**
 * A Secret's keys with their values as stored. Values are only compared and copied, so tokens that are equal where the
 * values are can stand in for them.
 */
export type SecretData = ReadonlyMap<string, string>;

export interface ClassSecret {
  readonly namespace: string;
  readonly name: string;
  readonly resourceVersion: string | undefined;
  readonly immutable: boolean;
  /** Without `userData`. */
  readonly data: SecretData;
  /** The MachineClasses whose `secretRef` names it. */
  readonly classes: readonly { readonly hasCredentialsRef: boolean }[];
}

export interface SourceSecret {
  readonly workloadIdentity: boolean;
  readonly data: SecretData;
}

/** One namespace of a seed that holds machine class secrets. */
export interface ShootCredentials {
  readonly namespace: string;
  /** Undefined if nothing in the namespace tells. */
  readonly provider: string | undefined;
  /** `namespace/name` of the secret with the shoot's current credentials. */
  readonly sourcePath: string;
  readonly source: SourceSecret | undefined;
  readonly secrets: readonly ClassSecret[];
  /** Objects of this namespace that are malformed or contradict each other. */
  readonly faults: readonly Finding[];
}

/** The drivers trim values, so white space alone is no value. */
export function hasValue(data: SecretData, key: string): boolean {
  const stored = data.get(key);
  return Boolean(stored) && !/^[ \t\r\n]+$/.test(fromBase64(stored ?? "", "latin1"));
}
