// `shootwright`: the Pulumi program and its components, with all that the other entry points export.
export { Garden, type GardenArgs } from "../components/garden";
export { GardenRestore, type GardenRestoreArgs } from "../components/garden-restore";
export { GardenerOperator, type GardenerOperatorArgs } from "../components/gardener-operator";
export { LegacyControlPlane, type LegacyControlPlaneArgs } from "../components/legacy-control-plane";
export { MachineClassCredentials } from "../components/machine-class-credentials";
export { OvnNetwork } from "../components/ovn-network";
export { type PoolOutputs, ShootNodeConfig, type ShootNodeConfigArgs } from "../components/shoot-node-config";
export { WorkerPoolConfig, type WorkerPoolConfigArgs } from "../components/worker-pool-config";
export { runLandscapeStack } from "../stacks/landscape-stack";
export * from "./keys";
export * from "./planner";
