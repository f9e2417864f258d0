import type { Assessment } from "../run/assessment.ts";
import type { Fall } from "./level.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";

export type SuiteShiftReason =
  "within-band" | "single-case" | "learning" | "change-uncertain" | "below-min-drop" | "shifted";

/** Whether this run, with the belief carried from earlier ones, starts a drop of the whole suite. */
export function testSuiteShift(run: {
  asked: Assessment["asked"];
  failingCaseCount: number;
  fall: Fall;
  runShare: number;
  isLearning: boolean;
}): SuiteShiftReason {
  const { changedOdds, oddsPerFrequency, largeOdds, maxLevelWhileLearning } = DETECTOR_PARAMETERS.suiteShift;
  const { asked, fall } = run;
  // Waiting until the rate is below its band keeps the alert and the chart from ever disagreeing.
  if (!asked || asked.rate >= asked.band.low) return "within-band";
  // A flaky case that is in every run could otherwise add up to a drop all by itself.
  if (run.failingCaseCount <= 1) return "single-case";
  if (run.isLearning && fall.level > maxLevelWhileLearning) return "learning";
  if (!(fall.anyOdds >= changedOdds - oddsPerFrequency * Math.log(run.runShare))) return "change-uncertain";
  return fall.odds >= largeOdds ? "shifted" : "below-min-drop";
}
