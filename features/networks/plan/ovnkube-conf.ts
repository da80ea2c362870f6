import type { Networks, Subnet } from "../../../config/networks";
import { parseCidr } from "../../../objects/cidr";

/** What `ovnkube.conf`, an INI file, says. */
export interface OvnkubeConf {
  readonly text: string;
  /** By `section.key`, in lower case. */
  readonly settings: ReadonlyMap<string, string>;
  readonly networks: Networks;
  readonly mtu: number | undefined;
  readonly platform: string | undefined;
}

// `[hybridoverlay]` has a `cluster-subnets` too, so a key counts only with its section.
const podsKey = "default.cluster-subnets";
const servicesKey = "kubernetes.service-cidrs";
const sectionLine = /^\s*\[\s*([^\]]*?)\s*\]/;
const settingLine = /^(\s*([a-z][\w-]*)\s*=[ \t]*"?)([^"#;\r]*?)("?[ \t]*(?:[#;].*)?\r?)$/i;

/** Shows `edit` each setting, and keeps every byte but those of the values that it replaces. */
function editSettings(text: string, edit: (key: string, value: string) => string | undefined): string {
  let section = "";
  const editLine = (line: string): string => {
    section = sectionLine.exec(line)?.[1] ?? section;
    const [, head, key, value = "", tail] = settingLine.exec(line) ?? [];
    return key === undefined ? line : `${head}${edit(`${section}.${key}`.toLowerCase(), value) ?? value}${tail}`;
  };
  return text.split("\n").map(editLine).join("\n");
}

export function parseOvnkubeConf(text: string): OvnkubeConf | { readonly fault: string } {
  const settings = new Map<string, string>();
  editSettings(text, (key, value) => void settings.set(key, value));
  const items = (key: string): string[] => (settings.get(key) ?? "").split(",").map((item) => item.trim());
  const clusterNetwork = items(podsKey).map(parseSubnet);
  const serviceNetwork = items(servicesKey).map((item) => parseCidr(item)?.text);
  const fault = (key: string): { fault: string } => {
    const [section, name] = key.split(".");
    const value = settings.get(key);
    return { fault: `${name} under [${section}] ${value ? `is not a list of CIDRs: "${value}"` : "is not set"}` };
  };
  if (!clusterNetwork.every((subnet) => subnet !== undefined)) return fault(podsKey);
  if (!serviceNetwork.every((cidr) => cidr !== undefined)) return fault(servicesKey);
  return {
    text,
    settings,
    networks: { clusterNetwork, serviceNetwork },
    mtu: Number(settings.get("default.mtu")) || undefined,
    platform: settings.get("kubernetes.platform-type") || undefined,
  };
}

/** `CIDR/hostPrefix`. The defaults are those of ovn-kubernetes. */
function parseSubnet(item: string): Subnet | undefined {
  const [, range = "", hostPrefix] = /^([^/]+\/\d+)(?:\/(\d+))?$/.exec(item) ?? [];
  const cidr = parseCidr(range);
  return cidr && { cidr: cidr.text, hostPrefix: Number(hostPrefix ?? (cidr.family === "IPv4" ? 24 : 64)) };
}

export function subnetsText(subnets: readonly Subnet[]): string {
  return subnets.map(({ cidr, hostPrefix }) => `${cidr}/${hostPrefix}`).join(",");
}

export function sameNetworks(a: Networks, b: Networks): boolean {
  return (
    subnetsText(a.clusterNetwork) === subnetsText(b.clusterNetwork) && `${a.serviceNetwork}` === `${b.serviceNetwork}`
  );
}

export function withNetworks({ text }: OvnkubeConf, { clusterNetwork, serviceNetwork }: Networks): string {
  const values = new Map([
    [podsKey, subnetsText(clusterNetwork)],
    [servicesKey, serviceNetwork.join(",")],
  ]);
  return editSettings(text, (key) => values.get(key));
}
