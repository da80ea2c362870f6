// Matches AllFeatureGates and the gates that gardener-operator registers, in the last patch of each minor, 1.47 to 1.155.
import type { Version } from "./version";
import { FIRST_MINOR as FIRST, LAST_MINOR as LAST } from "./version-table";

interface Gate {
  /** The first and last minor of Gardener 1.x that has it. */
  readonly known: readonly [first: number, last: number];
  /** The minor from which it can no longer be switched off. */
  readonly locked?: number;
  /** The minor from which gardener-operator takes it too. */
  readonly operator?: number;
}

const GATES: ReadonlyMap<string, Gate> = new Map(
  Object.entries<Gate>({
    APIServerFastRollout: { known: [82, 91], locked: 90 },
    APIServerSNI: { known: [FIRST, 72], locked: 63 },
    AdminKubeconfigRequest: { known: [FIRST, 49], locked: 47 },
    AllowlistSeedReferences: { known: [155, LAST] },
    BackupEntryForGarden: { known: [142, 153], operator: 142, locked: 153 },
    CachedRuntimeClients: { known: [FIRST, 49], locked: 47 },
    CloudProfileCapabilities: { known: [118, LAST] },
    ContainerdRegistryHostsDir: { known: [77, 87], locked: 87 },
    CopyEtcdBackupsDuringControlPlaneMigration: { known: [FIRST, 72], locked: 69 },
    CoreDNSQueryRewriting: { known: [55, 100], locked: 97 },
    CredentialsRotationWithoutWorkersRollout: { known: [112, 128], locked: 127 },
    CustomDNSServerInNodeLocalDNS: { known: [132, LAST], locked: 153 },
    DefaultSeccompProfile: { known: [54, LAST], operator: 61 },
    DenyInvalidExtensionResources: { known: [FIRST, 49], locked: 47 },
    DisableDNSProviderManagement: { known: [FIRST, 59], locked: 52 },
    DisableNginxIngressInGarden: { known: [142, LAST], operator: 142, locked: 155 },
    DisableNginxIngressInSeed: { known: [142, LAST], locked: 155 },
    DisableNginxIngressInShoot: { known: [142, LAST], locked: 155 },
    DisableScalingClassesForShoots: { known: [73, 81], locked: 81 },
    DoNotCopyBackupCredentials: { known: [121, LAST], locked: 134, operator: 121 },
    ForceRestore: { known: [FIRST, 65] },
    FullNetworkPoliciesInRuntimeCluster: { known: [66, 73], locked: 73, operator: 71 },
    HAControlPlanes: { known: [49, 73], locked: 73 },
    HVPA: { known: [FIRST, 108], locked: 106, operator: 61 },
    HVPAForShootedSeed: { known: [FIRST, 108], locked: 106 },
    IPv6SingleStack: { known: [63, 106] },
    InPlaceNodeUpdates: { known: [113, LAST] },
    IstioTLSTermination: { known: [114, LAST], operator: 114 },
    LiveControlPlaneMigration: { known: [142, LAST] },
    MachineControllerManagerDeployment: { known: [73, 91], locked: 82 },
    ManagedIstio: { known: [FIRST, 69], locked: 63 },
    MutableShootSpecNetworkingNodes: { known: [64, 100], locked: 97 },
    NewVPN: { known: [104, 126], locked: 116 },
    NewWorkerPoolHash: { known: [98, 142], locked: 141 },
    NodeAgentAuthorizer: { known: [109, 123], locked: 123 },
    OpenTelemetryCollector: { known: [124, LAST], operator: 146 },
    PrometheusHealthChecks: { known: [135, LAST], operator: 135 },
    RemoveAPIServerProxyLegacyPort: { known: [113, 122], locked: 122 },
    RemoveHTTPProxyLegacyPort: { known: [148, LAST] },
    RemoveVali: { known: [140, LAST], operator: 140 },
    ReversedVPN: { known: [FIRST, 69], locked: 63 },
    RotateSSHKeypairOnMaintenance: { known: [FIRST, 50] },
    SecretBindingProviderValidation: { known: [FIRST, 54], locked: 53 },
    SeedChange: { known: [FIRST, 72], locked: 69 },
    SeedKubeScheduler: { known: [FIRST, 60] },
    ShootCARotation: { known: [FIRST, 59], locked: 57 },
    ShootCredentialsBinding: { known: [98, 133], locked: 133 },
    ShootForceDeletion: { known: [81, 119], locked: 111 },
    ShootManagedIssuer: { known: [93, 110] },
    ShootMaxTokenExpirationOverwrite: { known: [FIRST, 50], locked: 48 },
    ShootMaxTokenExpirationValidation: { known: [FIRST, 50], locked: 48 },
    ShootSARotation: { known: [48, 59], locked: 57 },
    StrictAuditPolicyValidation: { known: [152, LAST], operator: 152 },
    UseDNSRecords: { known: [FIRST, 49], locked: 47 },
    UseGardenerNodeAgent: { known: [82, 91], locked: 90 },
    UseNamespacedCloudProfile: { known: [92, 128], locked: 125 },
    UseUnifiedHTTPProxyPort: { known: [130, 144], locked: 144, operator: 130 },
    VPAAndHPAForAPIServer: { known: [95, 108], locked: 105, operator: 96 },
    VPAForETCD: { known: [94, 108], locked: 105, operator: 94 },
    VPAInPlaceUpdates: { known: [133, 147], locked: 146, operator: 133 },
    VPNBondingModeRoundRobin: { known: [135, LAST] },
    VersionClassificationLifecycle: { known: [137, LAST] },
    VictoriaLogsBackend: { known: [137, LAST], operator: 137 },
    WorkerPoolKubernetesVersion: { known: [FIRST, 51], locked: 50 },
    WorkerlessShoots: { known: [70, 87], locked: 86 },
  }),
);

export const GATE_NAMES: readonly string[] = [...GATES.keys()];

export type GateFault =
  | { readonly kind: "removed" | "locked" | "early"; readonly since: number }
  | { readonly kind: "unknown" | "not-the-operator's" };

/** Why a release refuses this setting of a gate. Of a release past the table, only what has already ended is known. */
export function gateFault(name: string, value: unknown, { minor }: Version, inOperator = false): GateFault | undefined {
  const gate = GATES.get(name);
  const isPastTable = minor > LAST;
  if (!gate) return isPastTable ? undefined : { kind: "unknown" };
  const [first, last] = gate.known;
  if (minor > last && last < LAST) return { kind: "removed", since: last + 1 };
  if (minor < first) return { kind: "early", since: first };
  if (value === false && gate.locked !== undefined && minor >= gate.locked)
    return { kind: "locked", since: gate.locked };
  const isRegistered = isPastTable || minor >= (gate.operator ?? Number.POSITIVE_INFINITY);
  return inOperator && !isRegistered ? { kind: "not-the-operator's" } : undefined;
}

/** Completes "feature gate X ...". */
export function describeGateFault(fault: GateFault, { text }: Version): string {
  switch (fault.kind) {
    case "removed":
      return `was removed in Gardener 1.${fault.since}`;
    case "locked":
      return `is locked to true from Gardener 1.${fault.since}`;
    case "early":
      return `only comes with Gardener 1.${fault.since}`;
    case "unknown":
      return `does not exist in Gardener ${text}`;
    case "not-the-operator's":
      return `is not one of gardener-operator's in Gardener ${text}`;
  }
}
