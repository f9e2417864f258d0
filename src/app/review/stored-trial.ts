import { getContent } from "../../adapters/d1/contents.ts";
import type { RunState } from "../../adapters/d1/runs.ts";
import { getTrialRow, type TrialRow } from "../../adapters/d1/trials.ts";
import { getTurns } from "../../adapters/d1/turns.ts";
import type { Script } from "../../core/config/case.ts";
import type { TargetTraits } from "../../core/config/target.ts";
import { NotFoundError } from "../../core/errors.ts";
import { computeJudgeFingerprint } from "../../core/judge/fingerprint.ts";
import { buildJudgePrompt } from "../../core/judge/prompt.ts";
import { buildFinding, type Finding } from "../../core/review/finding.ts";
import { buildTranscript, listTranscriptExchanges, type Transcript } from "../../core/review/transcript.ts";
import { getRunId } from "../../core/run/plan.ts";
import type { Turn } from "../../core/run/records.ts";
import type { App } from "../app.ts";
import { awaitRunState } from "../await-run.ts";

export interface StoredTrial {
  run: RunState;
  trial: TrialRow;
  script: Script;
  transcript: Transcript;
}

/** Loads a trial with the script and traits of its own run, regardless of later deploys. */
export async function loadStoredTrial(app: App, id: string): Promise<StoredTrial> {
  const trial = await getTrialRow(app.db, id);
  if (!trial) throw new NotFoundError(`There is no trial "${id}".`);
  const run = await awaitRunState(app, getRunId(id));
  const script = await getContent<Script>(app.db, trial.hash);
  const traits = await getContent<TargetTraits>(app.db, run.traitsHash);
  if (!script || !traits) throw new NotFoundError(`The transcript of trial "${id}" is no longer stored.`);
  const turns = (await getTurns(app.db, [id])).get(id) ?? [];
  return { run, trial, script, transcript: buildTranscript(turns, script, run.anchor, traits) };
}

export const buildTrialFinding = (
  run: RunState,
  trial: Pick<TrialRow, "hash">,
  turns: readonly Turn[],
): Promise<Finding | undefined> => buildFinding(turns, { ...run, scriptHash: trial.hash });

export interface JudgeInput {
  /** From 1. */
  turn: number;
  instructions: string;
  /** JSON. */
  record: string;
  /**
   * False if the judge's model, prompt or settings have changed since the run, so the original wording may have
   * differed.
   */
  exact: boolean;
}

/** Reconstructs the judge's input for each judged turn. */
export async function loadJudgeInputs(app: App, trialId: string): Promise<JudgeInput[]> {
  const { run, transcript } = await loadStoredTrial(app, trialId);
  const { judge } = app.project.config;
  const exact = judge !== undefined && run.judgeFingerprint === (await computeJudgeFingerprint(judge));
  return listTranscriptExchanges(transcript).flatMap((exchange, index) => {
    if (!transcript.turns[index]?.judgement) return [];
    const { instructions, record } = buildJudgePrompt(app.secrets.redact(exchange));
    return [{ turn: index + 1, instructions, record, exact }];
  });
}
