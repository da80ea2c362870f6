import { Fleet } from "../components/fleet";
import type { FleetWork } from "../features/fleet/plan/fleet-work";
import type { Declared, Placement } from "./declared";

export function declareFleet(work: FleetWork, at: Placement): Declared {
  return { outputs: {}, finished: new Fleet("fleet", work, at).finished };
}
