import { all } from "@pulumi/pulumi";
import type { NetworksWork } from "../cli/sections/networks";
import type { PlanContext } from "../cli/sections/section";
import { OvnNetwork } from "../components/ovn-network";
import type { Declared } from "./declared";

export async function declareNetworks(work: NetworksWork, _context: PlanContext): Promise<Declared> {
  return { outputs: {}, finished: all(work.map((entry) => new OvnNetwork(entry.cluster, entry).finished)) };
}
