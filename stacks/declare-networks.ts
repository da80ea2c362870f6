import type { NetworksWork } from "../cli/sections/networks";
import type { PlanContext } from "../cli/sections/section";
import type { Declared } from "./declared";

export async function declareNetworks(_work: NetworksWork, _context: PlanContext): Promise<Declared> {
  return { outputs: {} };
}
