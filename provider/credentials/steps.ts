import type { AnyStep } from "../step";
import { syncCredentialsStep } from "./sync-credentials";

export const credentialSteps: readonly AnyStep[] = [syncCredentialsStep];
