import {
  ComponentResource,
  type ComponentResourceOptions,
  type CustomResourceOptions,
  type Output,
  type Resource,
} from "@pulumi/pulumi";
import type { PoolNodes, ShootNodes, WantedConfig } from "../features/nodes/plan/shoot-nodes";
import { splitSpec } from "../features/nodes/plan/spec-texts";
import { type ConfigInputs, configStep } from "../features/nodes/write/operating-system-config";
import { StepResource } from "./step-resource";

export interface WorkerPoolConfigArgs {
  /** The shoot's plan, which says where the pool is and how long its extension may take. */
  readonly shoot: ShootNodes;
  readonly pool: PoolNodes;
  /** What must be done before a config is written. */
  readonly after: readonly Resource[];
}

/** One config, and what its extension made of it. */
export class OperatingSystemConfig extends StepResource<ConfigInputs> {
  /** The time of the request that the extension last answered. */
  declare readonly reconciledAt: Output<string>;
  /** The secret that holds the user data. Not for the node agent's reconcile config, which has none. */
  declare readonly userDataSecret: Output<string | undefined>;
  /** The user data itself, as a secret; with the reload command and the units, for the downloader layout only. */
  declare readonly userData: Output<string | undefined>;
  declare readonly command: Output<string | undefined>;
  declare readonly unitNames: Output<string[] | undefined>;

  constructor(
    shoot: ShootNodes,
    { spec, ...config }: WantedConfig & Pick<PoolNodes, "basis">,
    opts: CustomResourceOptions,
  ) {
    const { cluster, namespace, layout, timestampFormat, timeoutSeconds, errorGraceSeconds, origin, listsWholeSeed } =
      shoot;
    const waiting = { layout, timestampFormat, timeoutSeconds, errorGraceSeconds, origin, listsWholeSeed };
    const outputs = ["reconciledAt", "userDataSecret", "userData", "command", "unitNames"];
    super(
      configStep,
      `${namespace}/${config.name}`,
      { cluster, namespace, ...config, ...splitSpec(spec), ...waiting },
      opts,
      outputs,
    );
  }
}

/** The two OperatingSystemConfigs of a worker pool. A new key gives new resources, beside the old until they are ready. */
export class WorkerPoolConfig extends ComponentResource {
  readonly provision: OperatingSystemConfig;
  readonly reconcile: OperatingSystemConfig;

  constructor(name: string, { shoot, pool, after }: WorkerPoolConfigArgs, opts?: ComponentResourceOptions) {
    super("shootwright:nodes:WorkerPoolConfig", name, {}, opts);
    const options = { parent: this, dependsOn: [...after] };
    this.provision = new OperatingSystemConfig(shoot, { ...pool.provision, basis: pool.basis }, options);
    this.reconcile = new OperatingSystemConfig(shoot, { ...pool.reconcile, basis: pool.basis }, options);
    this.registerOutputs({ provision: this.provision, reconcile: this.reconcile });
  }
}
