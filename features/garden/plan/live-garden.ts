import type { KubeObject, ObjectRef } from "../../../objects/kube-object";

/** A Helm release that holds the operator, the Garden or one of its Extensions. */
export interface HelmRelease extends Required<ObjectRef> {
  /** The names of the Secrets in which Helm keeps its revisions. */
  readonly records: readonly string[];
  /** Of the last revision. */
  readonly objects: readonly Pick<KubeObject, "apiVersion" | "kind" | "metadata">[];
  readonly values: Readonly<Record<string, unknown>>;
}

/** What the runtime cluster holds of the operator and its resources. */
export interface Installation {
  readonly operator: KubeObject | undefined;
  /** Those of Garden and Extension. */
  readonly crds: readonly KubeObject[];
  readonly gardens: readonly KubeObject[];
  readonly extensions: readonly KubeObject[];
}

/** A Deployment, with the entry under `clusters` where it was found. */
export interface Sighting {
  readonly cluster: string;
  readonly deployment: KubeObject;
}

export interface LiveGarden extends Installation {
  readonly fromSnapshot: boolean;
  /** False for what kubectl printed, which holds no Secrets as a rule. */
  readonly secretsKnown: boolean;
  readonly clusterId: string | undefined;
  /** Of the runtime cluster. What kubectl printed does not tell. */
  readonly kubernetesVersion: string | undefined;
  readonly releases: readonly HelmRelease[];
  /** Of the Secrets that the Garden names, those that exist. */
  readonly secretNames: readonly string[];
  readonly gardenlets: readonly Sighting[];
  /** API servers of a control plane, whoever runs it. */
  readonly apiServers: readonly Sighting[];
  /** The seeds that could not be asked for the last two, each with the reason. */
  readonly unreadable: Readonly<Record<string, string>>;
}
