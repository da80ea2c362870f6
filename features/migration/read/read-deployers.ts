import { hasStatus } from "../../../cluster/api-error";
import { servedResources } from "../../../cluster/discovery";
import { hostOf } from "../../garden/plan/kubeconfig";
import { type Deployer, deployerKinds, deployerOf, type Redirect, redirectsOf } from "../plan/stored-addresses";
import { readLegacyAccess } from "./garden-access";
import type { GardenClient } from "./garden-client";
import type { Migration } from "./migration";

const apiVersion = "seedmanagement.gardener.cloud/v1alpha1";
const group = `/apis/${apiVersion}`;

export function deployerUrl({ kind, namespace, name }: Pick<Deployer, "kind" | "namespace" | "name">): string {
  return `${group}/namespaces/${namespace}/${kind.toLowerCase()}s/${name}`;
}

export async function readDeployers(garden: GardenClient): Promise<Deployer[]> {
  const lists = deployerKinds.map(async (kind) => {
    const items = await garden.list(`${group}/${kind.toLowerCase()}s`, { whole: true }).catch(async (error) => {
      if (!hasStatus(error, 404)) throw error;
      // An unknown group is answered in plain text, as a proxy might answer.
      if (error.kindAbsent || !(await servedResources(garden, apiVersion)).some((each) => each.kind === kind))
        return [];
      throw error;
    });
    return items.map((item) => deployerOf(kind, item));
  });
  return (await Promise.all(lists)).flat();
}

/** What holds, or inherits, the old address in this garden. */
export async function readRedirects(migration: Migration, garden: GardenClient): Promise<Redirect[]> {
  const legacyHost = hostOf(await readLegacyAccess(migration));
  return redirectsOf(await readDeployers(garden), { ...migration, legacyHost });
}
