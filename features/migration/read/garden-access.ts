import { z } from "zod";
import { ClusterError, Unreachable } from "../../../cluster/api-error";
import { kinds } from "../../../cluster/kinds";
import { valueAt } from "../../../input/document";
import { gatewayService } from "../../garden/plan/garden-plan";
import { type Access, accessOf } from "../../garden/plan/kubeconfig";
import { readGatewayAddress } from "../../garden/read/gateway";
import { trustedHosts } from "../plan/target-garden";
import { type Migration, readLookup, secretOf } from "./migration";

export async function readLegacyAccess(migration: Migration): Promise<Access> {
  const { adminKubeconfig } = migration.from;
  const access = accessOf((await readLookup(migration, secretOf(adminKubeconfig)))(adminKubeconfig));
  if (access) return access;
  throw new ClusterError("the legacy garden's kubeconfig is missing: check migrateFrom.adminKubeconfig");
}

const portsSchema = z.array(z.object({ name: z.string().optional(), port: z.number() })).catch([]);

/** The old credentials and the old CA, aimed at the gateway's own address: DNS plays no part. */
export async function readGatewayAccess(migration: Migration): Promise<Access> {
  const source = await migration.clusters.source(migration.cluster);
  const [address, service] = await Promise.all([readGatewayAddress(source), source.get(kinds.service, gatewayService)]);
  if (!address) throw new Unreachable(`Service ${gatewayService.namespace}/${gatewayService.name} has no address`);
  const port = portsSchema.parse(valueAt(service, ["spec", "ports"])).find(({ name }) => name === "tcp")?.port ?? 443;
  const [host] = trustedHosts(migration.target);
  return {
    ...(await readLegacyAccess(migration)),
    server: `https://${address.includes(":") ? `[${address}]` : address}:${port}`,
    host,
  };
}
