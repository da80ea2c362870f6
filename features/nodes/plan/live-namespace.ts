import type { KubeObject } from "../../../objects/kube-object";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { poolOf } from "./keys-in-use";
import { annotation, RECORD_ANNOTATION } from "./marks";
import { writtenAt } from "./timestamps";

/** The part of a secret that nodes get anyway. */
export interface PublicSecret {
  readonly metadata: KubeObject["metadata"];
  readonly text: string;
}

/** What an owned shoot's plan needs of its control plane namespace, beyond what a forecast reads. */
export interface LiveNamespace {
  readonly cluster: KubeObject | undefined;
  readonly configs: readonly LiveConfig[];
  readonly poolHashes: KubeObject | undefined;
  readonly clusterCas: readonly PublicSecret[];
  readonly kubeletCas: readonly PublicSecret[];
  readonly sshKeys: readonly PublicSecret[];
  readonly dnsRecords: readonly KubeObject[];
  /** The Kubernetes version that Deployment kube-apiserver runs, where that is known. */
  readonly apiServerVersion?: string | undefined;
}

/** By pool, what was last applied. The provision config's copy serves only where the reconcile config was deleted. */
export function appliedRecords(configs: readonly LiveConfig[]): Record<string, string> {
  const rank = (config: LiveConfig): number => Number(config.spec.purpose === "reconcile");
  const records = configs
    .toSorted((left, right) => rank(left) - rank(right) || writtenAt(left) - writtenAt(right))
    .map((config) => [poolOf(config), annotation(config, RECORD_ANNOTATION)]);
  return Object.fromEntries(records.filter(([pool, record]) => pool !== undefined && record !== undefined));
}
