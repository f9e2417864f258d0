import { getTrialPairs, type TrialPair } from "../adapters/d1/alert-history.ts";
import { getTranscriptSizes, getTurns } from "../adapters/d1/turns.ts";
import { type Change, classifyChange } from "../core/diagnosis/classify-change.ts";
import type { ComparedTrial } from "../core/diagnosis/comparison.ts";
import type { Diagnosis } from "../core/diagnosis/diagnosis.ts";
import { summarizeChanges } from "../core/diagnosis/summarize-changes.ts";
import { isSubstantiveFailure, type MonitorTrial } from "../core/health/monitor-trial.ts";
import type { Turn } from "../core/run/records.ts";
import { truncateText } from "../core/text.ts";
import type { App } from "./app.ts";

const MAX_COMPARED_CASES = 40;
/** Of all compared transcripts, evidence included. */
const MAX_COMPARED_CHARS = 2_000_000;
const MAX_DETAIL_CHARS = 600;

export interface DiagnosisScope {
  /** Empty selects every case that failed on substance, as for a small drop across the suite. */
  caseIds: readonly string[];
  /** False if the bot's version differs from reply to reply, so that a change of it says nothing. */
  hasStableVersion: boolean;
}

/** One trial for each failing case. */
function selectFailures(trials: readonly MonitorTrial[], caseIds: readonly string[]): MonitorTrial[] {
  const selectedIds = new Set(caseIds);
  const failed = trials.filter((trial) =>
    selectedIds.size > 0 ? trial.outcome === "fail" && selectedIds.has(trial.case) : isSubstantiveFailure(trial),
  );
  return [...Map.groupBy(failed, (trial) => trial.case).values()].flatMap(
    (caseTrials) => caseTrials.find(isSubstantiveFailure) ?? caseTrials.slice(0, 1),
  );
}

const listTrialIds = ({ failing, passing }: TrialPair): string[] => (passing ? [failing.id, passing.id] : []);

async function limitBySize(app: App, pairs: TrialPair[]): Promise<TrialPair[]> {
  const sizes = await getTranscriptSizes(app.db, pairs.flatMap(listTrialIds));
  let remainingChars = MAX_COMPARED_CHARS;
  return pairs.filter((pair) => {
    const pairChars = listTrialIds(pair).reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
    if (pairChars > remainingChars) return false;
    remainingChars -= pairChars;
    return true;
  });
}

const omitVersion = (turn: Turn): Turn => ({ ...turn, reply: turn.reply && { ...turn.reply, version: undefined } });

/** Compares the failures among one run's `trials` with their cases' last passing trials, in three queries. */
export async function compareFailures(
  app: App,
  trials: readonly MonitorTrial[],
  { caseIds, hasStableVersion }: DiagnosisScope,
): Promise<{ changesByCase: Map<string, Change | undefined>; failureCount: number }> {
  const failures = selectFailures(trials, caseIds);
  if (failures.length === 0) return { changesByCase: new Map(), failureCount: 0 };
  // Evenly spaced, because neighbouring cases tend to share a topic.
  const sampleSize = Math.min(failures.length, MAX_COMPARED_CASES);
  const sampleIds = Array.from(
    { length: sampleSize },
    (_, index) => failures[Math.floor((index * failures.length) / sampleSize)]?.id ?? "",
  );
  const pairs = await limitBySize(app, await getTrialPairs(app.db, sampleIds));
  const turnsById = await getTurns(app.db, pairs.flatMap(listTrialIds));
  function withTurns({ id, ...fields }: TrialPair["failing"]): ComparedTrial {
    const turns = turnsById.get(id) ?? [];
    return { ...fields, turns: hasStableVersion ? turns : turns.map(omitVersion) };
  }
  const caseIdsByTrial = new Map(failures.map((trial) => [trial.id, trial.case]));
  const changesByCase = new Map(
    pairs.map(({ failing, passing }) => [
      caseIdsByTrial.get(failing.id) ?? "",
      passing && classifyChange(withTurns(failing), withTurns(passing)),
    ]),
  );
  return { changesByCase, failureCount: failures.length };
}

export async function diagnoseFailures(
  app: App,
  trials: readonly MonitorTrial[],
  scope: DiagnosisScope,
): Promise<Diagnosis> {
  const { changesByCase, failureCount } = await compareFailures(app, trials, scope);
  return summarizeChanges([...changesByCase.values()], failureCount).map((entry) => ({
    ...entry,
    detail: truncateText(app.secrets.redact(entry.detail), MAX_DETAIL_CHARS),
  }));
}
