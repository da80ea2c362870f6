import ipaddr from "ipaddr.js";
import type { NodeLayout } from "../../../../gardener/node-layout";
import { strictCidr } from "../../../../objects/cidr";
import { nodeLocalDnsEnabled, type Shoot } from "../../../../objects/shoot";
import type { PoolConfigInput } from "./inputs";

const DNS_OFFSET = 10;
export const NODE_LOCAL_DNS = { IPv4: "169.254.20.10", IPv6: "fd30:1319:f1e:230b::1" };

/** One range for each IP family of the shoot that has one, the primary family first. */
export function serviceRanges({ shoot, facts }: PoolConfigInput): string[] {
  const { services, ipFamilies } = shoot.spec.networking ?? {};
  const known = [services ?? [], shoot.status?.networking?.services ?? [], facts.serviceCidrs ?? []].flat();
  if (!ipFamilies?.length) return known.slice(0, 1);
  return ipFamilies.flatMap((family) => known.find((range) => range.includes(":") === (family === "IPv6")) ?? []);
}

/** Undefined if the text is no range, or too small a one. */
export function dnsAddressIn(range: string): string | undefined {
  if (!strictCidr.safeParse(range).success) return undefined;
  const bytes = (range.includes(":") ? ipaddr.IPv6 : ipaddr.IPv4).networkAddressFromCIDR(range).toByteArray();
  if (bytes.length * 8 - Number(range.split("/")[1]) < 4) return undefined;
  return ipaddr.fromByteArray(bytes.with(-1, (bytes.at(-1) ?? 0) + DNS_OFFSET)).toString();
}

/** The resolvers that the kubelet hands to pods. */
export function clusterDns(input: PoolConfigInput, layout: NodeLayout): string[] {
  const { spec } = input.shoot;
  // With IPVS the cache on the node cannot take over the service's address, so pods must ask it by its own.
  if (nodeLocalDnsEnabled(input.shoot) && spec.kubernetes?.kubeProxy?.mode === "IPVS") {
    const [family = "IPv4", second] = spec.networking?.ipFamilies ?? [];
    if (!layout.has("ipv6NodeLocalDns")) return [NODE_LOCAL_DNS.IPv4];
    if (!second) return [NODE_LOCAL_DNS[family]];
  }
  const addresses = serviceRanges(input).flatMap((range) => dnsAddressIn(range) ?? []);
  const migrating = layout.has("dnsFollowsMigration") && awaitsSecondFamily(input.shoot);
  return layout.has("dualStackDns") && !migrating ? addresses : addresses.slice(0, 1);
}

/** In a migration to two IP families, the DNS service gets its second address last. */
function awaitsSecondFamily({ status: shootStatus }: Shoot): boolean {
  return (shootStatus?.constraints ?? []).some(
    ({ type, status }) =>
      type === "DualStackNodesMigrationReady" || (type === "DNSServiceMigrationReady" && status !== "True"),
  );
}
