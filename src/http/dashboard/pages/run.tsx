import type { DoneRun, Queries } from "../../../app/queries/index.ts";
import { buildTrialId } from "../../../core/run/plan.ts";
import type { Run } from "../../../core/run/records.ts";
import { formatPercent, formatPercentRange, formatUsd, truncateText } from "../../../core/text.ts";
import { listRunLimitBadges } from "../badges.ts";
import { classifyCell } from "../case-record.ts";
import { EXPORT_FORMATS } from "../export.ts";
import { buildSuitePath, createTimeFormatter, formatElapsedTime, formatInteger } from "../format.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { EmptyState, Figure, LinkButton, Notice, RelativeTime, Tag, Title } from "../parts/basics.tsx";
import { Meter } from "../parts/charts.tsx";
import { ActionForm } from "../parts/forms.tsx";
import { BadgeList, formatPassRate, MAX_TAG_CHARS } from "../parts/runs.tsx";
import { getAlertsAtRunEnd, listDiagnosedTrialIds, MAX_NON_PASSING_TRIALS } from "../run-findings.ts";
import { renderRunCases } from "./run-cases.tsx";
import { RunConclusion } from "./run-conclusion.tsx";
import { countExtraFailures, groupFailures, loadFailures } from "./run-problems.tsx";

const READ_LIMITS = { nonPassing: MAX_NON_PASSING_TRIALS, runs: 60, fixed: 50, leads: 5 };

/** Cases that failed in the run before, and passed every trial of this one. */
async function getFixedCases(
  queries: Queries,
  run: Run,
  previous: DoneRun | undefined,
): Promise<[id: string, trial: string][]> {
  if (!previous) return [];
  const failed = (await queries.getNonPassingTrials(previous, READ_LIMITS.fixed)).filter(
    (trial) => trial.outcome === "fail",
  );
  const cells = await queries.getCells(run.suite, [...new Set(failed.map((trial) => trial.case))], [run.id]);
  return [...cells.values()]
    .flat()
    .filter((cell) => classifyCell(cell) === "pass")
    .map((cell) => [cell.case, cell.trial]);
}

function Progress({ run: { id, trials, status } }: { run: Run }): Html {
  const total = trials.planned + trials.extra;
  const statusText =
    status === "queued" ? "Waiting to start" : trials.extra > 0 ? "Asking again, to be sure" : "Running";
  return (
    <section class="card stack">
      <div class="row spread">
        <div>
          <h2>{statusText}</h2>
          <p
            class="soft small"
            role="status"
          >{`${formatInteger(trials.ended)} of ${formatInteger(total)} trials have ended`}</p>
        </div>
        <ActionForm to={`/runs/${id}/cancel`}>
          <button type="submit">Cancel</button>
        </ActionForm>
      </div>
      <Meter parts={[["quiet", trials.ended / total]]} />
    </section>
  );
}

function Figures({ run, extraFailCount }: { run: Run; extraFailCount: number }): Html {
  const { counts, critical, latencyMs, judgeCoverage, trials } = run;
  const toFraction = (amount: number): number => amount / counts.planned;
  const tally = [
    `${formatInteger(counts.pass)} passed`,
    `${formatInteger(counts.fail)} failed`,
    `${formatInteger(counts.error)} ${run.status === "cancelled" ? "cancelled or " : ""}with errors`,
    `${formatInteger(counts.planned)} planned`,
    ...(extraFailCount > 0 ? [`${formatInteger(extraFailCount)} more failed in extra trials`] : []),
  ];
  return (
    <section class="card stack" aria-label="Figures">
      <dl class="figures">
        <Figure name="Pass rate" value={formatPassRate(run)}>
          {run.status === "done" && `95% interval ${formatPercentRange(run.interval)}`}
        </Figure>
        <Figure name="Critical" value={critical.planned ? `${critical.pass} of ${critical.planned}` : "–"}>
          {critical.planned ? "passed" : "none marked"}
        </Figure>
        <Figure name="Judge coverage" value={judgeCoverage === null ? "–" : formatPercent(judgeCoverage)}>
          {run.judge ?? "rules only"}
        </Figure>
        <Figure name="Median latency" value={latencyMs ? formatElapsedTime(latencyMs.p50) : "–"}>
          {latencyMs && `p95 ${formatElapsedTime(latencyMs.p95)}`}
        </Figure>
        <Figure name="Trials" value={formatInteger(trials.planned)}>
          {trials.extra > 0 && `and ${formatInteger(trials.extra)} extra`}
        </Figure>
        <Figure name="Cost" value={formatUsd(run.costUsd)}>
          {run.tokens.input > 0 && `${formatInteger(run.tokens.input + run.tokens.output)} tokens`}
        </Figure>
      </dl>
      <div>
        <Meter
          parts={[
            ["good", toFraction(counts.pass)],
            ["bad", toFraction(counts.fail)],
            [run.status === "cancelled" ? "quiet" : "warn", toFraction(counts.error)],
          ]}
        />
        <p class="small soft">{tally.join(" · ")}</p>
      </div>
    </section>
  );
}

const Links = ({ run, previous }: { run: Run; previous: DoneRun | undefined }): Html => (
  <div class="row small">
    {previous && <LinkButton href={`/runs/${previous.id}`}>Previous run</LinkButton>}
    {previous && run.finishedAt && (
      <LinkButton href={`/compare?a=${previous.id}&b=${run.id}`}>Compare with it</LinkButton>
    )}
    {EXPORT_FORMATS.map(({ name, extension }) => (
      <LinkButton href={`/runs/${run.id}/export/${extension}`}>{`Export ${name}`}</LinkButton>
    ))}
  </div>
);

export async function renderRunPage(c: PageContext, id: string): Promise<Response> {
  const { queries } = c.var;
  const run = await queries.awaitRun(id);
  // A probe is one case, so its first trial's page shows all of it.
  if (run.probe) return c.redirect(`/trials/${buildTrialId(run.id, 0, 0)}`, 303);
  const [nonPassing, earlier, alerts, storedTrials] = await Promise.all([
    queries.getNonPassingTrials(run, READ_LIMITS.nonPassing),
    queries.getSuiteRuns(run.suite, READ_LIMITS.runs, run.id),
    getAlertsAtRunEnd(queries, run),
    queries.getFirstTrials(run, { critical: false, search: "", limit: 1 }),
  ]);
  const formatTime = createTimeFormatter(run.anchor.timezone);
  const previous = earlier.at(-1);
  const leads = await loadFailures(queries, run, groupFailures(run, nonPassing).slice(0, READ_LIMITS.leads));

  const [cases, fixed, diagnosis] = await Promise.all([
    renderRunCases(queries, { run, nonPassing, query: c.req.query(), formatTime }),
    getFixedCases(queries, run, previous),
    queries.getDiagnosis(run, listDiagnosedTrialIds(run, nonPassing)),
  ]);
  const extraFailCount = countExtraFailures(nonPassing);
  const error = nonPassing.find((trial) => trial.outcome === "error")?.reason ?? undefined;
  return renderPage(
    c,
    { title: `${run.suite}, ${formatTime(run.createdAt)}`, refreshSeconds: run.finishedAt ? undefined : 2 },
    <>
      <Title
        title={`Run of ${run.suite}`}
        crumbs={[
          ["Overview", "/"],
          [run.suite, buildSuitePath(run.suite)],
        ]}
        badges={
          <>
            {!run.monitor && <Tag>ad hoc</Tag>}
            {run.label && <Tag>{truncateText(run.label, MAX_TAG_CHARS)}</Tag>}
            {run.assessment?.judgeChanged && <Tag>judge changed</Tag>}
            <BadgeList badges={listRunLimitBadges(run)} />
          </>
        }
        about={
          <>
            <RelativeTime at={run.createdAt} />
            {` · ${formatTime(run.createdAt)} ${run.anchor.timezone}`}
            {run.finishedAt && ` · took ${formatElapsedTime(Date.parse(run.finishedAt) - Date.parse(run.createdAt))}`}
            {run.versions && ` · version ${run.versions.join(", ")}`}
          </>
        }
      />
      {run.finishedAt ? (
        <RunConclusion {...{ run, earlier, alerts, diagnosis, failures: leads, extraFailCount, error, formatTime }} />
      ) : (
        <Progress run={run} />
      )}
      <Figures run={run} extraFailCount={extraFailCount} />
      {nonPassing.length === READ_LIMITS.nonPassing && (
        <Notice tone="quiet">{`Problems lists the first ${formatInteger(READ_LIMITS.nonPassing)} trials that did not pass. All and the exports hold every one.`}</Notice>
      )}
      {storedTrials.length > 0 &&
        nonPassing.length < Math.min(READ_LIMITS.nonPassing, run.counts.fail + run.counts.error) && (
          <Notice tone="quiet">Some of this run's trials have been pruned. Its figures count them all.</Notice>
        )}
      {storedTrials.length === 0 && run.counts.planned > 0 ? (
        <EmptyState title="This run's trials have been pruned">
          Its figures are kept. Open a later run to read replies.
        </EmptyState>
      ) : (
        cases
      )}
      {fixed.length > 0 && (
        <Notice tone="quiet">
          Passing again since the previous run:{" "}
          {fixed.map(([name, trial], index) => (
            <>
              {index > 0 && ", "}
              <a href={`/trials/${trial}`}>{name}</a>
            </>
          ))}
        </Notice>
      )}
      <Links run={run} previous={previous} />
    </>,
  );
}
