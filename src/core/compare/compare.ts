import * as z from "zod";
import { UsageError } from "../errors.ts";
import { type AssessedRun, listFaultyCases } from "../health/run-faults.ts";
import { type Result, runSchema, type TrialSummary } from "../run/records.ts";
import { computeMedian } from "../stats/median.ts";
import { computePairedPValue } from "../stats/paired-test.ts";
import { formatCount, formatPercent } from "../text.ts";
import { type FaultDifference, findFaultDifference, formatCaseList } from "./fault-difference.ts";

const SIGNIFICANCE_LEVEL = 0.05;
/** A non-critical case is `broke` if all trials passed in A and all failed in B, with at least this many in each. */
const MIN_BREAK_TRIALS = 3;

/** Worst first. */
const CHANGES = ["broke", "worse", "unknown", "fixed", "better"] as const;

const tallySchema = z.object({
  pass: z.number(),
  fail: z.number().describe("Includes the case's target errors if the bot answered other cases"),
  error: z.number(),
  trial: z.string().describe("A trial to read: one that did not pass, if there is any"),
  reason: z.string().nullable(),
});
type CaseTally = z.infer<typeof tallySchema>;

const changeSchema = z.object({
  case: z.string(),
  critical: z.boolean(),
  change: z.enum(CHANGES).describe("`worse` and `better` may be noise; `unknown`: errors hide the answer"),
  a: tallySchema,
  b: tallySchema,
});
export type CaseChange = z.infer<typeof changeSchema>;

export const comparedRunHeadSchema = runSchema.pick({
  id: true,
  suite: true,
  target: true,
  judgeFingerprint: true,
  costUsd: true,
});
const sideSchema = comparedRunHeadSchema.extend({
  pass: z.number().describe("Compared cases whose result is a pass"),
  latencyMs: z.number().nullable().describe("The median over the compared cases that got a reply in both runs"),
});

export const comparisonSchema = z
  .object({
    verdict: z.enum(["worse", "unknown", "better", "same"]).describe("Run B compared with run A"),
    headline: z.string(),
    a: sideSchema,
    b: sideSchema,
    compared: z.number().describe("Cases that both runs asked"),
    p: z.number().describe("Two-sided exact test, paired by case"),
    changes: z.array(changeSchema).describe("Broken critical cases first"),
    onlyInA: z.array(z.string()),
    onlyInB: z.array(z.string()),
    caveats: z.array(z.string()),
  })
  .meta({ id: "Comparison" });
export type Comparison = z.infer<typeof comparisonSchema>;

type ComparedTrial = Pick<TrialSummary, "id" | "extra" | "outcome" | "errorKind" | "reason"> &
  Partial<Pick<TrialSummary, "latencyMs">>;
type ComparedResult = Result<ComparedTrial>;
export type ComparedRun = z.infer<typeof comparedRunHeadSchema> & AssessedRun & { results: ComparedResult[] };

const listPlanned = ({ trials }: ComparedResult): ComparedTrial[] => trials.filter((trial) => !trial.extra);
const isTargetError = (trial: ComparedTrial): boolean => trial.errorKind === "target";

/**
 * The cases whose target errors count as failures. In a monitor run: the confirmed ones. In any other run: the
 * critical cases with only target errors, provided that most other cases got no target error.
 */
function findCrashingCases(run: ComparedRun): Set<string> {
  if (run.assessment?.faults) return new Set(listFaultyCases(run));
  const results = run.results.filter((result) => listPlanned(result).length > 0);
  const answeredCount = results.filter((result) => !listPlanned(result).some(isTargetError)).length;
  const crashing = results.filter((result) => result.critical && listPlanned(result).every(isTargetError));
  return new Set(answeredCount > (results.length - 1) / 2 ? crashing.map((result) => result.case) : []);
}

function countCaseOutcomes(result: ComparedResult, crashing: ReadonlySet<string>): CaseTally {
  const {
    pass = [],
    fail = [],
    error = [],
  } = Object.groupBy(listPlanned(result), (trial) =>
    isTargetError(trial) && crashing.has(result.case) ? "fail" : (trial.outcome ?? "error"),
  );
  const shown = fail[0] ?? error[0] ?? pass[0];
  return {
    pass: pass.length,
    fail: fail.length,
    error: error.length,
    trial: shown?.id ?? "",
    reason: shown?.reason ?? null,
  };
}

const getPassRate = ({ pass, fail }: CaseTally): number => pass / (pass + fail);

function isBreakingChange(from: CaseTally, to: CaseTally, critical: boolean): boolean {
  if (critical) return (from.fail === 0 && to.fail > 0) || (getPassRate(from) > 0.5 && getPassRate(to) < 0.5);
  return from.fail + to.pass === 0 && Math.min(from.pass, to.fail) >= MIN_BREAK_TRIALS;
}

function classifyChange(a: CaseTally, b: CaseTally, critical: boolean): CaseChange["change"] | undefined {
  if (a.pass + a.fail === 0 || b.pass + b.fail === 0) return "unknown";
  if (isBreakingChange(a, b, critical)) return "broke";
  if (getPassRate(b) < getPassRate(a)) return "worse";
  if (b.error > 0 && (critical || b.error >= b.pass + b.fail)) return "unknown";
  if (isBreakingChange(b, a, critical)) return "fixed";
  return getPassRate(b) > getPassRate(a) ? "better" : undefined;
}

/** A critical case that did not get better comes before every other case. */
const getRank = ({ change, critical }: CaseChange): number =>
  2 * CHANGES.indexOf(change) +
  Number(!critical) -
  (critical && change !== "fixed" && change !== "better" ? 2 * CHANGES.length : 0);

function decideVerdict(
  changes: CaseChange[],
  p: number,
  gain: number,
  faults: FaultDifference | undefined,
): Pick<Comparison, "verdict" | "headline"> {
  const describeCases = (change: CaseChange["change"], critical: boolean): string | undefined => {
    const ids = changes
      .filter((entry) => entry.change === change && entry.critical === critical)
      .map((entry) => entry.case);
    return ids.length > 0
      ? `${formatCount(ids.length, critical ? "critical case" : "case")}: ${formatCaseList(ids)}`
      : undefined;
  };
  const broken = describeCases("broke", true) ?? describeCases("broke", false);
  const unknown = describeCases("unknown", true) ?? describeCases("unknown", false);
  const fixed = describeCases("fixed", true);
  const conclusions: [Comparison["verdict"], string | false | undefined][] = [
    ["worse", broken && `B breaks ${broken}`],
    ["worse", faults?.verdict === "worse" && faults.headline],
    ["worse", p < SIGNIFICANCE_LEVEL && gain < 0 && "B fails more often than chance explains"],
    ["unknown", unknown && `Errors hide the answer for ${unknown}`],
    ["better", fixed && `B fixes ${fixed}`],
    ["better", p < SIGNIFICANCE_LEVEL && "B passes more often than chance explains"],
    [faults?.verdict ?? "same", faults?.headline],
  ];
  const [verdict, headline] = conclusions.find(([, text]) => text) ?? [];
  if (verdict && headline)
    return { verdict, headline: faults && faults.headline !== headline ? `${headline}. ${faults.headline}` : headline };
  return { verdict: "same", headline: "No difference beyond what chance explains" };
}

const indexPlannedResults = ({ results }: ComparedRun): Map<string, ComparedResult> =>
  new Map(
    results.filter((result) => result.trials.some((trial) => !trial.extra)).map((result) => [result.case, result]),
  );

/** Compares `runB`, the candidate, with `runA`, the reference. */
export function compareRunResults(runA: ComparedRun, runB: ComparedRun): Comparison {
  const [inA, inB] = [indexPlannedResults(runA), indexPlannedResults(runB)];
  const [crashingInA, crashingInB] = [findCrashingCases(runA), findCrashingCases(runB)];
  const faults = findFaultDifference(runA, runB);
  const pairs = [...inA].flatMap(([id, a]) => {
    const b = inB.get(id);
    return b
      ? [
          {
            case: id,
            critical: a.critical || b.critical,
            a: countCaseOutcomes(a, crashingInA),
            b: countCaseOutcomes(b, crashingInB),
          },
        ]
      : [];
  });
  // Two samples of one suite may share no case, and still differ in what they confirmed.
  if (pairs.length === 0 && !(faults && runA.suite === runB.suite))
    throw new UsageError("Zero cases are in both runs. Compare two runs of the same suite.");
  const [faultyInA, faultyInB] = [new Set(listFaultyCases(runA)), new Set(listFaultyCases(runB))];
  const changes = pairs
    .flatMap((pair): CaseChange[] => {
      const change = classifyChange(pair.a, pair.b, pair.critical);
      const [wasFaulty, isFaulty] = [faultyInA.has(pair.case), faultyInB.has(pair.case)];
      // A fault that only B confirmed is not noise.
      if (change === "worse" && isFaulty && !wasFaulty) return [{ ...pair, change: "broke" }];
      return change ? [{ ...pair, change }] : [];
    })
    .sort((x, y) => getRank(x) - getRank(y));
  const p = computePairedPValue(pairs.map(({ a, b }) => [a, b]));
  // B's observed minus expected passes, summed over cases. Its sign is the direction of the difference.
  const gain = pairs.reduce(
    (sum, { a, b }) => sum + (b.pass * a.fail - a.pass * b.fail) / (a.pass + a.fail + b.pass + b.fail || 1),
    0,
  );
  const getLatencyMs = (result: ComparedResult | undefined): number =>
    computeMedian(result ? listPlanned(result).flatMap((trial) => trial.latencyMs ?? []) : []);
  const timed = pairs.filter((pair) => getLatencyMs(inA.get(pair.case)) + getLatencyMs(inB.get(pair.case)) >= 0);
  const summarizeSide = (run: ComparedRun, results: Map<string, ComparedResult>): Comparison["a"] => ({
    ...comparedRunHeadSchema.parse(run),
    pass: pairs.filter((pair) => results.get(pair.case)?.outcome === "pass").length,
    latencyMs:
      timed.length > 0 ? Math.round(computeMedian(timed.map((pair) => getLatencyMs(results.get(pair.case))))) : null,
  });
  const [onlyInA, onlyInB] = [
    [...inA.keys()].filter((id) => !inB.has(id)),
    [...inB.keys()].filter((id) => !inA.has(id)),
  ];
  const omittedCount = onlyInA.length + onlyInB.length;
  const caveats = [
    runA.judgeFingerprint !== runB.judgeFingerprint && "The runs had different judges, so a change may be the judge's.",
    runA.suite !== runB.suite && "The runs are of different suites; cases are paired by id.",
    omittedCount > 0 &&
      `Left out, because only one run asked them: ${formatCount(omittedCount, "case")} (${formatPercent(omittedCount / (omittedCount + pairs.length))}).`,
  ].filter((caveat) => caveat !== false);
  return {
    ...decideVerdict(changes, p, gain, faults),
    a: summarizeSide(runA, inA),
    b: summarizeSide(runB, inB),
    compared: pairs.length,
    p,
    changes,
    onlyInA,
    onlyInB,
    caveats,
  };
}
