import * as z from "zod";
import { usageSchema } from "../budget/usage.ts";

export const ERROR_TYPES = [
  "invented-detail",
  "wrong-unit",
  "content-conflict",
  "omission",
  "wrong-action",
  "too-long",
  "wrong-language",
  "wrong-card",
  "rubric",
] as const;

const verdictSchema = z.object({
  question: z.string().describe("answered, grounded, concise, language, cards, or the rubric's own question"),
  pass: z.boolean(),
  reason: z.string(),
  errorType: z.enum(ERROR_TYPES).optional(),
  quote: z.string().optional().describe("Checked to be in the reply"),
});
export type Verdict = z.infer<typeof verdictSchema>;

export const isSubstantiveNo = ({ pass, question, errorType }: Verdict): boolean =>
  !pass && (question !== "concise" || errorType === "rubric");

export const judgementSchema = z.object({
  verdicts: z.array(verdictSchema),
  secondOpinion: z
    .enum(["pass", "fail"])
    .optional()
    .describe('In a monitor run, the result of judging the reply again after a "no" on substance'),
  error: z.object({ kind: z.enum(["judge", "budget", "config"]), message: z.string() }).optional(),
  model: z.string().optional().describe("The model version that the service says it used"),
  retries: z.array(z.string()).describe("Why each earlier attempt was not used"),
  usage: usageSchema,
});
export type Judgement = z.infer<typeof judgementSchema>;
