import { z } from "zod";
import { type KubeObject, kubeObjectSchema } from "../../objects/kube-object";
import { type Cluster, type ClusterOptions, startCluster } from "../cluster/cluster";
import { eventually } from "../eventually";
import { Oracle } from "../oracle/oracle";
import type { RunningProcess } from "../processes";
import { type GardenletOptions, StandInGardenlet } from "../stand-ins/gardenlet/gardenlet";
import { findGardenerProgram } from "../tools/gardener-programs";
import { startControllerManager } from "./controller-manager";
import { Furnisher, projectUsers } from "./furnisher";
import { aggregationFlags, type GardenerApiServerOptions, startGardenerApiServer } from "./gardener-api-server";
import { gardenKinds } from "./kinds";

export interface GardenOptions extends ClusterOptions {
  /** Of gardener-apiserver. `flags` beside it are kube-apiserver's. */
  readonly gardener?: Omit<GardenerApiServerOptions, "etcdUrl">;
  /** Runs gardener-controller-manager, which maintains Shoots and merges NamespacedCloudProfiles. @default false */
  readonly controllerManager?: boolean;
}

export interface Garden extends Cluster {
  /** The paths of kubeconfigs with Gardener's own roles in every project. Their users are named the same. */
  readonly kubeconfigs: { readonly admin: string; readonly member: string; readonly viewer: string };
  readonly oracle: Oracle;
  readonly gardenerApiServer: RunningProcess;
  /**
   * Applies objects in their order, each after what it needs, and returns them as stored. The apply is server-side and
   * forced. A CloudProfile keeps its expired versions. @param manager @default "git"
   */
  apply(objects: readonly unknown[], manager?: string): Promise<KubeObject[]>;
  /** Makes only what the objects need: projects, credentials and registrations. For those that a test's subject applies. */
  prepare(objects: readonly unknown[]): Promise<void>;
  /** Registers a Seed and starts its stand-in gardenlet. The first seed also takes the Shoots that name none. */
  addSeed(name: string, options?: GardenletOptions): Promise<StandInGardenlet>;
}

const aggregatedRoleSchema = z.object({ rules: z.array(z.unknown()).min(1) });

/** etcd, kube-apiserver and the real gardener-apiserver behind it, with the roles of a real garden. */
export async function startGarden(options: GardenOptions = {}): Promise<Garden> {
  await findGardenerProgram("gardener-apiserver");
  const cluster = await startCluster({
    ...options,
    crds: options.crds ?? false,
    controllers: ["clusterrole-aggregation", ...(options.controllers ?? [])],
    flags: [...aggregationFlags(), ...(options.flags ?? [])],
  });
  try {
    return await completeGarden(cluster, options);
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

async function completeGarden(cluster: Cluster, options: GardenOptions): Promise<Garden> {
  const oracle = await Oracle.start();
  cluster.onStop(async () => oracle.stop());
  const furnisher = new Furnisher(cluster.client, oracle);
  const stopWithCluster = (server: RunningProcess): void => cluster.onStop(async () => void (await server.kill()));
  const starting = startGardenerApiServer(cluster, { ...options.gardener, etcdUrl: cluster.etcd.url });
  const tasks = [
    starting.then(stopWithCluster),
    oracle.gardenRoles().then((it) => installRoles(cluster, furnisher, it)),
  ];
  // Should one fail, the other must be over before the cluster is stopped.
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
  const gardenerApiServer = await starting;
  if (options.controllerManager) stopWithCluster(await startControllerManager(cluster));

  const parsed = (objects: readonly unknown[]): KubeObject[] => z.array(kubeObjectSchema).parse(objects);
  let seeds = 0;
  return Object.assign(cluster, {
    oracle,
    gardenerApiServer,
    kubeconfigs: {
      admin: cluster.kubeconfig,
      member: cluster.kubeconfigFor(projectUsers.member),
      viewer: cluster.kubeconfigFor(projectUsers.viewer),
    },
    async prepare(objects: readonly unknown[]) {
      await Promise.all(parsed(objects).map((object) => furnisher.prepare(object)));
    },
    async apply(objects: readonly unknown[], manager = "git") {
      const stored: KubeObject[] = [];
      for (const object of parsed(objects)) {
        await furnisher.prepare(object);
        // Creating a profile drops the versions that have expired, and an update brings them in.
        if (object.kind === gardenKinds.cloudProfile.kind) await furnisher.apply(object, manager);
        stored.push(await furnisher.apply(object, manager));
      }
      return stored;
    },
    addSeed: (name: string, gardenlet: GardenletOptions = {}) =>
      StandInGardenlet.start({ garden: cluster, oracle, furnisher, name, schedules: seeds++ === 0 }, gardenlet),
  });
}

async function installRoles({ client }: Cluster, furnisher: Furnisher, objects: readonly KubeObject[]): Promise<void> {
  const isNamespace = ({ kind }: KubeObject): boolean => kind === "Namespace";
  // The rules of an aggregated role are kube-controller-manager's to write.
  const apply = (object: KubeObject): Promise<unknown> =>
    furnisher.apply(object.aggregationRule ? { ...object, rules: undefined } : object);
  await Promise.all(objects.filter(isNamespace).map(apply));
  await Promise.all(objects.filter((object) => !isNamespace(object)).map(apply));
  for (const name of ["gardener.cloud:system:project-member", "gardener.cloud:system:project-viewer"]) {
    const read = (): Promise<unknown> => client.get(gardenKinds.clusterRole, { name });
    await eventually(`the rules of ${name}`, async () => aggregatedRoleSchema.safeParse(await read()).success);
  }
}
