// Schedules calibrations and applies their results.

import { finishJudging, type JudgingHead, type JudgingHeadFor, listCalibrations } from "../../adapters/d1/judgings.ts";
import { getKeyValue, putKeyValue } from "../../adapters/d1/key-value.ts";
import { getOpenRuns } from "../../adapters/d1/runs.ts";
import type { Ledger } from "../../core/budget/budget.ts";
import { TrialError } from "../../core/errors.ts";
import { computeJudgeFingerprint, formatServedFingerprint } from "../../core/judge/fingerprint.ts";
import {
  buildCalibrationReport,
  type Calibration,
  type CalibrationReport,
  type Drift,
  type ExampleEvaluation,
} from "../../core/review/calibration.ts";
import { type CalibrationReference, computeDrift, updateCalibrationReference } from "../../core/review/drift.ts";
import { formatPercent, formatUsd } from "../../core/text.ts";
import { DAY_MS } from "../../core/time.ts";
import { endCondition, setJudgeDrift } from "../alerts/monitor-wide.ts";
import type { App } from "../app.ts";
import { createLedger } from "../ledger.ts";
import { listCalibrationExampleIds, startCalibration } from "./start-judging.ts";

/** Fraction of each cap that an automatic calibration may spend, so that it cannot starve the runs. */
const MAX_BUDGET_FRACTION = { day: 0.5, month: 0.1 };

export function createJudgingLedger(app: App, head: JudgingHead): Ledger {
  if ("run" in head || head.trigger === "request") return createLedger(app, head.id);
  const { config } = app.project;
  const { run, day = Infinity, month } = config.budget;
  const capUsd = Math.min(run, day * MAX_BUDGET_FRACTION.day, month * MAX_BUDGET_FRACTION.month);
  const budget = { ...config.budget, run: capUsd };
  const ledger = createLedger({ ...app, project: { ...app.project, config: { ...config, budget } } }, head.id);
  return {
    ...ledger,
    async reserve(id, amount) {
      const admission = await ledger.reserve(id, amount);
      if (admission !== "run" || capUsd === run) return admission;
      const message = `An automatic calibration may spend ${formatUsd(capUsd)} of this budget. Raise budget.day or budget.month, or start one yourself.`;
      throw new TrialError("budget", message);
    },
  };
}

/**
 * Resolves `judge-drift` and clears the reference after the judge is removed from the config, as no calibration will
 * follow.
 */
async function clearJudgeState(app: App): Promise<void> {
  if (!(await getKeyValue(app.db, "judge-reference"))) return;
  await endCondition(app, "judge-drift", "drift", "The judge was removed.");
  await app.db.batch([putKeyValue("judge-reference", null), putKeyValue("harsher-judge", null)]);
}

export const getLatestCalibration = async ({ db }: App): Promise<Calibration | undefined> =>
  (await listCalibrations(db, { limit: 1 })).items[0];

function getDueTrigger(now: number, fingerprint: string, last?: Calibration): Calibration["trigger"] | undefined {
  if (!last) return "first";
  if (last.status === "running") return undefined;
  if (last.judgeFingerprint !== fingerprint) return "judge-changed";
  const ageMs = now - Date.parse(last.createdAt);
  if (!last.report?.conclusive) return ageMs >= DAY_MS ? "retry" : undefined;
  return ageMs >= 7 * DAY_MS ? "weekly" : undefined;
}

/** `usedJudge` is the judge of the run that triggered this call, if any. */
export async function calibrateIfDue(app: App, usedJudge?: { fingerprint: string; version: string }): Promise<void> {
  const { judge } = app.project.config;
  if (!judge) return clearJudgeState(app);
  const fingerprint = await computeJudgeFingerprint(judge);
  const last = await getLatestCalibration(app);
  const trigger = getDueTrigger(app.now(), fingerprint, last);
  const isNewVersion =
    usedJudge?.fingerprint === fingerprint &&
    last?.status !== "running" &&
    usedJudge.version !== last?.report?.judgeVersion;
  if ((!trigger && !isNewVersion) || (await listCalibrationExampleIds(app)).length === 0) return;
  // A service that alternates between versions gets each calibrated once a day at most.
  const key = trigger ? `after:${last?.id}` : `${fingerprint}@${usedJudge?.version}:${Math.floor(app.now() / DAY_MS)}`;
  await startCalibration(app, { trigger: trigger ?? "judge-changed", key });
}

/** The judge, with its served version, that the last calibration found to fail more good replies than before. */
export const getStricterJudge = async ({ db }: App): Promise<string | undefined> =>
  (await getKeyValue<string | null>(db, "harsher-judge")) ?? undefined;

function describeDrift({ id, judge }: JudgingHeadFor<Calibration>, report: CalibrationReport, drift: Drift): string {
  return [
    `The judge ${report.judgeVersion ?? judge} got worse: of ${drift.compared} examples, ${drift.nowWrong.length} are now wrong and ${drift.nowRight.length} now right.`,
    `It agrees with ${formatPercent(report.agreement?.rate ?? 0)} of the labels (calibration ${id}).`,
    drift.harsher ? "Until that is settled, its failures count as judge errors." : "It may be passing bad replies.",
  ].join(" ");
}

/** Undefined unless `accept` is what resolves `judge-drift`. With a null `drift`, no example was comparable. */
function describeAcceptance(
  { id, judge, accept, author }: JudgingHeadFor<Calibration>,
  report: CalibrationReport,
): string | undefined {
  if (!accept || report.drift?.worse === false) return undefined;
  const subject = report.drift ? "A worse judge" : "A judge that could not be compared with the reference";
  return [
    `${subject} was accepted by ${author ?? "a caller who gave no name"}.`,
    `${report.judgeVersion ?? judge} agrees with ${formatPercent(report.agreement?.rate ?? 0)} of the labels, and is now the reference (calibration ${id}).`,
  ].join(" ");
}

export async function finishCalibration(
  app: App,
  head: JudgingHeadFor<Calibration>,
  evaluations: ExampleEvaluation[],
): Promise<void> {
  const reference = await getKeyValue<CalibrationReference>(app.db, "judge-reference");
  const drift = computeDrift(reference, evaluations);
  const report = buildCalibrationReport(evaluations, drift);
  const judge = formatServedFingerprint(head.judgeFingerprint, [report.judgeVersion]) ?? head.judgeFingerprint;
  const hasDrifted = drift?.worse === true && !(head.accept && report.conclusive);
  // An inconclusive calibration can raise drift, but cannot resolve it.
  const isDecided = hasDrifted || report.conclusive;
  // Before `finishJudging`: a crash in between repeats this step, whereas a finished calibration is never processed
  // again.
  if (isDecided)
    await setJudgeDrift(
      app,
      hasDrifted && drift ? describeDrift(head, report, drift) : null,
      describeAcceptance(head, report),
    );
  await app.db.batch([
    ...finishJudging(head.id, report, app.now()),
    ...(isDecided ? [putKeyValue("harsher-judge", hasDrifted && drift?.harsher ? judge : null)] : []),
    ...(report.conclusive
      ? [
          putKeyValue(
            "judge-reference",
            updateCalibrationReference(head.accept ? undefined : reference, judge, evaluations),
          ),
        ]
      : []),
  ]);
  // Runs may have been waiting for this result.
  const targets = new Set((await getOpenRuns(app.db)).filter((run) => !run.waiting).map((run) => run.target));
  await app.enqueue([...targets].map((target) => ({ job: "work", target })));
}
