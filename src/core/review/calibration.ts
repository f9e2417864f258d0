import * as z from "zod";
import { hashContent } from "../hash.ts";
import { findMostCommonVersion } from "../judge/fingerprint.ts";
import { truncateText } from "../text.ts";
import { agreementSchema, computeAgreement } from "./agreement.ts";
import type { Example } from "./example.ts";
import { type JudgingProgress, judgingResultSchema } from "./judging-progress.ts";
import { labelOutcomeSchema } from "./label.ts";

export const judgingSchema = z.object({
  id: z.string(),
  status: z.enum(["running", "done", "cancelled"]).describe("`cancelled`: the judge's settings changed meanwhile"),
  judge: z.string().describe("The judge's model"),
  judgeFingerprint: z.string(),
  planned: z.number().describe("How many examples or trials it covers"),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable(),
  costUsd: z.number(),
});

const exampleEvaluationSchema = judgingResultSchema.extend({
  example: z.string().describe("FILE/ID, or the id of a label"),
  label: labelOutcomeSchema,
  labelledBy: z.string(),
  note: z.string().optional(),
});

export const driftSchema = z.object({
  worse: z.boolean(),
  harsher: z.boolean().describe("Worse, and it fails more good replies than before"),
  compared: z.number().describe("Examples with a verdict both now and in the reference"),
  nowWrong: z.array(z.string()),
  nowRight: z.array(z.string()),
});
export type Drift = z.infer<typeof driftSchema>;

const calibrationReportSchema = agreementSchema.extend({
  judgeVersion: z.string().nullable().describe("The model version that gave most verdicts"),
  conclusive: z.boolean().describe("Whether at least 90% of the examples got a verdict"),
  disagreements: z.array(exampleEvaluationSchema),
  unjudged: z.array(exampleEvaluationSchema).describe("The examples that are counted in `errors`"),
  drift: driftSchema.nullable().describe("Against the reference; null where there is none yet"),
});
export type CalibrationReport = z.infer<typeof calibrationReportSchema>;

export const calibrationSchema = judgingSchema
  .extend({
    trigger: z.enum(["first", "judge-changed", "weekly", "retry", "request"]),
    accept: z.boolean().describe("Whether its result becomes the reference, even if it is worse"),
    author: z.string().optional().describe("Who requested `accept`"),
    report: calibrationReportSchema.nullable().describe("Null until it is done"),
  })
  .meta({ id: "Calibration" });
export type Calibration = z.infer<typeof calibrationSchema>;

/** Identifies an example in a report. `hash` changes when the example is edited. */
export type ExampleTag = Pick<Example, "label" | "labelledBy" | "note"> & { example: string; hash: string };
export type ExampleEvaluation = JudgingProgress & ExampleTag;

const MAX_NOTE_CHARS = 200;

export const buildExampleTag = async ({ id, label, labelledBy, note, ...content }: Example): Promise<ExampleTag> => ({
  example: id,
  label,
  labelledBy,
  note: note && truncateText(note, MAX_NOTE_CHARS),
  hash: (await hashContent([id, label, content])).slice(0, 16),
});

const MIN_COVERAGE = 0.9;

const toReportEntries = (evaluations: ExampleEvaluation[]): z.infer<typeof exampleEvaluationSchema>[] =>
  evaluations.map((evaluation) => exampleEvaluationSchema.parse(evaluation));

export function buildCalibrationReport(evaluations: ExampleEvaluation[], drift: Drift | null): CalibrationReport {
  const agreement = computeAgreement(evaluations);
  return {
    ...agreement,
    judgeVersion: findMostCommonVersion(evaluations.map((evaluation) => evaluation.model)) ?? null,
    conclusive: evaluations.length > 0 && evaluations.length - agreement.errors >= MIN_COVERAGE * evaluations.length,
    disagreements: toReportEntries(
      evaluations.filter(({ label, outcome }) => outcome !== "error" && outcome !== label),
    ),
    unjudged: toReportEntries(evaluations.filter(({ outcome }) => outcome === "error")),
    drift,
  };
}
