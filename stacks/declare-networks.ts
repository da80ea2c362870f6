import { all } from "@pulumi/pulumi";
import { OvnNetwork } from "../components/ovn-network";
import type { NetworksWork } from "../features/networks/section";
import type { Declared } from "./declared";

export function declareNetworks(work: NetworksWork): Declared {
  return { outputs: {}, finished: all(work.map((entry) => new OvnNetwork(entry.cluster, entry).finished)) };
}
