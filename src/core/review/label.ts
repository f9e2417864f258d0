import * as z from "zod";
import { outcomeSchema } from "../checks/reply.ts";
import { resultSchema, trialSchema } from "../run/records.ts";

const CAUSES = ["bot", "judge", "case", "content"] as const;
export const labelOutcomeSchema = z.enum(["pass", "fail"]);
export type LabelOutcome = z.infer<typeof labelOutcomeSchema>;

export const labelRequestSchema = z.strictObject({
  trial: z.string().max(200),
  outcome: labelOutcomeSchema.describe("What the outcome should have been"),
  cause: z
    .enum(CAUSES)
    .optional()
    .describe("Where the fault lies. May be left out only where a pass is confirmed as a pass"),
  author: z.string().trim().min(1).max(200).describe("Who gave the label"),
  note: z.string().max(2000).optional(),
  turn: z.int().min(1).optional().describe("The turn that is wrong, from 1, in a conversation that did not fail"),
});
export type LabelRequest = z.infer<typeof labelRequestSchema>;

export const labelSchema = labelRequestSchema
  .extend({
    id: z.string(),
    run: z.string(),
    suite: z.string(),
    case: z.string(),
    original: outcomeSchema.describe("The trial's own outcome, which a label never changes"),
    createdAt: z.iso.datetime(),
    suggestion: z
      .string()
      .optional()
      .describe("For a pass that overrules a rule: the edit that would correct the case"),
  })
  .meta({ id: "Label" });
export type Label = z.infer<typeof labelSchema>;

export const labelledTrialSchema = trialSchema.extend({ label: labelSchema.optional() });
export const labelledResultSchema = resultSchema.extend({ trials: z.array(labelledTrialSchema) });

export const reviewItemSchema = z
  .object({
    trial: z.string().describe("The latest trial that showed it"),
    run: z.string(),
    suite: z.string(),
    case: z.string(),
    critical: z.boolean(),
    outcome: labelOutcomeSchema,
    why: z.enum(["judge-only", "failed-check", "sampled-pass"]),
    reason: z.string().nullable(),
    ask: z.string(),
    reply: z.string().describe("The start of the reply; the trial has all of it"),
    stale: z.boolean().describe("The case may be stale"),
    runs: z.number().describe("How many runs have put it in the queue"),
  })
  .meta({ id: "ReviewItem" });
export type ReviewItem = z.infer<typeof reviewItemSchema>;
