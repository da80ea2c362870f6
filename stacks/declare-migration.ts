import type { MigrationWork } from "../cli/sections/migration";
import type { PlanContext } from "../cli/sections/section";
import type { Declared } from "./declared";

export async function declareMigration(_work: MigrationWork, _context: PlanContext): Promise<Declared> {
  return { outputs: {} };
}
