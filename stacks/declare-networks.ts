import { all } from "@pulumi/pulumi";
import { OvnNetwork } from "../components/ovn-network";
import type { NetworksWork } from "../features/networks/section";
import type { Declared, Placement } from "./declared";

export function declareNetworks(work: NetworksWork, at: Placement): Declared {
  return { outputs: {}, finished: all(work.map((entry) => new OvnNetwork(entry.cluster, entry, at).finished)) };
}
