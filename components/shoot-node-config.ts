import { ComponentResource, type ComponentResourceOptions, type Output, type Resource } from "@pulumi/pulumi";
import { type PoolNodes, type ShootNodes, wantedNames } from "../features/nodes/plan/shoot-nodes";
import { accessSecretStep } from "../features/nodes/write/access-secret";
import { deliveryStep } from "../features/nodes/write/delivery";
import { poolHashesStep } from "../features/nodes/write/pool-hashes";
import { pruneStep } from "../features/nodes/write/prune";
import { leaveStep, migrateStep } from "../features/nodes/write/seed-move";
import { StepResource } from "./step-resource";
import { WorkerPoolConfig } from "./worker-pool-config";

export interface ShootNodeConfigArgs {
  /** One of `sections.seeds.work.shoots` in the result of `planLandscape`. */
  readonly plan: ShootNodes;
}

/** What a Worker needs of a pool. */
export interface PoolOutputs extends Pick<PoolNodes, "key" | "hashVersion"> {
  readonly userDataSecret: Output<string | undefined>;
}

/**
 * A shoot's node configuration, in this order: the old seed lets go, the secrets, the configs, their delivery, and
 * only then the removal of what is stale. No name holds the seed's, so a move or a renamed cluster deletes nothing.
 */
export class ShootNodeConfig extends ComponentResource {
  readonly pools: Readonly<Record<string, PoolOutputs>>;

  constructor(name: string, { plan }: ShootNodeConfigArgs, opts?: ComponentResourceOptions) {
    super("shootwright:nodes:ShootNodeConfig", name, {}, opts);
    const { cluster, namespace, timeoutSeconds, origin, basis, listsWholeSeed } = plan;
    const place = { cluster, namespace, timeoutSeconds, basis, listsWholeSeed };
    const oldSeed =
      origin && "seed" in origin
        ? { cluster: origin.seed, namespace, timeoutSeconds, basis: plan.oldSeedBasis }
        : undefined;
    const after = (...dependsOn: Resource[]): { parent: Resource; dependsOn: Resource[] } => ({
      parent: this,
      dependsOn,
    });

    const migrated = oldSeed ? [new StepResource(migrateStep, name, oldSeed, after())] : [];
    const secrets = declareSecrets(name, plan, after(...migrated));
    const pools = plan.pools.map((pool) => {
      const args = { shoot: plan, pool, after: [...migrated, ...secrets] };
      return { pool, configs: new WorkerPoolConfig(`${name}/${pool.name}`, args, { parent: this }) };
    });
    const configs = pools.flatMap(({ configs }) => [configs.provision, configs.reconcile]);
    const wanted = wantedNames(plan.pools);
    const delivery = {
      ...place,
      wanted,
      configs: Object.fromEntries(
        pools.map(({ pool, configs }) => [pool.reconcile.name, configs.reconcile.reconciledAt]),
      ),
      shootObjects: [...plan.shootObjects],
      ...(plan.agentRights && { agentRights: plan.agentRights }),
    };
    const delivers = plan.layout === "node-agent" && pools.length > 0;
    const ready = delivers ? [new StepResource(deliveryStep, name, delivery, after(...configs))] : configs;
    const pruned = new StepResource(pruneStep, name, { ...place, wanted }, after(...ready));
    if (oldSeed) new StepResource(leaveStep, name, oldSeed, after(pruned, ...migrated));

    this.pools = Object.fromEntries(
      pools.map(({ pool: { name, key, hashVersion }, configs }) => [
        name,
        { key, hashVersion, userDataSecret: configs.provision.userDataSecret },
      ]),
    );
    this.registerOutputs({ pools: this.pools });
  }
}

function declareSecrets(name: string, plan: ShootNodes, opts: { parent: Resource; dependsOn: Resource[] }): Resource[] {
  const { cluster, namespace, poolHashes, basis, listsWholeSeed } = plan;
  const place = { cluster, namespace, basis, listsWholeSeed };
  const access = plan.accessSecrets.map(({ metadata }) => {
    const inputs = {
      ...place,
      name: metadata.name,
      labels: metadata.labels ?? {},
      annotations: metadata.annotations ?? {},
    };
    return new StepResource(accessSecretStep, `${name}/${metadata.name}`, inputs, opts);
  });
  if (!poolHashes) return access;
  const inputs = { ...place, pools: poolHashes.text, basedOn: poolHashes.basedOn };
  return [...access, new StepResource(poolHashesStep, name, inputs, opts)];
}
