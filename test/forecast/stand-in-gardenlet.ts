import { cluster, forecastOf, secret, set, settled } from "./example-seed";

const clone = (object, edit) => {
  const copy = structuredClone(object);
  set(edit)(copy);
  return copy;
};

const labelsOf = (pool, key) => ({
  "worker.gardener.cloud/pool": pool.name,
  "worker.gardener.cloud/gardener-node-agent-secret-name": key,
});

/** The Worker and the Machines of a Shoot. Each pool runs at its maximum, with the key that `keys` has for it. */
function nodesOf(shoot, keys, machineSet) {
  const namespace = `shoot--dev--${shoot.metadata.name}`;
  const { workers } = shoot.spec.provider;
  const pools = workers.map((pool) => ({
    ...pool,
    labels: labelsOf(pool, keys[pool.name]),
    kubernetesVersion: shoot.spec.kubernetes.version,
    machineType: pool.machine.type,
    machineImage: pool.machine.image,
  }));
  const machines = workers.flatMap((pool) =>
    Array.from({ length: pool.maximum }, (_, index) => ({
      apiVersion: "machine.sapcloud.io/v1alpha1",
      kind: "Machine",
      metadata: {
        name: `${namespace}-${pool.name}-z${(index % pool.zones.length) + 1}-${machineSet}-${index}`,
        namespace,
      },
      spec: { nodeTemplate: { metadata: { labels: labelsOf(pool, keys[pool.name]) } } },
    })),
  );
  const metadata = { name: shoot.metadata.name, namespace };
  return {
    worker: { apiVersion: "extensions.gardener.cloud/v1alpha1", kind: "Worker", metadata, spec: { pools } },
    machines,
  };
}

/**
 * A stand-in for gardenlet: each state that a shoot's namespace passes through from one Shoot and Gardener version to
 * the next, in the order of upstream's flow. The keys are the forecast's own, which the vectors check.
 */
export function reconcileStates(
  before,
  after,
  { hashes = "v2", from = "1.140.5", to = from, state = "Processing" } = {},
) {
  const namespace = `shoot--dev--${before.metadata.name}`;
  const inCluster = (shoot, version, state) =>
    cluster(clone(shoot, { "status.lastOperation": { type: "Reconcile", state } }), version);
  const oldSecret = clone(settled(clone(before, { "metadata.name": "shop" }), hashes, from)[1], {
    "metadata.namespace": namespace,
  });
  const keysOf = ({ pools }) => Object.fromEntries(pools.map(({ pool, key }) => [pool, key.after]));
  const old = nodesOf(before, keysOf(forecastOf([cluster(before, from), oldSecret], [], { to: from })), "old");

  const reconciled = forecastOf([cluster(after, to), oldSecret], [], { to });
  const [{ poolHashes }] = reconciled.shoots;
  const newSecret = poolHashes === null ? [] : [secret(poolHashes, namespace)];
  const next = nodesOf(after, keysOf(reconciled), "new");
  const running = inCluster(after, to, state);
  return [
    [inCluster(before, from, "Succeeded"), oldSecret, old.worker, old.machines],
    [running, oldSecret, old.worker, old.machines],
    [running, newSecret, old.worker, old.machines],
    [running, newSecret, next.worker, old.machines],
    [running, newSecret, next.worker, old.machines, next.machines.slice(0, 1)],
    [inCluster(after, to, "Succeeded"), newSecret, next.worker, next.machines],
  ].map((objects) => objects.flat());
}
