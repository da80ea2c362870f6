import type { GardenWork } from "../cli/sections/garden";
import type { PlanContext } from "../cli/sections/section";
import type { Declared } from "./declared";

export async function declareGarden(_work: GardenWork, _context: PlanContext): Promise<Declared> {
  return { outputs: {} };
}
