import { MAX_RETRY_AFTER_MS, Pause } from "../budget/pause.ts";
import { TrialError } from "../errors.ts";
import { runTurns } from "./run-turns.ts";
import { buildTrialResult, type TrialResult } from "./trial-result.ts";
import type { TrialProgress, TrialSetup } from "./trial-setup.ts";

export type TrialStop = { paused: TrialProgress; waitMs: number } | { ended: TrialResult };

const RETRY_DELAY_MS = 250;

/** Restarts in a new session after `waitMs`, or suspends the trial if that exceeds the time slice. */
async function restartTrial(
  setup: TrialSetup,
  { retried, errorAt }: TrialProgress,
  waitMs: number,
): Promise<TrialStop> {
  const freshProgress = { turns: [], retried, errorAt };
  if (waitMs >= (setup.getRemainingMs?.() ?? Infinity)) return { paused: freshProgress, waitMs };
  await setup.runtime.sleep(waitMs);
  return runTrial(setup, freshProgress);
}

/** Asks one case once. The Worker and the command line both run trials through this. */
export async function runTrial(
  setup: TrialSetup,
  progress: TrialProgress = { turns: [], retried: null },
): Promise<TrialStop> {
  const { runId, script, target, admit, getRemainingMs, retryDelayMs = RETRY_DELAY_MS } = setup;
  const conversation = target.open({ runId, state: progress.session, admit: () => admit(getRemainingMs?.()) });
  let error: TrialError | undefined;
  let stop: "ended" | "interrupted" = "ended";
  try {
    stop = await runTurns(setup, conversation, progress);
  } catch (thrown) {
    if (thrown instanceof Pause)
      return { paused: { ...progress, session: conversation.state() }, waitMs: thrown.waitMs };
    if (!(thrown instanceof TrialError)) throw thrown;
    error = thrown;
    if (error.kind === "target" && !error.isThrottled) progress.errorAt ??= setup.runtime.now();
  }
  const warning = await conversation.end();
  if (warning) setup.onFailedTeardown?.(warning);
  if (stop === "interrupted") return restartTrial(setup, progress, 0);
  const reply = progress.turns.findLast((turn) => turn.reply)?.reply;
  if (warning && reply) reply.warnings = [...(reply.warnings ?? []), warning];
  // A case with side effects is not asked again: the request that timed out may have booked something.
  const canRetry = progress.retried === null && retryDelayMs !== null && !script.sideEffects;
  if (error?.kind === "target" && error.retryable && canRetry) {
    const { retryAfterMs = Infinity } = error;
    const waitMs = retryAfterMs <= MAX_RETRY_AFTER_MS ? retryAfterMs : retryDelayMs;
    return restartTrial(setup, { ...progress, retried: error.message }, waitMs);
  }
  if (error?.kind === "target") progress.errorAt ??= setup.runtime.now();
  return { ended: buildTrialResult(progress, error) };
}
