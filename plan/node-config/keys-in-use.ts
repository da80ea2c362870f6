import { valueAt } from "../../config/document";
import type { KubeObject } from "../../config/kube-object";
import type { LiveConfig } from "../../config/operating-system-config";
import { KEY_LABEL, POOL_LABEL } from "../../config/worker";

/** Something that makes or is a node: a Machine, or a pool of the Worker, from which more Machines can come. */
export interface KeyUser {
  /** For messages: `Machine cpu-z1-abc`. */
  readonly name: string;
  readonly pool: unknown;
  /** Undefined on Machines of older releases, which do not carry the label. */
  readonly key: unknown;
}

/** Terminating Machines count: their nodes still run. Nothing is parsed strictly, so that no odd object drops out. */
export function keyUsersOf(machines: readonly KubeObject[], workers: readonly KubeObject[]): KeyUser[] {
  const user = (name: string, labels: unknown): KeyUser => ({
    name,
    pool: valueAt(labels, [POOL_LABEL]),
    key: valueAt(labels, [KEY_LABEL]),
  });
  const workerPools = workers.flatMap((worker) => {
    const pools = valueAt(worker, ["spec", "pools"]);
    return (Array.isArray(pools) ? pools : []).map((pool) =>
      user(`Worker ${worker.metadata.name}`, valueAt(pool, ["labels"])),
    );
  });
  return [
    ...machines.map((machine) =>
      user(`Machine ${machine.metadata.name}`, valueAt(machine, ["spec", "nodeTemplate", "metadata", "labels"])),
    ),
    ...workerPools.filter(({ key }) => key !== undefined),
  ];
}

/** Who may still need this config. A Machine that names no key may need any config of its pool. */
export function userOf(config: LiveConfig, users: readonly KeyUser[]): KeyUser | undefined {
  const configKey = keyOf(config);
  return users.find(({ pool, key }) => (key === undefined ? pool === poolOf(config) : key === configKey));
}

export function poolOf({ metadata }: LiveConfig): string | undefined {
  return metadata.labels?.[POOL_LABEL];
}

/** The name less its purpose and, after a hash of five digits, less the image's name. */
export function keyOf({ metadata, spec }: LiveConfig): string {
  const name = metadata.name.replace(/-(init|downloader|original)$/, "");
  const withoutImage = name.endsWith(`-${spec.type}`) ? name.slice(0, -`-${spec.type}`.length) : "";
  const inPlace = name === `gardener-node-agent-${metadata.labels?.[POOL_LABEL]}`;
  return !inPlace && /-[0-9a-f]{5}$/.test(withoutImage) ? withoutImage : name;
}
