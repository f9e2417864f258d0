import type { Statement } from "../../adapters/d1/db.ts";
import { getLabelledFindings } from "../../adapters/d1/labels.ts";
import { putQueueEntries, type QueueEntry, trimQueueGroups } from "../../adapters/d1/review-queue.ts";
import type { RunState } from "../../adapters/d1/runs.ts";
import type { TrialRow } from "../../adapters/d1/trials.ts";
import { iterateTrialsWithTurns } from "../../adapters/d1/turns.ts";
import { hashContent } from "../../core/hash.ts";
import { type Finding, findLabelledOutcome, hashReply } from "../../core/review/finding.ts";
import { findDecisiveTurnIndex } from "../../core/run/failure.ts";
import { createSeededRandom, shuffleItems } from "../../core/stats/random.ts";
import { truncateText } from "../../core/text.ts";
import type { App } from "../app.ts";
import { buildTrialFinding } from "./stored-trial.ts";

/** Passes are sampled, because reviewing only failures cannot reveal a false pass. */
const PASS_SAMPLE = { fraction: 0.05, maxCount: 5 };
/** Per run. More failures than this indicate an outage, which is not reviewed trial by trial. */
const MAX_FAILS = 500;
const MAX_CHARS = 300;
/**
 * Distinct replies kept per group, so that a case that fails with new wording in every run does not flood the queue.
 */
const MAX_GROUP_ITEMS = { critical: 20, ordinary: 3 };

/** A group is one case with one set of objections. */
const hashGroup = (suite: string, { case: id, signals }: TrialRow, finding: Finding | undefined): Promise<string> =>
  hashContent([
    suite,
    id,
    signals.failure?.type === "style" ? "style" : finding?.objections.map(({ kind, quote }) => [kind, quote]),
  ]);

function selectTrials(run: RunState, trials: TrialRow[]): TrialRow[] {
  const { pass = [], fail = [] } = Object.groupBy(trials, (trial) => trial.outcome ?? "error");
  const fails = fail.toSorted((a, b) => a.repeat - b.repeat).slice(0, MAX_FAILS);
  const passSampleSize = Math.min(PASS_SAMPLE.maxCount, Math.ceil(pass.length * PASS_SAMPLE.fraction));
  return [...fails, ...shuffleItems(pass, createSeededRandom(run.seed)).slice(0, passSampleSize)];
}

/** Returns writes for the batch that ends a run: they queue its unlabelled failures and a sample of its passes. */
export async function queueForReview(
  app: App,
  run: RunState,
  trials: TrialRow[],
  hasPassHistory: (id: string) => boolean = () => true,
): Promise<Statement[]> {
  const selectedTrials = selectTrials(run, trials);
  const failedCases = selectedTrials.filter((trial) => trial.outcome === "fail").map((trial) => trial.case);
  const labelledFindings = await getLabelledFindings(app.db, run.suite, failedCases);
  const entries = new Map<string, QueueEntry>();
  const keptCounts = new Map<string, number>();
  for await (const [trial, turns] of iterateTrialsWithTurns(app.db, selectedTrials)) {
    const turn = turns.at(findDecisiveTurnIndex(turns));
    const finding = await buildTrialFinding(run, trial, turns);
    if (!turn?.reply || findLabelledOutcome(finding, labelledFindings.get(trial.case))) continue;
    const group = await hashGroup(run.suite, trial, finding);
    const replyHash = finding && (await hashReply(finding));
    const isStyle = trial.signals.failure?.type === "style";
    // A label covers one reply, so each distinct reply that can alert is an item.
    const kind = group + (isStyle ? "" : (replyHash ?? ""));
    if (entries.has(kind)) continue;
    if (kind !== group) keptCounts.set(group, MAX_GROUP_ITEMS[trial.critical ? "critical" : "ordinary"]);
    entries.set(kind, {
      kind,
      priority: finding ? (isStyle ? 1 : 1 + 2 * Number(trial.critical) + Number(finding.judgeOnly)) : 0,
      item: {
        trial: trial.id,
        run: run.id,
        suite: run.suite,
        case: trial.case,
        critical: trial.critical,
        outcome: finding ? "fail" : "pass",
        why: finding ? (finding.judgeOnly ? "judge-only" : "failed-check") : "sampled-pass",
        reason: trial.reason,
        ask: truncateText(turn.ask, MAX_CHARS),
        reply: truncateText(turn.reply.text, MAX_CHARS),
        stale: turn.stale === true && hasPassHistory(trial.case),
        replyHash,
      },
    });
  }
  const groups = Array.from(keptCounts, ([group, keptCount]) => ({ group, keptCount }));
  return [...putQueueEntries([...entries.values()]), ...trimQueueGroups(run.id, groups)];
}
