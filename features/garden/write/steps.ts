import type { AnyStep } from "../../shared/write/step";
import { adoptionStep } from "./adoption";
import { extensionStep } from "./extension-object";
import { gardenObjectStep } from "./garden-object";
import { operatorRolloutStep } from "./operator-rollout";

export const gardenSteps: readonly AnyStep[] = [adoptionStep, operatorRolloutStep, extensionStep, gardenObjectStep];
