// What a run produces. These schemas are the stored form, the API's form and the OpenAPI document's source.
import * as z from "zod";
import { usageSchema } from "../budget/usage.ts";
import { checkResultSchema, outcomeSchema, replySchema } from "../checks/reply.ts";
import { messageSchema } from "../config/message.ts";
import { ERROR_KINDS } from "../errors.ts";
import { judgementSchema } from "../judge/judgement.ts";
import { userAnswerSchema } from "../user/answer.ts";
import { assessmentSchema } from "./assessment.ts";

const turnSchema = z.object({
  history: z.array(messageSchema).optional().describe("What came before the first turn"),
  ask: z.string(),
  written: z.string().optional().describe("The question as written, where dates changed it"),
  answers: z
    .array(userAnswerSchema)
    .optional()
    .describe("Where the case's user wrote the question: its parts, and why"),
  answerUsage: usageSchema.optional().describe("What it cost to have the judge's model choose an answer"),
  meetsUntil: z.boolean().optional().describe("The reply meets the case's `until`, which ends the conversation"),
  reply: replySchema.optional(),
  source: z
    .object({
      url: z.string(),
      hash: z.string().describe("Identifies the run's copy of the page"),
      passages: z.array(z.string()).describe("The case's item, or the parts of the page that are closest to the turn"),
    })
    .optional()
    .describe("The page that `agreesWith` checked the reply against"),
  checks: z.array(checkResultSchema),
  judgement: judgementSchema.optional(),
  stale: z.boolean().optional().describe("The reply is grounded and the expected value has left the evidence"),
  currentValue: z.string().optional().describe("With `stale`: the reply's value that is nearest to the expected one"),
  overruled: z.boolean().optional().describe("A label passes this same reply, so the conversation went on"),
});
export type Turn = z.infer<typeof turnSchema>;

/** A trial without its transcript: small enough to hold a whole run in memory. */
export const trialSummarySchema = z.object({
  id: z.string(),
  case: z.string(),
  critical: z.boolean(),
  repeat: z.number().describe("Counts this case's trials in the run, from 0"),
  extra: z
    .boolean()
    .describe("Added to confirm a suspicion or to measure noise, or replaced after an error; stays out of the counts"),
  outcome: outcomeSchema.nullable().describe("Null until the trial ends"),
  errorKind: z.enum(ERROR_KINDS).nullable(),
  reason: z.string().nullable().describe("Why it failed or erred, in one line"),
  judged: z.boolean().nullable().describe("Whether the judge gave the verdicts needed; null where none was"),
  judgeVersion: z.string().nullable().describe("The model version that gave the verdicts"),
  retried: z.string().nullable().describe("The target error after which the conversation was started again"),
  latencyMs: z.number().nullable().describe("The slowest reply"),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number(),
});
export type TrialSummary = z.infer<typeof trialSummarySchema>;

export const trialSchema = trialSummarySchema.extend({ turns: z.array(turnSchema) }).meta({ id: "Trial" });
export type Trial = z.infer<typeof trialSchema>;

export const resultSchema = z
  .object({
    case: z.string(),
    critical: z.boolean(),
    outcome: outcomeSchema.nullable().describe("Null until its trials end, and for a case with only extra trials"),
    trials: z.array(trialSchema),
  })
  .meta({ id: "Result" });
export type Result<OfTrial = Trial> = Omit<z.infer<typeof resultSchema>, "trials"> & { trials: OfTrial[] };

const summarySchema = z.object({
  counts: z.object({ planned: z.number(), pass: z.number(), fail: z.number(), error: z.number() }),
  passRate: z.number().describe("Passes over planned cases"),
  interval: z.object({ low: z.number(), high: z.number() }).describe("95% Wilson interval of the pass rate"),
  coverage: z.number().describe("The share of planned cases with a pass or a fail"),
  judgeCoverage: z.number().nullable().describe("The share of trials in need of a verdict that got one"),
  critical: z.object({ planned: z.number(), pass: z.number() }),
  errors: z.partialRecord(z.enum(ERROR_KINDS), z.number()).describe("Planned trials that erred, by kind"),
  trials: z.object({ planned: z.number(), extra: z.number(), ended: z.number() }),
  latencyMs: z.object({ p50: z.number(), p95: z.number() }).nullable(),
  tokens: z.object({ input: z.number(), output: z.number() }),
  versions: z.array(z.string()).optional().describe("The versions that the bot reported, most frequent first"),
});
export type Summary = z.infer<typeof summarySchema>;

export const runSchema = summarySchema
  .extend({
    id: z.string(),
    suite: z.string(),
    target: z.string(),
    status: z.enum(["queued", "running", "done", "cancelled"]),
    monitor: z.boolean().describe("Whether it alerts and feeds the baseline"),
    inline: z.literal(true).optional().describe("Set if its cases were sent with the request"),
    probe: z.boolean().optional().describe("A probe that did not pass. It is in no list of runs"),
    label: z.string().optional().describe("Set by the caller that started it, such as the name of a deploy"),
    seed: z.number(),
    anchor: z.object({ date: z.string(), locale: z.string(), timezone: z.string() }),
    judge: z.string().nullable().describe("The judge's model; null in a rules-only run"),
    judgeFingerprint: z.string().nullable().describe("Changes with the judge's model, prompt and settings"),
    groundingChecked: z.boolean(),
    createdAt: z.iso.datetime(),
    finishedAt: z.iso.datetime().nullable(),
    costUsd: z.number(),
    assessment: assessmentSchema.nullable(),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof runSchema>;
