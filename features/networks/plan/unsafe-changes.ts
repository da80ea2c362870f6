import type { Networks, Subnet } from "../../../config/networks";
import type { FindingCode } from "../../../findings/codes/catalogue";
import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { type IpFamily, parseCidr } from "../../../objects/cidr";
import { type LiveNetwork, modeOf } from "./live-network";
import { subnetsText } from "./ovnkube-conf";
import { rangeClashes } from "./range-clashes";
import { annotationOf } from "./workload";

const convertiblePlatforms = ["BareMetal", "None", "VSphere"];
const leastIpv6Mtu = 1280;

export function networkRefusal(code: FindingCode, path: FieldPath, message: string, fix: string): Problem {
  return { code, severity: "error", path, message, fix };
}

export function familyOf(cidr: string | undefined): IpFamily | undefined {
  return parseCidr(cidr ?? "")?.family;
}

/** Why the live ranges may not become the wanted ones, which differ from them. */
export function unsafeChanges(wanted: Networks, live: LiveNetwork): Problem[] {
  if (live.migrating) {
    const message = "a network migration is running: spec.migration of networks.operator.openshift.io/cluster is set";
    return [networkRefusal("network-migrating", [], message, "Change the ranges once it has ended.")];
  }
  const faults = rangeChanges(wanted, live);
  const gains = modeOf(wanted) === "dual-stack" && modeOf(live.config.networks) === "single-stack";
  if (faults.length > 0) return faults;
  return [...(gains ? secondFamilyFaults(wanted, live) : []), ...rangeClashes(wanted, live)];
}

function rangeChanges(wanted: Networks, live: LiveNetwork): Problem[] {
  const now = live.config.networks;
  const primary = familyOf(now.serviceNetwork[0]);
  const moved = [
    familyOf(wanted.serviceNetwork[0]) !== primary && ["serviceNetwork", 0],
    familyOf(wanted.clusterNetwork[0]?.cidr) !== familyOf(now.clusterNetwork[0]?.cidr) && ["clusterNetwork", 0],
  ].find((path) => path !== false);
  if (moved) {
    const message = `the primary IP family is ${primary}, and cannot change`;
    return [
      networkRefusal("primary-family-changed", moved, message, `Keep the ${primary} ranges, first in both lists.`),
    ];
  }
  const problems: Problem[] = [];
  const changed = now.serviceNetwork.findIndex((cidr, index) => (wanted.serviceNetwork[index] ?? cidr) !== cidr);
  if (changed >= 0) {
    const [before, after] = [now.serviceNetwork[changed], wanted.serviceNetwork[changed]];
    const message = `the service range ${before} cannot become ${after}: Services hold addresses from it`;
    problems.push(networkRefusal("service-range-changed", ["serviceNetwork", changed], message, `Keep ${before}.`));
  }
  const fix = modeOf(wanted) === modeOf(now) ? resizeFix(wanted, live) : conversionFix(wanted, now);
  if (fix) {
    const [before, after] = [subnetsText(now.clusterNetwork), subnetsText(wanted.clusterNetwork)];
    const message = `the pod ranges ${before} cannot become ${after} (each is CIDR/hostPrefix)`;
    problems.push(networkRefusal("pod-range-changed", ["clusterNetwork"], message, fix));
  }
  return problems;
}

function conversionFix(wanted: Networks, now: Networks): string | undefined {
  const [single, dual] = modeOf(wanted) === "dual-stack" ? [now, wanted] : [wanted, now];
  const kept = single.clusterNetwork.length;
  const family = familyOf(single.serviceNetwork[0]);
  const safe =
    subnetsText(dual.clusterNetwork.slice(0, kept)) === subnetsText(single.clusterNetwork) &&
    dual.clusterNetwork.slice(kept).every(({ cidr }) => familyOf(cidr) !== family);
  return safe ? undefined : `Keep the ${family} entries as they are: a conversion only appends or drops the others.`;
}

/** Widening and reordering came with OpenShift 4.13, as did the pod ranges' annotation. The Deployment is of 4.14. */
function resizeFix({ clusterNetwork }: Networks, { config, master }: LiveNetwork): string | undefined {
  const now = config.networks.clusterNetwork;
  if (subnetsText(now) === subnetsText(clusterNetwork)) return undefined;
  if (master.kind !== "Deployment" && !annotationOf(master, "podRanges")) {
    return "Keep them as they are: this OVN-Kubernetes allows only a conversion between single and dual stack.";
  }
  const safe = now.length === clusterNetwork.length && now.every((old) => clusterNetwork.some((s) => widens(s, old)));
  return safe ? undefined : "Keep each entry's address and hostPrefix: a range can only be widened.";
}

function widens(wanted: Subnet, old: Subnet): boolean {
  const [after, before] = [parseCidr(wanted.cidr), parseCidr(old.cidr)];
  if (!after || !before) return false;
  return wanted.hostPrefix === old.hostPrefix && after.address === before.address && after.prefix <= before.prefix;
}

function secondFamilyFaults({ clusterNetwork }: Networks, { config, platform }: LiveNetwork): Problem[] {
  const problems: Problem[] = [];
  const path = ["serviceNetwork", 1];
  if (platform && !convertiblePlatforms.includes(platform)) {
    const message = `a cluster on ${platform} cannot be converted to dual stack`;
    const fix = `Keep one family. A conversion needs one of these platforms: ${convertiblePlatforms.join(", ")}.`;
    problems.push(networkRefusal("platform-cannot-convert", path, message, fix));
  }
  if (config.mtu !== undefined && config.mtu < leastIpv6Mtu) {
    const message = `the pod network's MTU is ${config.mtu}, but IPv6 needs ${leastIpv6Mtu}`;
    problems.push(networkRefusal("mtu-too-small", path, message, "Raise the MTU first."));
  }
  // The operator lets these through, and ovnkube then refuses to start.
  for (const [index, { cidr, hostPrefix }] of clusterNetwork.entries()) {
    const range = parseCidr(cidr);
    if (!range || index < config.networks.clusterNetwork.length) continue;
    if (hostPrefix > range.prefix && (range.family === "IPv4" || hostPrefix === 64)) continue;
    const message = `ovnkube does not start with hostPrefix ${hostPrefix} in ${cidr}`;
    const fix = "Give a hostPrefix longer than the range's own prefix. For IPv6 it must be 64.";
    problems.push(networkRefusal("host-prefix-invalid", ["clusterNetwork", index, "hostPrefix"], message, fix));
  }
  return problems;
}
