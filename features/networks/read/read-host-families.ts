import { z } from "zod";
import { unlessForbidden } from "../../../cluster/api-error";
import { defineKind, type Kind, kinds } from "../../../cluster/kinds";
import type { ListQuery, ObjectSource } from "../../../cluster/object-source";
import { valueAt } from "../../../input/document";
import { addressFamily, type IpFamily, parseCidr } from "../../../objects/cidr";
import type { KubeObject } from "../../../objects/kube-object";
import type { HostFamilies } from "../plan/host-families";

const serviceCidrKind = defineKind("networking.k8s.io/v1", "ServiceCIDR");
const texts = z.array(z.string()).catch([]);
const addressesSchema = z.array(z.object({ type: z.string(), address: z.string() })).catch([]);
const containersSchema = z.array(z.object({ command: texts, args: texts })).catch([]);

export async function readHostFamilies(source: ObjectSource): Promise<HostFamilies> {
  const [nodes, apiServer] = await Promise.all([gather(source, kinds.node, {}, nodeFamilies), serviceFamilies(source)]);
  return { nodes, apiServer };
}

/** A Node whose kubelet has reported no address is judged by its pod ranges, and without those not at all. */
function nodeFamilies(node: KubeObject): { name: string; families: IpFamily[] }[] {
  const ofAddresses = addressesSchema
    .parse(valueAt(node, ["status", "addresses"]))
    .flatMap(({ type, address }) => (type === "InternalIP" && addressFamily(address)) || []);
  const families = ofAddresses.length > 0 ? ofAddresses : familiesOf(texts.parse(valueAt(node, ["spec", "podCIDRs"])));
  return families.length > 0 ? [{ name: node.metadata.name, families }] : [];
}

function familiesOf(ranges: readonly string[]): IpFamily[] {
  return ranges.flatMap((range) => parseCidr(range)?.family ?? []);
}

/** ServiceCIDRs are served from Kubernetes 1.33. Before that, only the flags of a static pod tell. */
async function serviceFamilies(source: ObjectSource): Promise<IpFamily[] | undefined> {
  const apiServers = { namespace: "kube-system", labels: { component: "kube-apiserver" } };
  const ranges =
    (await gather(source, serviceCidrKind, { ifServed: true }, (each) =>
      texts.parse(valueAt(each, ["spec", "cidrs"])),
    )) ?? (await gather(source, kinds.pod, apiServers, flagRanges));
  return ranges && familiesOf(ranges);
}

function flagRanges(pod: KubeObject): string[] {
  const words = containersSchema.parse(valueAt(pod, ["spec", "containers"])).flatMap((c) => [...c.command, ...c.args]);
  return /--service-cluster-ip-range[= ](\S+)/.exec(words.join(" "))?.[1]?.split(",") ?? [];
}

/** Undefined if there is nothing to see, or no right to look: these reads serve only warnings. */
async function gather<T>(
  source: ObjectSource,
  kind: Kind,
  query: ListQuery,
  pick: (object: KubeObject) => T[],
): Promise<T[] | undefined> {
  const found: T[] = [];
  try {
    for await (const object of source.list(kind, query)) found.push(...pick(object));
  } catch (error) {
    return unlessForbidden(error);
  }
  return found.length > 0 ? found : undefined;
}
