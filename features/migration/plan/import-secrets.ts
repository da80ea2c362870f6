import { base64 } from "../../../input/base64";
import type { KubeObject } from "../../../objects/kube-object";
import { secretData } from "../../../objects/secret-data";
import { gardenNamespace } from "../../garden/plan/garden-plan";
import { importLabel } from "../../garden/plan/operator-marks";
import { fingerprint, type KeyData } from "./key-formats";

/** Of the Secrets that the operator has generated or adopted. Their label `name` says which one each is. */
export const operatorKeyLabels = { "managed-by": "secrets-manager", "manager-identity": "gardener-operator" } as const;

export function importSecretName(label: string): string {
  return `shootwright-import-${label}`;
}

export function importSecret(label: string, data: KeyData): KubeObject {
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { namespace: gardenNamespace, name: importSecretName(label), labels: { [importLabel]: label } },
    immutable: true,
    data: Object.fromEntries(Object.entries(data).map(([key, text]) => [key, base64(text)])),
  };
}

/** The labels under which the operator would not find exactly one Secret, with the wanted fingerprint. */
export function staleImports(wanted: Readonly<Record<string, string>>, labelled: readonly KubeObject[]): string[] {
  return Object.keys(wanted).filter((label) => {
    const [secret, ...more] = labelled.filter(({ metadata }) => metadata.labels?.[importLabel] === label);
    return !secret || more.length > 0 || fingerprint(secretData(secret)) !== wanted[label];
  });
}

export function fingerprints(keys: Readonly<Record<string, KeyData>>): Record<string, string> {
  return Object.fromEntries(Object.entries(keys).map(([label, data]) => [label, fingerprint(data)]));
}
