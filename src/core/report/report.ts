// The content of a run's report, shared by all output formats.
import { type AssessedRun, getRunFaults } from "../health/run-faults.ts";
import { isBlockingTurn } from "../run/failure.ts";
import type { Result, Run, Trial, Turn } from "../run/records.ts";
import { formatPercent, formatUsd, truncateText } from "../text.ts";
import { describeMissingValue, describeSecondOpinion, findShownTurnIndex } from "./shown-turn.ts";

export type RunReport = Run & { results: Result[] };

export interface Problem {
  kind: "fail" | "error" | "flaky";
  title: string;
  details: [label: string, text: string][];
}

const MAX_REPLY_CHARS = 600;
const MAX_EARLIER_TURNS = 4;
const MAX_EARLIER_REPLY_CHARS = 300;
const MAX_SAME_ERRORS = 3;

/** A grounded reply that lacks the value raises `case-stale` only if the case has passed with its current hash. */
function inferHasPassed(run: AssessedRun, id: string): boolean | undefined {
  const kind = getRunFaults(run).find(({ cases }) => cases.includes(id))?.kind;
  return kind === "case-stale" || kind === "case-failing" ? kind === "case-stale" : undefined;
}

const listEarlierTurns = (turns: Turn[]): Problem["details"] =>
  turns.slice(-MAX_EARLIER_TURNS).flatMap(({ ask, reply }): Problem["details"] => [
    ["customer", ask],
    ["bot", truncateText(reply?.text.replace(/\s+/g, " ") ?? "", MAX_EARLIER_REPLY_CHARS) || "(empty)"],
  ]);

export function listTrialDetails(trial: Trial, run: AssessedRun): Problem["details"] {
  const { turns, outcome, errorKind, reason } = trial;
  const turnIndex = findShownTurnIndex(trial);
  const turn = turns[turnIndex];
  const details: [string, string | false | undefined | null][] = [
    ["turn", turns.length > 1 && String(turnIndex + 1)],
    // A question that the case's user wrote means little without the turns before it.
    ...(turn?.answers ? listEarlierTurns(turns.slice(0, turnIndex)) : []),
    ["written", turn?.written],
    ["asked", turn?.ask],
    ["reply", turn?.reply && (truncateText(turn.reply.text, MAX_REPLY_CHARS) || "(empty)")],
  ];
  for (const { check, expected, actual } of turn?.checks.filter((result) => result.outcome === "fail") ?? []) {
    details.push(["expected", `${expected} (${check})`], ["actual", actual]);
  }
  for (const { question, errorType, reason: verdictReason, quote } of turn?.judgement?.verdicts.filter(
    (verdict) => !verdict.pass,
  ) ?? []) {
    details.push(["judge", `no to "${question}" (${errorType}): ${verdictReason}`], ["quote", quote]);
  }
  details.push(
    ["opinion", turn && describeSecondOpinion(turn)],
    ["note", turn?.stale && describeMissingValue(inferHasPassed(run, trial.case))],
  );
  details.push([errorKind ?? "reason", (outcome === "error" || turns.length === 0) && reason]);
  return details.filter((detail): detail is [string, string] => Boolean(detail[1]));
}

/** The planned trial that explains a result with a failure or an error. Prefers a substantive failure. */
export function findShownTrial({ outcome, trials }: Result): Trial | undefined {
  const matching = trials.filter((trial) => !trial.extra && trial.outcome === (outcome === "error" ? "error" : "fail"));
  return matching.find(({ turns }) => turns.some(isBlockingTurn)) ?? matching[0];
}

/** Undefined for a case that passed every trial. */
export function describeResultProblem(result: Result, run: AssessedRun): Problem | undefined {
  const { case: id, critical, outcome, trials } = result;
  const planned = trials.filter((trial) => !trial.extra);
  const shown = findShownTrial(result);
  if (!shown || outcome === null) return undefined;
  const passes = planned.filter((trial) => trial.outcome === "pass").length;
  const notes = [critical && "critical", planned.length > 1 && `${passes} of ${planned.length} trials passed`].filter(
    Boolean,
  );
  return {
    kind: outcome === "pass" ? "flaky" : outcome,
    title: notes.length ? `${id} (${notes.join(", ")})` : id,
    details: listTrialDetails(shown, run),
  };
}

/** A wrong key gives all cases one error. More than `MAX_SAME_ERRORS` are merged, so failures stay visible. */
export function listRunProblems(run: RunReport): Problem[] {
  const problems = run.results.flatMap((result) => describeResultProblem(result, run) ?? []);
  const groups = Map.groupBy(problems, (problem) =>
    problem.kind === "error" ? String(problem.details.at(-1)) : problem,
  );
  return [...groups.values()].flatMap((group): Problem[] => {
    const named = group.slice(0, MAX_SAME_ERRORS);
    if (group.length === named.length) return group;
    const title = `${named.map((problem) => problem.title).join(", ")} and ${group.length - named.length} more`;
    return [{ kind: "error", title, details: group[0]?.details.slice(-1) ?? [] }];
  });
}

/** The headline, then the other figures. */
export function listRunFigures({
  counts,
  passRate,
  interval,
  critical,
  judgeCoverage,
  latencyMs,
  costUsd,
}: Run): string[] {
  return [
    `${counts.pass} of ${counts.planned} passed, ${counts.fail} failed, ${counts.error} with errors`,
    `pass rate ${formatPercent(passRate)} (95% Wilson interval ${formatPercent(interval.low)} to ${formatPercent(interval.high)})`,
    critical.planned > 0 && `critical ${critical.pass} of ${critical.planned}`,
    judgeCoverage !== null && `judge coverage ${formatPercent(judgeCoverage)}`,
    latencyMs !== null && `median latency ${latencyMs.p50} ms`,
    `cost ${formatUsd(costUsd)}`,
  ].filter((figure) => figure !== false);
}

/** The run's limitations and target warnings. */
export function listRunCaveats({ judge, groundingChecked, status, results }: RunReport): string[] {
  const warnings = results.flatMap((result) =>
    result.trials.flatMap((trial) => trial.turns.flatMap((turn) => turn.reply?.warnings ?? [])),
  );
  return [
    ...(status === "cancelled" ? ["The run was cancelled."] : []),
    ...(judge === null ? ["Rules only: the judge is off."] : []),
    ...(groundingChecked ? [] : ["Grounding not checked: the target maps no evidence."]),
    ...new Set(warnings),
  ];
}
