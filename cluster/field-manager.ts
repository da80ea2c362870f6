/** The name under which the stack applies everything, whether it comes from a chart, from manifests or from a step. */
export const fieldManager = "shootwright";
