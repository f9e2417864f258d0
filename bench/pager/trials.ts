// Simulates the trial runner: its concurrency and its one retry, with no network.
import type { Case } from "../../src/core/config/case.ts";
import type { ControlResult } from "../../src/core/health/controls.ts";
import type { MonitorTrial } from "../../src/core/health/monitor-trial.ts";
import { type BreakerState, updateCircuitBreaker } from "../../src/core/run/circuit-breaker.ts";
import type { ControlSource } from "../../src/core/run/control.ts";
import type { FailureType } from "../../src/core/run/failure.ts";
import type { PlannedTrial } from "../../src/core/run/plan.ts";

const CONCURRENCY = 4;
const REPLY_MS = 2000;
const RETRY_DELAY_MS = 2000;

export type SimulatedCase = Case & { hash: string };
export type SimulatedTrial = MonitorTrial & { position: number };

export interface SimulatedReply {
  /** `unjudged`: it passed its rules, and the judge is down. */
  result: FailureType | "pass" | "unjudged";
  hasEvidence: boolean;
}

/** The bot and the judge during one run. */
export interface Environment {
  judge: string;
  isEvidencePromised: boolean;
  /** How long a call that starts at `now` takes to end in an error; undefined where it gets a reply. */
  getErrorDelayMs(testCase: SimulatedCase, now: number): number | undefined;
  getReply(testCase: SimulatedCase, now: number): SimulatedReply;
  checkControl(testCase: SimulatedCase, source: ControlSource): ControlResult["outcome"];
}

export interface Counters {
  calls: number;
  judgeCalls: number;
  firstErrorAt: number | undefined;
  breaker?: BreakerState;
}

export const createCase = (id: string, critical = false): SimulatedCase => ({
  id,
  hash: id,
  critical,
  tags: [],
  repeats: critical ? 3 : 1,
  script: { history: [], turns: [{ ask: id, expect: {} }], sideEffects: false },
});

function recordReply(trial: SimulatedTrial, { result, hasEvidence }: SimulatedReply, hasJudge: boolean): void {
  trial.latencyMs = REPLY_MS;
  trial.signals.hasEvidence = hasEvidence;
  trial.judged = !hasJudge || result === "rule" || result === "stale" ? null : result !== "unjudged";
  trial.outcome = result === "pass" ? "pass" : result === "unjudged" ? "error" : "fail";
  trial.errorKind = result === "unjudged" ? "judge" : null;
  if (result === "unjudged") trial.reason = "The judge is unavailable: HTTP 503";
  else if (result !== "pass") trial.signals.failure = { type: result, signature: result };
}

export function askTrials(
  batch: readonly PlannedTrial<SimulatedCase>[],
  startAt: number,
  environment: Environment,
  counters: Counters,
): { trials: SimulatedTrial[]; endedAt: number } {
  const slotFreeTimes = Array<number>(CONCURRENCY).fill(startAt);
  let trippedAt = Infinity;
  const trials = batch.map(({ id, case: testCase, position, repeat, extra, role = null }) => {
    const slotIndex = slotFreeTimes.indexOf(Math.min(...slotFreeTimes));
    let now = slotFreeTimes[slotIndex] as number;
    const { hash, critical, pageAfter = null } = testCase;
    const trial: SimulatedTrial = {
      id,
      case: testCase.id,
      hash,
      critical,
      pageAfter,
      position,
      repeat,
      extra,
      role,
      outcome: "error",
      errorKind: "target",
      reason: null,
      judged: null,
      latencyMs: null,
      endedAt: now,
      signals: {},
    };
    if (role !== "canary" && now >= trippedAt) return trial;
    const startedAt = now;
    for (let attemptsLeft = role === "canary" ? 1 : 2; attemptsLeft > 0; attemptsLeft -= 1) {
      const errorDelayMs = environment.getErrorDelayMs(testCase, now);
      counters.calls += 1;
      now += errorDelayMs ?? REPLY_MS;
      if (errorDelayMs === undefined) {
        recordReply(trial, environment.getReply(testCase, now), environment.judge !== "");
        // A "no" on substance gets a second opinion.
        const isObjection = ["verdict", "unconfirmed"].includes(trial.signals.failure?.type ?? "");
        counters.judgeCalls += Number(trial.judged !== null) + Number(isObjection);
        break;
      }
      trial.signals.errorAt ??= now;
      counters.firstErrorAt ??= now;
      if (attemptsLeft > 1) now += RETRY_DELAY_MS;
    }
    trial.endedAt = slotFreeTimes[slotIndex] = now;
    const { errorKind, signals } = trial;
    const ended = { errorKind, signals, role, critical, repeat, extra, isMonitorRun: true, startedAt };
    const { state, trip } = updateCircuitBreaker(counters.breaker ?? {}, ended, now);
    counters.breaker = state;
    if (trip) trippedAt = Math.min(trippedAt, now);
    return trial;
  });
  return { trials, endedAt: Math.max(...slotFreeTimes) };
}
