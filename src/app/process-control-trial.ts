import { findControlReply } from "../adapters/d1/controls.ts";
import type { Lease } from "../adapters/d1/leases.ts";
import type { RunState } from "../adapters/d1/runs.ts";
import { getTurnPages } from "../adapters/d1/sources.ts";
import { createWait, Pause } from "../core/budget/pause.ts";
import { prepareSource } from "../core/checks/source-page.ts";
import { NotFoundError, TrialError } from "../core/errors.ts";
import { listJudgeQuestions } from "../core/judge/questions.ts";
import { buildTranscript, listTranscriptExchanges, type Transcript } from "../core/review/transcript.ts";
import {
  buildControlResult,
  type ControlSource,
  hasSameQuestions,
  NO_CONTROL_REPLY,
  runControlTrial,
} from "../core/run/control.ts";
import type { TrialStop } from "../core/run/trial.ts";
import type { TrialProgress, TrialSetup } from "../core/run/trial-setup.ts";
import type { App } from "./app.ts";
import { loadStoredTrial, type StoredTrial } from "./review/stored-trial.ts";

async function loadControlReply(
  app: App,
  run: RunState,
  { caseId, script }: Lease,
  source: ControlSource,
): Promise<StoredTrial | undefined> {
  const id = await findControlReply(app.db, run, caseId, source);
  const stored = await (id === undefined ? undefined : loadStoredTrial(app, id))?.catch((error) => {
    if (!(error instanceof NotFoundError)) throw error;
  });
  return stored && hasSameQuestions(stored.script, script) ? stored : undefined;
}

const serializeJudgeQuestions = (transcript: Transcript): string =>
  JSON.stringify(listTranscriptExchanges(transcript).map(listJudgeQuestions));

/** Runs a control trial until it ends or the slice expires. */
export async function processControlTrial(
  app: App,
  setup: TrialSetup,
  { run, lease, source }: { run: RunState; lease: Lease; source: ControlSource },
  progress: TrialProgress,
): Promise<TrialStop> {
  const stored = await loadControlReply(app, run, lease, source);
  if (!stored) return { ended: buildControlResult([], new TrialError("config", NO_CONTROL_REPLY)) };
  // The reply is checked with the date anchor and the target traits of its original run.
  const { turns, anchor, traits } = stored.transcript;
  const transcript = buildTranscript(turns, lease.script, anchor, traits);
  const canVerdictDiffer =
    source.judge !== undefined || serializeJudgeQuestions(transcript) !== serializeJudgeQuestions(stored.transcript);
  // The reply is also checked against the page of its own run, since a later change of the page is no edit of the case.
  const sources = await Promise.all((await getTurnPages(app.db, turns)).map(prepareSource));
  const exchanges = listTranscriptExchanges(transcript).map((exchange, index) => ({
    ...exchange,
    ...sources[index],
  }));
  const control = progress.control ?? { turnIndex: 0 };
  const judge = canVerdictDiffer ? setup.judge : undefined;
  try {
    const controlSetup = { judge, ledger: setup.ledger, wait: createWait(app, setup.getRemainingMs) };
    return { ended: await runControlTrial(controlSetup, exchanges, control) };
  } catch (error) {
    if (!(error instanceof Pause)) throw error;
    return { paused: { turns: [], retried: null, control }, waitMs: error.waitMs };
  }
}
