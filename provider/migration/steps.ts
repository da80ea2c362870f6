import type { AnyStep } from "../step";

export const migrationSteps: readonly AnyStep[] = [];
