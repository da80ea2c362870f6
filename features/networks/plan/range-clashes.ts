import type { Networks } from "../../../config/networks";
import type { FieldPath } from "../../../findings/field-path";
import type { Problem } from "../../../findings/problem";
import { cidrsOverlap, parseCidr } from "../../../objects/cidr";
import type { LiveNetwork } from "./live-network";
import { type OwnRange, ownRanges } from "./own-ranges";

function rangesOf({ clusterNetwork, serviceNetwork }: Networks): { text: string; path: FieldPath }[] {
  return [
    ...clusterNetwork.map(({ cidr }, index) => ({ text: cidr, path: ["clusterNetwork", index, "cidr"] })),
    ...serviceNetwork.map((text, index) => ({ text, path: ["serviceNetwork", index] })),
  ];
}

function overlaps(text: string, own: OwnRange): boolean {
  const cidr = parseCidr(text);
  return cidr !== undefined && cidrsOverlap(cidr, own);
}

/** Why ovnkube would not start with the wanted ranges, given those that it keeps for itself. */
export function rangeClashes(wanted: Networks, { config, master, node }: LiveNetwork): Problem[] {
  const all = ownRanges(config.settings, [master, node]);
  // A release that runs with an overlap does not check for it, or has that range elsewhere.
  const checked = all.filter((own) => !rangesOf(config.networks).some(({ text }) => overlaps(text, own)));
  const clashes = rangesOf(wanted).flatMap(({ text, path }): Problem[] => {
    const own = checked.find((each) => overlaps(text, each));
    if (!own) return [];
    const message = `${text} overlaps OVN's own ${own.purpose} range ${own.text} (${own.origin}), so ovnkube would not start`;
    const fix = `Choose a range that shares no address with ${own.text}.`;
    return [{ code: "cidr-overlap", severity: "error", path, message, fix }];
  });
  return [...clashes, ...hybridFamilyFaults(wanted, config.networks, all)];
}

function hybridFamilyFaults(wanted: Networks, now: Networks, own: readonly OwnRange[]): Problem[] {
  const hybrid = new Set(own.filter(({ purpose }) => purpose === "hybrid overlay").map(({ family }) => family));
  const count = wanted.serviceNetwork.length;
  if (hybrid.size === 0 || count === now.serviceNetwork.length || hybrid.size === count) return [];
  const message = `the hybrid overlay has ${[...hybrid].join(" and ")} ranges, and ovnkube starts only if pods and services have the same families`;
  const fix = "Keep the families as they are, or switch the hybrid overlay off first.";
  return [{ code: "ip-families-differ", severity: "error", path: ["serviceNetwork"], message, fix }];
}
