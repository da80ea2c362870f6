import { z } from "zod";
import { shootMatchSchema } from "./shoot-match";

const allowRuleSchema = z.strictObject({
  name: z.string().min(1).optional().describe("Names the rule in the report. Default: its place in the list."),
  match: shootMatchSchema.describe("Its shoots. A Shoot must match both before and after the change; `{}` is all."),
  maxNodes: z
    .int()
    .min(0)
    .optional()
    .describe("The most nodes that the change may disrupt in one shoot. Default: no bound."),
});

export const rollsSectionSchema = z
  .strictObject({
    approved: z.array(z.string()).default([]).describe("Ids from the forecast. Each covers one exact change."),
    allow: z
      .array(allowRuleSchema)
      .optional()
      .describe("Standing approvals, for `roll`, `drain` and `shrink`. `remove` and `unknown` always need an id."),
  })
  .prefault({})
  .describe("The approval gate.");

export type AllowRule = z.infer<typeof allowRuleSchema>;
export type Rolls = z.infer<typeof rollsSectionSchema>;
