import type { GardenletEntry, MigrateFrom } from "../../../config/migration";
import type { KubeObject } from "../../../objects/kube-object";
import type { Access } from "../../garden/plan/kubeconfig";
import type { KeySources, Lookup } from "./key-sources";
import type { LegacyRole } from "./migration-record";
import type { WebhookConfiguration } from "./restored-webhooks";
import type { LegacyServers } from "./server";
import type { Deployer } from "./stored-addresses";
import type { TargetGarden } from "./target-garden";
import type { Seen } from "./verification";

/** The legacy control plane as it stands in its cluster. */
export interface LegacyObjects {
  readonly names: Readonly<Record<LegacyRole, string>>;
  readonly objects: Readonly<Partial<Record<LegacyRole, KubeObject | undefined>>>;
  readonly druidEtcd: KubeObject | undefined;
  /** All of the namespace. */
  readonly statefulSets: readonly KubeObject[];
  readonly servers: LegacyServers;
}

/** What the legacy garden itself says. */
export interface GardenContent {
  readonly readySeeds: readonly string[];
  readonly backupBuckets: readonly string[];
  readonly clusterIdentity: string | undefined;
  readonly webhooks?: readonly WebhookConfiguration[];
  readonly deployers?: readonly Deployer[];
}

export interface PreflightInput {
  readonly from: MigrateFrom;
  readonly target: TargetGarden;
  readonly now: Date;
  readonly legacy: LegacyObjects;
  /** The HPAs, VPAs and HVPAs of the legacy namespace. */
  readonly autoscalers: readonly KubeObject[];
  /** The operator will take over the legacy objects that have the names of its own. */
  readonly takeover: boolean;
  readonly sources: KeySources;
  readonly lookup: Lookup;
  /** Undefined if it was not asked, as with a snapshot. */
  readonly content: Seen<GardenContent> | undefined;
  readonly gardenlets: readonly { readonly entry: GardenletEntry; readonly access: Access | undefined }[];
  /** The data of the two buckets' Secrets, if they were found. A value that is only declared may be empty. */
  readonly credentials: Readonly<Record<"source" | "target", Readonly<Record<string, string>> | undefined>>;
  /** Whether the operator's cluster has the VerticalPodAutoscaler's CRD. Undefined if a snapshot does not tell. */
  readonly servesVpa: boolean | undefined;
  /** Of namespace `garden` in the operator's cluster. */
  readonly runtime: {
    readonly labelledSecrets: readonly KubeObject[];
    readonly operatorKeys: readonly KubeObject[];
    readonly claims: readonly KubeObject[];
    /** `hostPath` of the Garden's backup Secret, for provider Local. */
    readonly localBuckets: string | undefined;
  };
}
