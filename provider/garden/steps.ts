import type { AnyStep } from "../step";

export const gardenSteps: readonly AnyStep[] = [];
