import type { AnyStep } from "../step";

export const networkSteps: readonly AnyStep[] = [];
