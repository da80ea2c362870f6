// `shootwright`: the Pulumi program and its components, with all that the other entry points export.

export type { KubeconfigSource } from "../cluster/connection";
export { clusterProvider } from "../components/cluster-provider";
export { Fleet, type FleetArgs } from "../components/fleet";
export { Garden, type GardenArgs } from "../components/garden";
export { GardenPrerequisites, type GardenPrerequisitesArgs } from "../components/garden-prerequisites";
export { GardenRestore, type GardenRestoreArgs } from "../components/garden-restore";
export { GardenerOperator, type GardenerOperatorArgs } from "../components/gardener-operator";
export { LegacyControlPlane, type LegacyControlPlaneArgs } from "../components/legacy-control-plane";
export { MachineClassCredentials } from "../components/machine-class-credentials";
export { OvnNetwork, type OvnNetworkArgs } from "../components/ovn-network";
export { type PoolOutputs, ShootNodeConfig, type ShootNodeConfigArgs } from "../components/shoot-node-config";
export {
  type OperatingSystemConfig,
  WorkerPoolConfig,
  type WorkerPoolConfigArgs,
} from "../components/worker-pool-config";
export type { SyncedSeed } from "../features/credentials/read/plan-seed-credentials";
export type { DnsRecord } from "../features/garden/plan/dns-records";
export type { OperatorSource } from "../features/garden/plan/garden-plan";
export type { MigrationInputs } from "../features/migration/write/phase";
export type { PoolNodes, ShootNodes } from "../features/nodes/plan/shoot-nodes";
export type { KubeObject } from "../objects/kube-object";
export type { StackOutputs } from "../stacks/declared";
export { GardenerLandscape } from "../stacks/gardener-landscape";
export { runLandscapeStack } from "../stacks/landscape-stack";
export * from "./keys";
export * from "./planner";
