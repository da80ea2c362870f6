import { IPv4, IPv6, isValid, parse, parseCIDR } from "ipaddr.js";
import { z } from "zod";

export type IpFamily = "IPv4" | "IPv6";

export interface Cidr {
  /** The shortest spelling, in lower case: two ranges are the same exactly if this is. */
  readonly text: string;
  readonly family: IpFamily;
  /** The range's first address. */
  readonly address: string;
  readonly prefix: number;
}

export const addressBits: Readonly<Record<IpFamily, number>> = { IPv4: 32, IPv6: 128 };

/** ipaddr.js alone would take `010.0.0.0/8` and `10.1/16`. */
export const strictCidr = z.union([z.cidrv4(), z.cidrv6()]);

/** The range that the text names. As in Go's `net.ParseCIDR`, host bits are dropped. */
export function parseCidr(text: string): Cidr | undefined {
  if (!strictCidr.safeParse(text).success || !isValid(text.split("/")[0] ?? "")) return undefined;
  const [given, prefix] = parseCIDR(text);
  const family = familyOf(given);
  if (family !== (text.includes(":") ? "IPv6" : "IPv4")) return undefined;
  const kind = given.kind() === "ipv4" ? IPv4 : IPv6;
  const address = kind.networkAddressFromCIDR(text).toString();
  return { text: `${address}/${prefix}`, family, address, prefix };
}

/** The family of a single address, or undefined for a host name. */
export function addressFamily(text: string): IpFamily | undefined {
  return isValid(text) ? familyOf(parse(text)) : undefined;
}

function familyOf(address: IPv4 | IPv6): IpFamily {
  return address.kind() === "ipv4" || ("isIPv4MappedAddress" in address && address.isIPv4MappedAddress())
    ? "IPv4"
    : "IPv6";
}

function cidrContains(outer: Cidr, inner: Cidr): boolean {
  return (
    outer.family === inner.family &&
    outer.prefix <= inner.prefix &&
    parse(inner.address).match(parse(outer.address), outer.prefix)
  );
}

export function cidrsOverlap(a: Cidr, b: Cidr): boolean {
  return cidrContains(a, b) || cidrContains(b, a);
}

/** A range that a user wrote. Host bits are refused, since they mostly mean a mistyped prefix. */
export const cidrSchema = z.string().transform((text, context): Cidr => {
  const cidr = parseCidr(text);
  if (cidr && parse(text.split("/")[0] ?? "").toString() === cidr.address) return cidr;
  const message = cidr
    ? `${JSON.stringify(text)} has host bits set: the range that holds it is ${cidr.text}`
    : `${JSON.stringify(text)} is not a CIDR such as 10.128.0.0/14 or fd01::/48`;
  context.issues.push({ code: "custom", input: text, message });
  return z.NEVER;
});
