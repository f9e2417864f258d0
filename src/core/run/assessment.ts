import * as z from "zod";

/** What a monitor run can show. Most urgent first, which is their order in a message. */
export const FAULT_KINDS = [
  "target-down",
  "critical-failed",
  "pass-rate-drop",
  "target-degraded",
  "monitor-blind",
  "critical-flaky",
  "case-regressed",
  "case-failing",
  "case-stale",
  "latency-regressed",
  "judge-changed",
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

const bandSchema = z.object({ low: z.number(), expected: z.number(), high: z.number() });
export type Band = z.infer<typeof bandSchema>;

/** What the detector concluded from one monitor run. */
export const assessmentSchema = z.object({
  state: z
    .enum(["learning", "steady", "dropped", "blind"])
    .describe("`blind`: too many errors to tell, so the run stayed out of the baseline"),
  reason: z
    .enum(["case-regression", "suite-shift", "trend"])
    .optional()
    .describe("With `dropped`: broken cases make up the drop, all cases got worse, or a slow decline added up"),
  band: bandSchema.nullable().describe("The range of pass rates that this sample should have given"),
  drop: z.number().describe("The estimated decrease of the whole suite's pass rate, as a share"),
  broken: z.array(z.string()).describe("Reliable cases that are confirmed to fail now"),
  doubted: z
    .array(z.string())
    .optional()
    .describe("Failing cases whose stored passing replies the current judge fails too"),
  asked: z
    .object({ runs: z.number(), trials: z.number(), rate: z.number(), band: bandSchema })
    .optional()
    .describe(
      "The pass rate and band over all trials of cases with a history: with extra trials, or over the runs of a trend",
    ),
  judgeChanged: z.boolean().optional().describe("The judge or its served version differs from that of the run before"),
  faults: z
    .array(z.object({ kind: z.enum(FAULT_KINDS), cases: z.array(z.string()), onCall: z.boolean() }))
    .optional()
    .describe("What this run confirmed, most urgent first, by the kind of its alert. Missing in runs of version 0.1"),
  nextDueAt: z.iso.datetime().optional().describe("When the next run was due, by the schedule at the time"),
  probeMs: z.number().optional().describe("The suite's probe interval at the time"),
  defectCount: z.number().optional().describe("How many defects it recorded for the monthly report"),
});
export type Assessment = z.infer<typeof assessmentSchema>;
