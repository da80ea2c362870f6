import type { CredentialsWork } from "../cli/sections/credentials";
import type { PlanContext } from "../cli/sections/section";
import type { Declared } from "./declared";

export async function declareCredentials(_work: CredentialsWork, _context: PlanContext): Promise<Declared> {
  return { outputs: {} };
}
