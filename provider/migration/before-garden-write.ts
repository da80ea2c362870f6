import type { KubeObject } from "../../config/kube-object";
import type { StepContext } from "../step";

/** Runs right before each write of a Garden that has `migrateFrom`, and throws to forbid it. */
export async function beforeGardenWrite(_context: StepContext, _live: KubeObject | undefined): Promise<void> {}
