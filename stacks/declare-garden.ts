import type { PlanContext } from "../features/shared/section";
import type { GardenWork } from "../planner/garden";
import type { Declared, Placement } from "./declared";

/** Loads its modules only now, so that a stack without a garden never loads the Kubernetes SDK. */
export function declareGarden(work: GardenWork, context: PlanContext, at: Placement): Declared {
  if (work.kind === "migration") {
    const { declareMigration }: typeof import("./declare-migration") = require("./declare-migration");
    return declareMigration(work.migration, context, at);
  }
  const { declareOperator, declareGardenObject }: typeof import("./garden-resources") = require("./garden-resources");
  return declareGardenObject(work.plan, declareOperator(work.plan, context, at), work.mayCreate, at);
}
