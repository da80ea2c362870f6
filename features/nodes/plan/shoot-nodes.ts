import type { ShootGroup } from "../../../config/seed";
import type { HashVersion } from "../../../gardener/version-table";
import type { KubeObject, ObjectRef } from "../../../objects/kube-object";
import type { Basis } from "./basis";
import type { OscSpec } from "./content/osc-spec";
import type { AgentRights } from "./shoot-roles";

export interface WantedConfig {
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  /** The pool's hash inputs, for the next forecast. */
  readonly record: string;
  /** JSON that is added to the record, and kept apart so that a diff shows an edit once. */
  readonly settings?: string | undefined;
  readonly spec: OscSpec;
}

export interface PoolNodes {
  readonly name: string;
  readonly key: string;
  readonly hashVersion: HashVersion | null;
  readonly provision: WantedConfig;
  readonly reconcile: WantedConfig;
  /** Of this pool's configs alone. */
  readonly basis?: Basis | undefined;
}

/** Where the extension's state for a shoot's configs is. */
export type StateOrigin =
  | { readonly seed: string }
  | { readonly shootState: NonNullable<ShootGroup["restoreFrom"]>; readonly shoot: ObjectRef };

/** All that the stack writes for one shoot that it owns. */
export interface ShootNodes extends Pick<ShootGroup, "timeoutSeconds" | "errorGraceSeconds"> {
  /** `namespace/name` of the Shoot. */
  readonly shoot: string;
  readonly cluster: string;
  /** The control plane namespace. */
  readonly namespace: string;
  /** Undefined where the version has no such secret. `basedOn` is the resourceVersion of the live one. */
  readonly poolHashes: { readonly text: string; readonly basedOn: string | undefined } | undefined;
  readonly accessSecrets: readonly KubeObject[];
  readonly pools: readonly PoolNodes[];
  /** Only the node agent's configs are delivered; only the downloader's yield content for both purposes. */
  readonly layout: "node-agent" | "downloader";
  readonly timestampFormat: "rfc3339" | "go";
  /** What the shoot needs beside the configs and the roles for bootstrapping. */
  readonly shootObjects: readonly KubeObject[];
  readonly agentRights: AgentRights | undefined;
  readonly origin: StateOrigin | undefined;
  /** Nothing is written once the configs are no longer these. */
  readonly basis?: Basis;
  /** The same on the seed that the shoot leaves. */
  readonly oldSeedBasis?: Basis | undefined;
  /** A diff lists each kind once for all shoots of the seed. @default false */
  readonly listsWholeSeed?: boolean;
}

export function wantedNames(pools: readonly PoolNodes[]): string[] {
  return pools.flatMap(({ provision, reconcile }) => [provision.name, reconcile.name]);
}
