import type { AnyStep } from "../../shared/write/step";
import { accessSecretStep } from "./access-secret";
import { deliveryStep } from "./delivery";
import { handBackStep } from "./hand-back";
import { configStep } from "./operating-system-config";
import { poolHashesStep } from "./pool-hashes";
import { pruneStep } from "./prune";
import { leaveStep, migrateStep } from "./seed-move";

export const nodeSteps: readonly AnyStep[] = [
  poolHashesStep,
  accessSecretStep,
  configStep,
  deliveryStep,
  pruneStep,
  handBackStep,
  migrateStep,
  leaveStep,
];
