import type { AnyStep } from "../step";

export const credentialSteps: readonly AnyStep[] = [];
