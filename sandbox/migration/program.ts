/** Starts what a pod runs, and returns what ends it; or nothing, if the pod was deleted first. */
export type Program = (stopping: AbortSignal) => Promise<(() => Promise<void>) | undefined>;
