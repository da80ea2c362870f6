import type { AnyStep } from "../../shared/write/step";
import { syncCredentialsStep } from "./sync-credentials";

export const credentialSteps: readonly AnyStep[] = [syncCredentialsStep];
