import type { AnyStep } from "../step";

export const nodeSteps: readonly AnyStep[] = [];
