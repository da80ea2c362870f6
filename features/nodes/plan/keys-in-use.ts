import { keyInConfigName } from "../../../gardener/pool-key";
import { valueAt } from "../../../input/document";
import type { KubeObject } from "../../../objects/kube-object";
import type { LiveConfig } from "../../../objects/operating-system-config";
import { KEY_LABEL, POOL_LABEL } from "../../../objects/worker";
import type { LiveShoot } from "../../forecast/plan/inputs";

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
  const machineUsers = machines.map((machine) => {
    const labels = valueAt(machine, ["spec", "nodeTemplate", "metadata", "labels"]);
    const [pool, key] = [POOL_LABEL, KEY_LABEL].map((label) => valueAt(labels, [label]));
    return { name: `Machine ${machine.metadata.name}`, pool, key };
  });
  return [...machineUsers, ...workers.flatMap(workerUsers)];
}

/** The same from what a forecast has read, which holds no Machine's name. */
export function liveKeyUsers({ machines = [], worker }: LiveShoot): KeyUser[] {
  return [...machines.map((machine) => ({ ...machine, name: "a Machine" })), ...(worker ? workerUsers(worker) : [])];
}

/** Whoever writes the Worker of an owned shoot may name the key in any one of the three places that gardenlet fills. */
function workerUsers(worker: { readonly metadata: { readonly name: string } }): KeyUser[] {
  const pools = valueAt(worker, ["spec", "pools"]);
  return (Array.isArray(pools) ? pools : []).flatMap((pool) => {
    const result = valueAt(pool, ["userDataSecretRef", "name"]);
    const provision = typeof result === "string" ? /^osc-result-(.+-init)$/.exec(result)?.[1] : undefined;
    const type = valueAt(pool, ["machineImage", "name"]);
    const name = valueAt(pool, ["name"]);
    const keys = [valueAt(pool, ["labels", KEY_LABEL]), valueAt(pool, ["nodeAgentSecretName"])];
    return [...keys, provision && keyInName(provision, name, type)]
      .filter((key) => key !== undefined)
      .map((key) => ({ name: `Worker ${worker.metadata.name}`, pool: name, key }));
  });
}

/** Who may still need this config. A Machine that names no key may need any config of its pool. */
export function userOf(config: LiveConfig, users: readonly KeyUser[]): KeyUser | undefined {
  const configKey = keyOf(config);
  return users.find(({ pool, key }) => (key === undefined ? pool === poolOf(config) : key === configKey));
}

export function poolOf({ metadata }: LiveConfig): string | undefined {
  return metadata.labels?.[POOL_LABEL];
}

/** Those of `names` count even if their label was edited away. */
export function configsOfPool(configs: readonly LiveConfig[], pool: unknown, names: readonly string[]): LiveConfig[] {
  return configs.filter((config) => poolOf(config) === pool || names.includes(config.metadata.name));
}

export function isForDownloader({ metadata }: LiveConfig): boolean {
  return metadata.name.startsWith("cloud-config-");
}

export function keyOf(config: LiveConfig): string {
  return keyInName(config.metadata.name, poolOf(config), config.spec.type);
}

/** A name that is not of the pool, or whose pool is unknown, stands for itself, less its image and its purpose. */
function keyInName(configName: string, pool: unknown, image: unknown): string {
  const name = configName.replace(/-(init|downloader|original)$/, "");
  const key = typeof pool === "string" ? keyInConfigName(pool, configName) : undefined;
  return key ?? (name.endsWith(`-${image}`) ? name.slice(0, -`-${image}`.length) : name);
}
