import { z } from "zod";
import { defineKind } from "../../../cluster/kinds";
import type { KubeClient } from "../../../cluster/kube-client";
import { listAll } from "../../../cluster/object-source";
import type { KubeObject } from "../../../objects/kube-object";
import { applyAs, gardenKinds } from "../../garden/kinds";
import type { Reconciled } from "../../oracle/oracle";
import type { StoredShoot } from "../../oracle/stored-shoot";
import { machineKind } from "./machines";

const extensions = "extensions.gardener.cloud/v1alpha1";
const clusterKind = defineKind(extensions, "Cluster");
const workerKind = defineKind(extensions, "Worker");
const secretKind = defineKind("v1", "Secret");
const poolHashesName = "worker-pools-operatingsystemconfig-hashes";

const mergedProfileSchema = z.object({
  status: z.object({ cloudProfileSpec: z.looseObject({ type: z.string().min(1) }) }),
});

/** The Shoot's profile as a CloudProfile. Undefined until gardener-controller-manager has merged a namespaced one. */
export async function cloudProfileOf(garden: KubeClient, shoot: StoredShoot): Promise<KubeObject | undefined> {
  const { kind, name } = shoot.spec.cloudProfile;
  const { apiVersion, kind: plain } = gardenKinds.cloudProfile;
  if (kind === plain) return garden.get(gardenKinds.cloudProfile, { name });
  const metadata = { namespace: shoot.metadata.namespace, name };
  const merged = mergedProfileSchema.safeParse(await garden.get(gardenKinds.namespacedCloudProfile, metadata)).data;
  return merged && { apiVersion, kind: plain, metadata, spec: merged.status.cloudProfileSpec };
}

/** What a seed holds for one shoot, apart from its Machines. */
export class SeedObjects {
  constructor(
    private readonly seed: KubeClient,
    private readonly namespace: string,
  ) {}

  async writeCluster(copies: Readonly<Record<"shoot" | "cloudProfile" | "seed", KubeObject>>): Promise<void> {
    const name = this.namespace;
    const lean = Object.entries(copies).map(([field, object]) => [
      field,
      { ...object, metadata: { ...object.metadata, managedFields: undefined } },
    ]);
    await this.#apply({ apiVersion: extensions, kind: "Cluster", metadata: { name }, spec: Object.fromEntries(lean) });
    const labels = { "gardener.cloud/role": "shoot" };
    await this.#apply({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } });
  }

  /** Gardener keeps this secret up to 1.145. The oracle knows only hash version 2. */
  async writePoolHashes({ pools }: Reconciled, gardenerVersion: string): Promise<void> {
    const ref = { namespace: this.namespace, name: poolHashesName };
    if (Number(gardenerVersion.split(".")[1]) > 145) return this.seed.delete(secretKind, ref);
    const entries = pools
      .filter(({ inPlaceHash }) => !inPlaceHash)
      .map(
        ({ name, key }) =>
          `    - name: ${name}\n      currentVersion: 2\n      hashVersionToOSCKey:\n        2: ${key}\n`,
      );
    const text = entries.length > 0 ? `pools:\n${entries.join("")}` : "pools: []\n";
    const metadata = { ...ref, labels: { persist: "true" } };
    await this.#apply({ apiVersion: "v1", kind: "Secret", metadata, data: { pools: btoa(text) } });
  }

  async writeWorker({ worker: { apiVersion, kind, metadata, spec } }: Reconciled): Promise<void> {
    await this.#apply({ apiVersion, kind, metadata: { namespace: this.namespace, name: metadata.name }, spec });
  }

  /** The namespace stays, since no controller would finish its deletion. */
  async remove(): Promise<void> {
    const { seed, namespace } = this;
    for (const kind of [machineKind, workerKind, secretKind]) {
      for (const { metadata } of await listAll(seed, kind, { namespace })) await seed.delete(kind, metadata);
    }
    await seed.delete(clusterKind, { name: namespace });
  }

  #apply(object: KubeObject): Promise<KubeObject> {
    return applyAs(this.seed, "gardenlet", object);
  }
}
