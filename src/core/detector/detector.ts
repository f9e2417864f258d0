// The method is explained in docs/noise.md.
import type { Assessment } from "../run/assessment.ts";
import { computeRunBand } from "./band.ts";
import type { Baseline, DetectorInput } from "./baseline.ts";
import { planConfirmingTrials, planLearningTrials } from "./extra-trials.ts";
import { advanceRotation, recordFaults, updateBaseline } from "./learn.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { analyzeRun, type RunAnalysis } from "./run-analysis.ts";
import { groupTrialsByCase, isBlind, isUnjudged, type Tally } from "./tally.ts";

export interface Conclusion {
  assessment: Assessment;
  baseline: Baseline;
}

/** One way of looking at a run. It has no analysis where it is blind, or there is no history to compare with. */
interface RunView {
  input: DetectorInput;
  tallies: Tally[];
  blind: boolean;
  analysis: RunAnalysis | undefined;
}

function createRunView(input: DetectorInput): RunView {
  const tallies = groupTrialsByCase(input);
  const blind = isBlind(tallies);
  const { profile } = input.baseline.suite;
  return { input, tallies, blind, analysis: profile && !blind ? analyzeRun(input, tallies, profile) : undefined };
}

const planViewConfirmation = ({ input, tallies, analysis: reading }: RunView): string[] =>
  reading ? planConfirmingTrials(input, tallies, reading) : [];

/**
 * The best that the run could have been, had no verdict been missing. It can start a drop, but never end one, nor
 * repair a broken case.
 */
function imputeUnjudgedAsPass(run: DetectorInput): DetectorInput | undefined {
  if (run.baseline.suite.drop || !run.observations.some(isUnjudged)) return undefined;
  const observations = run.observations.map((trial) =>
    isUnjudged(trial) && run.baseline.cases.get(trial.case)?.brokenFrom === undefined
      ? { ...trial, outcome: "pass" as const, errorKind: null }
      : trial,
  );
  return { ...run, observations };
}

function planExtraCases(view: RunView): string[] {
  const learning = view.blind ? [] : planLearningTrials(view.input, view.tallies);
  const more = learning.length > 0 ? learning : planViewConfirmation(view);
  // A failed rule needs no judge and no budget, so it is followed up without them.
  const best = more.length === 0 && imputeUnjudgedAsPass(view.input);
  return best ? planViewConfirmation(createRunView(best)) : more;
}

const listBrokenCases = ({ cases }: DetectorInput, baseline: Baseline): string[] =>
  cases.filter(({ id }) => baseline.cases.get(id)?.brokenFrom !== undefined).map(({ id }) => id);

/** Nothing is learned as normal, but failures that would stand whatever the missing verdicts said are still faults. */
function assessBlindRun({ input, tallies }: RunView): Conclusion {
  const best = imputeUnjudgedAsPass(input);
  const view = best && createRunView(best);
  const analysis = view?.analysis;
  const baseline =
    view && analysis ? recordFaults(view.input, view.tallies, analysis) : advanceRotation(input, tallies);
  const state = analysis?.drop ? "dropped" : "blind";
  return {
    assessment: {
      state,
      reason: analysis?.dropReason,
      band: null,
      drop: analysis?.lost ?? 0,
      broken: listBrokenCases(input, baseline),
    },
    baseline,
  };
}

function assessObservedRun({ input, tallies, analysis: reading }: RunView): Conclusion {
  const baseline = updateBaseline(input, tallies, reading);
  const isLearning = input.baseline.suite.age < DETECTOR_PARAMETERS.history.learningRuns && !input.baseline.suite.drop;
  const assessment: Assessment = {
    state: reading?.drop ? "dropped" : isLearning ? "learning" : "steady",
    band: reading ? computeRunBand(reading.expectations, reading.levelVariance) : null,
    drop: reading?.lost ?? 0,
    broken: listBrokenCases(input, baseline),
  };
  if (reading?.dropReason) assessment.reason = reading.dropReason;
  const asked = reading?.asked;
  if (asked && (asked.runs > 1 || input.observations.some((trial) => trial.extra))) assessment.asked = asked;
  return { assessment, baseline };
}

export interface Detection {
  /** The cases to ask once more before the run is assessed; an id may appear several times. Empty when decided. */
  extraCases: string[];
  conclude(): Conclusion;
}

export function detectDrop(run: DetectorInput): Detection {
  const view = createRunView(run);
  return {
    extraCases: planExtraCases(view),
    conclude: () => (view.blind ? assessBlindRun(view) : assessObservedRun(view)),
  };
}
