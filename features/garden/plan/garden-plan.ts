import type { ChartSource } from "../../../config/garden";
import type { SecretRef } from "../../../config/secret-ref";
import type { Finding } from "../../../findings/finding";
import type { Document } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";

/** The operator works in this namespace and no other. */
export const gardenNamespace = "garden";
export const operatorDeployment = { namespace: gardenNamespace, name: "gardener-operator" } as const;
export const gatewayService = { namespace: "virtual-garden-istio-ingress", name: "istio-ingressgateway" } as const;

export type OperatorSource = ChartSource | { readonly objects: readonly KubeObject[] };

/** Where the live Garden stands. Each stage but `ready` names what the next `up` has to mend. */
export type GardenStage = "absent" | "unmanaged" | "outdated" | "reconciling" | "ready";

/** Everything that the stack needs to declare the operator and the Garden. It holds no value of the secret config. */
export interface GardenPlan {
  /** The entry under `clusters`. */
  readonly cluster: string;
  /** The UID of its `kube-system` namespace, which a snapshot may lack. */
  readonly clusterId: string | undefined;
  /** Without a leading `v`. */
  readonly version: string;
  readonly stage: GardenStage;
  readonly operator: OperatorSource;
  readonly secrets: Readonly<Record<string, Readonly<Record<string, SecretRef>>>>;
  /** The ConfigMaps and Secrets that stand beside the Garden in the user's files. */
  readonly companions: readonly KubeObject[];
  readonly extensions: readonly KubeObject[];
  /** The user's manifest, without its empty keys and whatever the server fills in. */
  readonly garden: KubeObject;
  /** Gives a finding about the Garden its line. */
  readonly gardenDocument: Document;
  readonly liveGarden: KubeObject | undefined;
  readonly liveOperator: KubeObject | undefined;
  readonly timeoutSeconds: number;
}

/** The garden section, read and checked. */
export interface CheckedGarden {
  /** Undefined only if the files could not be read. It must not be declared while a finding is an error. */
  readonly plan: GardenPlan | undefined;
  readonly findings: readonly Finding[];
  /** What the next `up` does to the operator and the Garden, as plain text. */
  readonly lines: readonly string[];
}
