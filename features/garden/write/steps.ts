import type { AnyStep } from "../../shared/write/step";
import { adoptionStep } from "./adoption";
import { extensionStep } from "./extension-object";
import { operatorRolloutStep } from "./operator-rollout";

export const gardenSteps: readonly AnyStep[] = [adoptionStep, operatorRolloutStep, extensionStep];
