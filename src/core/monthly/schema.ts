// The monthly report as the API serves it. Its page is rendered from this alone.
import * as z from "zod";
import { alertSchema } from "../alerts/alert.ts";
import { defectSchema } from "./defects.ts";

export const REPORT_LANGUAGES = ["en", "tr"] as const;
export type ReportLanguage = (typeof REPORT_LANGUAGES)[number];

export const BLIND_REASONS = ["not-started", "not-run", "judge", "budget", "errors"] as const;
export type BlindReason = (typeof BLIND_REASONS)[number];

const countsSchema = z.object({ planned: z.number(), pass: z.number(), fail: z.number(), error: z.number() });

const figuresSchema = z.object({
  runCount: z.number().describe("Finished monitor runs, by `createdAt`"),
  probeCount: z.number(),
  counts: countsSchema.describe("The sum of the runs' `counts`"),
  passRate: z.number().nullable().describe("Passes over planned cases, without probes. Null with no run"),
  interval: z.object({ low: z.number(), high: z.number() }).nullable().describe("95% Wilson interval of the pass rate"),
  questions: z.object({
    asked: z.number().describe("`counts.planned` plus the probes"),
    checked: z.number().describe("Those with a pass or a fail"),
    coverage: z.number().nullable().describe("`checked` over `asked`"),
  }),
  availability: z.object({
    replies: z.number().describe("Planned trials and probes that are known to have got a reply"),
    targetErrors: z.number(),
    rate: z.number().nullable().describe("`replies` over both. It says nothing of blind time"),
  }),
  latencyMs: z
    .object({ p50: z.number(), p95: z.number() })
    .nullable()
    .describe("The weighted medians of the runs' `latencyMs`. Each day's probes count as one more run"),
  timeMs: z
    .object({ monitored: z.number(), down: z.number(), blind: z.number(), maintenance: z.number() })
    .describe("Divides the elapsed time. `monitored`: checked on schedule, and the bot replied"),
});
export type Figures = z.infer<typeof figuresSchema>;

const incidentSchema = alertSchema
  .pick({
    id: true,
    kind: true,
    onCall: true,
    summary: true,
    cases: true,
    diagnosis: true,
    firedAt: true,
    resolvedAt: true,
  })
  .extend({
    durationMs: z.number().describe("Up to `resolvedAt`, or to `generatedAt`. It may reach beyond the month"),
    status: z
      .enum(["firing", "recovered", "closed"])
      .describe("`closed`: resolved by a person or a deploy, not by runs"),
    example: z.object({ question: z.string(), reply: z.string().nullable() }).nullable(),
  });
export type Incident = z.infer<typeof incidentSchema>;

const seenDefectSchema = defectSchema.extend({
  trialCount: z.number(),
  firstDay: z.iso.date(),
  lastDay: z.iso.date(),
});
export type SeenDefect = z.infer<typeof seenDefectSchema>;

const createListSchema = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ total: z.ZodNumber; items: z.ZodArray<Item> }> =>
  z.object({ total: z.number().describe("Above the length of `items` where the list is cut"), items: z.array(item) });

export interface CutList<Item> {
  total: number;
  items: Item[];
}

export const monthlyReportSchema = figuresSchema
  .extend({
    suite: z.string(),
    month: z.string(),
    timezone: z.string(),
    lang: z.enum(REPORT_LANGUAGES).describe("The language of the page. No other field depends on it"),
    since: z.iso.datetime(),
    until: z.iso.datetime().describe("Exclusive. The time of the request, until the month is complete"),
    isComplete: z.boolean(),
    generatedAt: z.iso.datetime(),
    days: z.array(figuresSchema.extend({ date: z.iso.date() })),
    blindPeriods: createListSchema(
      z.object({ from: z.iso.datetime(), to: z.iso.datetime(), reason: z.enum(BLIND_REASONS) }),
    ).describe("The longest ones, oldest first"),
    incidents: createListSchema(incidentSchema).describe(
      "The suite's alerts that fired during the month, oldest first",
    ),
    inventedValues: createListSchema(seenDefectSchema).describe("Most frequent first"),
    contentToFix: createListSchema(seenDefectSchema).describe("Most frequent first"),
    limits: z
      .object({
        runsWithoutDefects: z
          .number()
          .describe("Runs with failures whose defects were not recorded, as in an earlier version"),
        runsWithoutGrounding: z.number().describe("Runs whose target gave no evidence to check facts against"),
        runsWithoutJudge: z.number(),
        isHistoryExpired: z.boolean().describe("Alerts and defects of this month may have been pruned"),
      })
      .describe("Why the lists may be incomplete"),
  })
  .meta({ id: "MonthlyReport" });
export type MonthlyReport = z.infer<typeof monthlyReportSchema>;
