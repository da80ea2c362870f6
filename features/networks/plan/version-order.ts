import { compareVersions, parseVersion } from "../../../gardener/version";
import type { OvnRole } from "./live-network";

/** Which workload takes a release first, and whether the version is what tells. */
export type VersionOrder = { readonly first: OvnRole } | { readonly unordered: "same" | "unknown" | "inconsistent" };

/** The table of cluster-network-operator's `shouldUpdateOVNKonUpgrade`. */
export function versionOrder(live: Readonly<Record<OvnRole, string | undefined>>, target: string): VersionOrder {
  const master = against(live.master, target);
  const node = against(live.node, target);
  if (master === "unknown" || node === "unknown") return { unordered: "unknown" };
  if (master === "older" && node !== "newer") return { first: "node" };
  if (node === "newer" && master !== "older") return { first: "master" };
  return { unordered: master === node ? "same" : "inconsistent" };
}

function against(text: string | undefined, target: string): "older" | "same" | "newer" | "unknown" {
  if (text === target) return "same";
  const [live, wanted] = [parseVersion(text ?? ""), parseVersion(target)];
  if (!live || !wanted) return "unknown";
  const order = compareVersions(live, wanted);
  if (order === 0) return "same";
  return order < 0 ? "older" : "newer";
}
