import { addressFamily } from "../../../objects/cidr";
import type { KubeObject } from "../../../objects/kube-object";
import { fieldAt, fieldsAt, gardenPaths, gatewayHosts } from "./garden-facts";

export interface DnsRecord {
  readonly name: string;
  readonly type: "A" | "AAAA" | "CNAME";
  readonly value: string;
}

/** The names that must lead to the gateway. With `spec.dns` the operator writes the records itself. */
function dnsNames(garden: KubeObject): string[] {
  const ingress = fieldsAt(garden, gardenPaths.ingressDomains, "name").map(({ text }) => text);
  const outsideWildcards = [gardenPaths.dashboard, gardenPaths.discoveryServer]
    .flatMap((path) => fieldAt(garden, [...path, "domain", "name"])?.text ?? [])
    .filter((name) => !ingress.includes(name.slice(name.indexOf(".") + 1)));
  return [...gatewayHosts(garden), ...ingress.map((domain) => `*.${domain}`), ...outsideWildcards];
}

export function dnsRecords(garden: KubeObject, address: string): DnsRecord[] {
  const family = addressFamily(address);
  const type = family === undefined ? "CNAME" : family === "IPv4" ? "A" : "AAAA";
  return dnsNames(garden).map((name) => ({ name, type, value: address }));
}
