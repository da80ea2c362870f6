import { all } from "@pulumi/pulumi";
import type { NetworksWork } from "../cli/sections/networks";
import { OvnNetwork } from "../components/ovn-network";
import type { Declared } from "./declared";

export function declareNetworks(work: NetworksWork): Declared {
  return { outputs: {}, finished: all(work.map((entry) => new OvnNetwork(entry.cluster, entry).finished)) };
}
