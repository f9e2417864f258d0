// Detects judge drift by paired comparison of examples, so that new labels cannot affect the result.
import { computePairedPValue } from "../stats/paired-test.ts";
import type { Drift, ExampleEvaluation } from "./calibration.ts";

/** The calibration that later ones are compared with. */
export interface CalibrationReference {
  judge: string;
  /** By the example's hash, whether the judge agreed with its label. */
  right: Record<string, boolean>;
}

type Scored = Pick<ExampleEvaluation, "example" | "hash" | "label" | "outcome">;

/** A judge flips one or two examples at random, so a net loss must be large or statistically significant. */
const DRIFT_THRESHOLDS = { lossFraction: 0.1, lossCount: 2, pValue: 0.05 };

const isCorrect = ({ label, outcome }: Scored): boolean => label === outcome;
const filterJudged = (evaluations: readonly Scored[]): Scored[] =>
  evaluations.filter(({ outcome }) => outcome !== "error");

export function computeDrift(
  reference: CalibrationReference | undefined,
  evaluations: readonly Scored[],
): Drift | null {
  const compared = filterJudged(evaluations).filter(({ hash }) => reference?.right[hash] !== undefined);
  if (compared.length === 0) return null;
  const changed = compared.filter((evaluation) => isCorrect(evaluation) !== reference?.right[evaluation.hash]);
  const computeNetLoss = (subset: Scored[]): number =>
    subset.reduce((sum, evaluation) => sum + (isCorrect(evaluation) ? -1 : 1), 0);
  const loss = computeNetLoss(changed);
  const toCounts = (passed: boolean): { pass: number; fail: number } => ({
    pass: Number(passed),
    fail: Number(!passed),
  });
  const pValue = computePairedPValue(
    changed.map((evaluation) => [toCounts(!isCorrect(evaluation)), toCounts(isCorrect(evaluation))]),
  );
  const isLargeLoss =
    loss >=
    Math.max(DRIFT_THRESHOLDS.lossFraction * compared.length, Math.min(DRIFT_THRESHOLDS.lossCount, compared.length));
  const worse = isLargeLoss || (loss > 0 && pValue < DRIFT_THRESHOLDS.pValue);
  return {
    worse,
    harsher: worse && computeNetLoss(changed.filter(({ label }) => label === "pass")) > 0,
    compared: compared.length,
    nowWrong: changed.filter((evaluation) => !isCorrect(evaluation)).map((evaluation) => evaluation.example),
    nowRight: changed.filter(isCorrect).map((evaluation) => evaluation.example),
  };
}

/**
 * Only a different judge that is no worse replaces the reference. Otherwise small weekly losses would never accumulate,
 * and one unusually good result would become the reference. New examples are added with their first verdict.
 */
export function updateCalibrationReference(
  before: CalibrationReference | undefined,
  judge: string,
  evaluations: readonly Scored[],
): CalibrationReference {
  const drift = computeDrift(before, evaluations);
  if (before && drift?.worse) return before;
  const isReplaced = !before || !drift || (before.judge !== judge && drift.nowWrong.length <= drift.nowRight.length);
  const getRetainedResult = (hash: string): boolean | undefined => (isReplaced ? undefined : before.right[hash]);
  const right = evaluations.flatMap((evaluation) => {
    const wasCorrect =
      getRetainedResult(evaluation.hash) ?? (evaluation.outcome === "error" ? undefined : isCorrect(evaluation));
    return wasCorrect === undefined ? [] : [[evaluation.hash, wasCorrect] as const];
  });
  return { judge: isReplaced ? judge : before.judge, right: Object.fromEntries(right) };
}
