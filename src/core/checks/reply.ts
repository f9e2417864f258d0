// A reply and the results of its checks, as they are stored and as the API gives them.
import * as z from "zod";
import { usageSchema } from "../budget/usage.ts";

export const outcomeSchema = z.enum(["pass", "fail", "error"]);
export type Outcome = z.infer<typeof outcomeSchema>;

/** A tool's name, with its input and result as the target gave them. */
const toolCallSchema = z.looseObject({ name: z.string() });
export type ToolCall = z.infer<typeof toolCallSchema>;

export const replySchema = z.object({
  text: z.string().describe("What the customer sees: without reasoning and markup"),
  markup: z.string().optional().describe("The text with its markup, where that differs"),
  reasoning: z.string().optional().describe("The model's reasoning, which is never checked"),
  cutOff: z.string().optional().describe("The server's reason for ending the reply early"),
  fields: z.record(z.string(), z.array(z.unknown())).optional().describe("The values at the paths of `expect.fields`"),
  evidence: z.array(z.unknown()),
  isEvidencePartial: z.boolean().optional().describe("The server may have left out passages that its model saw"),
  tools: z.array(toolCallSchema),
  toolsProblem: z.string().optional().describe("Why the response cannot show its tool calls"),
  cards: z.array(z.unknown()),
  handoff: z.boolean(),
  version: z.string().optional().describe("The version or model that the bot reported, from `reply.version`"),
  latencyMs: z.number(),
  firstTokenMs: z.number().optional(),
  usage: usageSchema.optional(),
  warnings: z.array(z.string()).optional(),
});
export type Reply = z.infer<typeof replySchema>;

export const checkResultSchema = z.object({
  check: z.string(),
  outcome: outcomeSchema,
  expected: z.string(),
  actual: z.string(),
  quote: z.string().optional().describe("The words of the reply that the check objects to"),
  facts: z
    .array(
      z.object({
        quote: z.string(),
        kind: z.string(),
        start: z.number(),
        end: z.number(),
        status: z.enum(["supported", "derived", "unsupported"]),
        rule: z.string(),
      }),
    )
    .optional()
    .describe("The first result of the facts check lists the reply's facts, and each later one only its own"),
});
export type CheckResult = z.infer<typeof checkResultSchema>;
