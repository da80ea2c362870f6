import type { PlanContext } from "../features/shared/section";
import type { GardenWork } from "../planner/garden";
import type { Declared } from "./declared";

/** Loads its modules only now, so that a stack without a garden never loads the Kubernetes SDK. */
export async function declareGarden(work: GardenWork, context: PlanContext): Promise<Declared> {
  if (work.kind === "migration") {
    const { declareMigration }: typeof import("./declare-migration") = require("./declare-migration");
    return declareMigration(work.migration, context);
  }
  const { declareOperator, declareGardenObject }: typeof import("./garden-resources") = require("./garden-resources");
  return declareGardenObject(work.plan, declareOperator(work.plan, context), { mayCreate: work.mayCreate });
}
