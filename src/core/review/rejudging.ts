import * as z from "zod";
import { type Outcome, outcomeSchema } from "../checks/reply.ts";
import { judgingSchema } from "./calibration.ts";
import { type JudgingProgress, judgingResultSchema } from "./judging-progress.ts";

const MAX_CHANGES = 300;

const countsSchema = z.record(outcomeSchema, z.number());
const changeSchema = judgingResultSchema.extend({ trial: z.string(), case: z.string(), original: outcomeSchema });

const rejudgingReportSchema = z.object({
  before: countsSchema.describe("The trials that were judged again, by their stored outcome"),
  after: countsSchema,
  changed: z.number(),
  changes: z.array(changeSchema).describe(`The first ${MAX_CHANGES}`),
});
export type RejudgingReport = z.infer<typeof rejudgingReportSchema>;

export const rejudgingSchema = judgingSchema
  .extend({ run: z.string(), report: rejudgingReportSchema.nullable().describe("Null until it is done") })
  .meta({ id: "Rejudging" });
export type Rejudging = z.infer<typeof rejudgingSchema>;

export interface TrialTag {
  trial: string;
  case: string;
  original: Outcome;
  /** The number of the first turn that has no stored reply, if any. */
  unasked?: number;
}

function countOutcomes(outcomes: Outcome[]): Record<Outcome, number> {
  const counts = { pass: 0, fail: 0, error: 0 };
  for (const outcome of outcomes) counts[outcome] += 1;
  return counts;
}

export function buildRejudgingReport(evaluations: (JudgingProgress & TrialTag)[]): RejudgingReport {
  const results = evaluations.map((result) =>
    result.outcome === "pass" && result.unasked
      ? {
          ...result,
          outcome: "error" as const,
          reason: `The stored turns pass, but turn ${result.unasked} was never asked.`,
        }
      : result,
  );
  const changes = results.filter((result) => result.outcome !== result.original);
  return {
    before: countOutcomes(results.map((result) => result.original)),
    after: countOutcomes(results.map((result) => result.outcome)),
    changed: changes.length,
    changes: changes.slice(0, MAX_CHANGES).map((change) => changeSchema.parse(change)),
  };
}
