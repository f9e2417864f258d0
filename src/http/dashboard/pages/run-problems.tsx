import type { Cell, IndexedTurn, NonPassingTrial, Queries } from "../../../app/queries/index.ts";
import type { CaseHealth } from "../../../core/health/case-health.ts";
import { listFaultyCases } from "../../../core/health/run-faults.ts";
import type { Run } from "../../../core/run/records.ts";
import { formatCount, truncateText } from "../../../core/text.ts";
import { CASE_BADGES } from "../badges.ts";
import {
  buildCaseRecord,
  type CaseRecord,
  countCellOutcomes,
  countFailures,
  hasPassedAsWritten,
} from "../case-record.ts";
import { buildCasePath, formatInteger, type TimeFormatter } from "../format.ts";
import type { Html } from "../page.tsx";
import { Badge, Icon, Tag } from "../parts/basics.tsx";
import { Cells } from "../parts/cells.tsx";
import { ChatMessage, CheckLines, TurnText } from "../parts/transcript.tsx";

const HISTORY_LIMITS = { trials: 90, runs: 24 };
const MAX_REPLY_CHARS = 700;

/** Each case's failed trials. Cases come in the order of the run's faults, then critical, then newly failing. */
export function groupFailures(run: Run, nonPassing: NonPassingTrial[]): NonPassingTrial[][] {
  const faulty = new Map([...new Set(listFaultyCases(run))].map((id, index) => [id, index]));
  const getRank = ([trial]: NonPassingTrial[]): number =>
    faulty.get(trial?.case ?? "") ?? faulty.size + 2 * Number(!trial?.critical) + Number(trial?.before !== "pass");
  const failed = nonPassing.filter(
    (trial) => trial.outcome === "fail" || (trial.errorKind === "target" && faulty.has(trial.case)),
  );
  return [...Map.groupBy(failed, (trial) => trial.case).values()]
    .map((caseTrials) => caseTrials.sort((a, b) => b.isSubstantive - a.isSubstantive))
    .sort((a, b) => getRank(a) - getRank(b));
}

/** The cases that failed only in extra trials, which the run's counts exclude. */
export function countExtraFailures(nonPassing: NonPassingTrial[]): number {
  const failed = nonPassing.filter(({ outcome }) => outcome === "fail");
  return [...Map.groupBy(failed, (trial) => trial.case).values()].filter((trials) => trials.every(({ extra }) => extra))
    .length;
}

export interface Failure extends NonPassingTrial {
  /** The case in this run. */
  cell: Cell;
  /** The case's runs up to this one. */
  cells: Cell[];
  record: CaseRecord;
  turn: IndexedTurn | undefined;
  /** The current health, not the health at the time of the run. */
  health: CaseHealth | undefined;
  hasPassed: boolean;
  /** Set if the failure was overruled. */
  overruleReason: string | undefined;
}

export async function loadFailures(queries: Queries, run: Run, groups: NonPassingTrial[][]): Promise<Failure[]> {
  if (groups.length === 0) return [];
  const cases = groups.flatMap(([trial]) => trial?.case ?? []);
  const failedIds = groups.flat().flatMap(({ id, outcome }) => (outcome === "fail" ? id : []));
  const [past, present, overruled, lookup] = await Promise.all([
    // An ad-hoc run may test anything, so it neither starts nor ends the failure streak of monitor runs.
    queries.getPastCells(run.suite, cases, HISTORY_LIMITS.trials, run.id, run.monitor),
    queries.getCells(run.suite, cases, [run.id]),
    queries.getOverruledTrials(run.id, failedIds),
    queries.getCaseHealth(run.suite, cases),
  ]);
  const overruleReasons = new Map(
    overruled.map((row) => [row.id, row.reason ?? "A label says that this reply is good."]),
  );
  // A label covers one reply, so a case is overruled only if all of its substantive failures are.
  const shown = groups.flatMap(
    (caseTrials) =>
      caseTrials.find(({ id, isSubstantive }) => isSubstantive && !overruleReasons.has(id)) ?? caseTrials[0] ?? [],
  );
  const turns = await queries.getShownTurns(shown.map(({ id }) => id));
  return shown.flatMap((trial) =>
    (present.get(trial.case) ?? []).map((cell): Failure => {
      const cells = [...(past.get(trial.case) ?? []), cell];
      return {
        ...trial,
        cell,
        cells,
        record: buildCaseRecord(cells),
        turn: turns.get(trial.id),
        overruleReason: overruleReasons.get(trial.id),
        health: lookup.getHealth(trial.case),
        hasPassed: hasPassedAsWritten(cells, cell.hash, lookup.hasPassed(trial.case, cell.hash)),
      };
    }),
  );
}

/** Describes the case's failure count in this run, and its pass count before the failure streak. */
export function describeFailureCounts({ cell, record }: Failure): string {
  const verb = cell.fail === 0 ? "got an error in" : "failed";
  const currentRunText = `${verb} ${cell.trials > 1 ? `${countFailures(cell) || cell.error} of ${cell.trials} trials` : "its one trial"}`;
  const { pass, decided } = countCellOutcomes(record.before);
  const runs = record.streak.length > 1 ? `, and has failed in ${record.streak.length} runs in a row` : "";
  return `${currentRunText}${runs}. ${decided > 0 ? `Before that it passed ${pass} of ${decided}.` : "It has no recent pass."}`;
}

function FailureBadges({ failure: { record, overruleReason, health } }: { failure: Failure }): Html {
  if (overruleReason) return <Badge tone="quiet">Overruled</Badge>;
  const [tone, label] = CASE_BADGES[health?.status ?? "unknown"];
  return (
    <>
      {health && health.status !== "unknown" && <Badge tone={tone}>{`${label} now`}</Badge>}
      {record.streak.length === 1 &&
        record.before.length > 0 &&
        !["flaky", "healthy"].includes(health?.status ?? "") && <Tag>Newly failing</Tag>}
    </>
  );
}

export function FailureCard({
  failure,
  suite,
  formatTime,
}: {
  failure: Failure;
  suite: string;
  formatTime: TimeFormatter;
}): Html {
  const { turn } = failure;
  return (
    <article class="card stack">
      <div class="row spread">
        <div class="row">
          <h3>
            <a href={buildCasePath(suite, failure.case)}>{failure.case}</a>
          </h3>
          <FailureBadges failure={failure} />
          {failure.critical > 0 && <Tag>critical</Tag>}
          {failure.cell.fail > 0 && failure.cell.fail === failure.cell.extraFail && <Tag>in extra trials</Tag>}
          {turn && turn.position > 0 && <Tag>{`turn ${turn.position + 1}`}</Tag>}
        </div>
        <div class="wide">
          <Cells cells={failure.cells.slice(-HISTORY_LIMITS.runs)} formatTime={formatTime} />
        </div>
      </div>
      {turn ? (
        <div class="columns apart top-aligned">
          <div class="stack">
            {turn.precedingReply && (
              <ChatMessage by="Bot">
                <span class="soft">{truncateText(turn.precedingReply, MAX_REPLY_CHARS)}</span>
              </ChatMessage>
            )}
            <TurnText turn={turn} max={MAX_REPLY_CHARS} />
          </div>
          <div class="stack">
            {failure.outcome === "error" ? (
              <p class="words">{failure.reason}</p>
            ) : (
              <CheckLines turn={turn} hasPassed={failure.hasPassed} brief />
            )}
          </div>
        </div>
      ) : (
        <p>
          {failure.reason} {failure.outcome === "fail" && <span class="soft">The transcript has been pruned.</span>}
        </p>
      )}
      <div class="row spread small ruled">
        <span class="soft">{failure.overruleReason ?? `It ${describeFailureCounts(failure)}`}</span>
        <a href={`/trials/${failure.id}`}>Open the trial</a>
      </div>
    </article>
  );
}

const DISPLAY_LIMITS = { causes: 10, cases: 8 };

const describeErrorKind = (kind: string | null | undefined): string =>
  kind === "cancelled" ? "cancelled" : `with ${kind === "internal" ? "an" : "a"} ${kind} error`;

/** An outage gives every trial the same error, so errors are listed by cause. */
export function ErrorList({ errors }: { errors: NonPassingTrial[] }): Html {
  const causes = [...Map.groupBy(errors, (trial) => `${trial.errorKind} ${trial.reason}`).values()].sort(
    (a, b) => b.length - a.length,
  );
  return (
    <div class="card flush list">
      {causes.slice(0, DISPLAY_LIMITS.causes).map((trials) => {
        const cases = [...new Map(trials.map((trial) => [trial.case, trial.id]))];
        return (
          <div class="lined">
            <Icon tone={trials[0]?.errorKind === "cancelled" ? "quiet" : "warn"} />
            <div class="stack tight">
              <b>{`${formatCount(trials.length, "trial")} ${describeErrorKind(trials[0]?.errorKind)}`}</b>
              <p class="words">{truncateText(trials[0]?.reason ?? "", 500)}</p>
              <div class="row small">
                {cases.slice(0, DISPLAY_LIMITS.cases).map(([id, trial]) => (
                  <a href={`/trials/${trial}`}>{id}</a>
                ))}
                {cases.length > DISPLAY_LIMITS.cases && (
                  <span class="soft">{`and ${formatInteger(cases.length - DISPLAY_LIMITS.cases)} more`}</span>
                )}
              </div>
            </div>
          </div>
        );
      })}
      {causes.length > DISPLAY_LIMITS.causes && (
        <p class="soft small">{`${formatInteger(causes.length - DISPLAY_LIMITS.causes)} more causes. Choose All to see each case.`}</p>
      )}
    </div>
  );
}
