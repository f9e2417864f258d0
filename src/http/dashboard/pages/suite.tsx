import type { DoneRun, LabelledRun } from "../../../app/queries/index.ts";
import type { Alert } from "../../../core/alerts/alert.ts";
import { isInformativeBand } from "../../../core/alerts/wording.ts";
import { formatCount, formatPercent, formatPercentRange, formatUsd } from "../../../core/text.ts";
import { getNextDueTime } from "../../../core/values/schedule.ts";
import { getAlertBadge, listHealthBadges } from "../badges.ts";
import {
  buildSuitePath,
  createTimeFormatter,
  formatElapsedTime,
  formatInteger,
  type TimeFormatter,
} from "../format.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { AlertList } from "../parts/alerts.tsx";
import { EmptyState, NextPageLink, Notice, RelativeTime, Section, Title } from "../parts/basics.tsx";
import { type ChartEvent, Meter, RateChart, Trend } from "../parts/charts.tsx";
import { AcceptMenu, ActionForm, SilenceMenu } from "../parts/forms.tsx";
import { ProbeStrip, STRIP_SPAN_MS } from "../parts/probe-strip.tsx";
import { BadgeList, RunTable } from "../parts/runs.tsx";
import { AskBox } from "./ask.tsx";
import { CaseGrid, loadErrorTypes, loadGrid } from "./suite-grid.tsx";

const DISPLAY_LIMITS = { charted: 60, listed: 10, alerts: 50, errorTypes: 5, labels: 60, releases: 4 };

/** Each version at the first charted run that reported it, and each label at the first from its own run on. */
function listReleaseEvents(runs: DoneRun[], labelled: LabelledRun[]): ChartEvent[] {
  const seenVersions = new Set<string>();
  return runs.flatMap((run, runIndex) => {
    const versions = run.versions?.filter((version) => !seenVersions.has(version)) ?? [];
    for (const version of versions) seenVersions.add(version);
    const labels = labelled.filter(({ id }) => id <= run.id && id > (runs[runIndex - 1]?.id ?? ""));
    const createEvent = (marker: string, text: string): ChartEvent => ({ runIndex, tone: "quiet", marker, text });
    return [
      ...versions.map((version) => createEvent("V", `Version ${version}`)),
      ...labels.map(({ label }) => createEvent("L", label)),
    ];
  });
}

function listChartEvents(runs: DoneRun[], alerts: Alert[]): ChartEvent[] {
  const judgeChanges = runs.flatMap((run, runIndex): ChartEvent[] =>
    run.assessment?.judgeChanged
      ? [{ runIndex, tone: "quiet", marker: "J", text: `Judge changed to ${run.judge ?? "none"}` }]
      : [],
  );
  const fired = alerts.flatMap((alert): ChartEvent[] => {
    const runIndex = runs.findLastIndex((run) => run.createdAt <= alert.firedAt);
    const [tone, text] = getAlertBadge(alert);
    return runIndex === -1 ? [] : [{ runIndex, tone, marker: "▼", text }];
  });
  return [...judgeChanges, ...fired];
}

interface PassRateProps {
  runs: DoneRun[];
  alerts: Alert[];
  labelled: LabelledRun[];
  formatTime: TimeFormatter;
}

function PassRate({ runs, alerts, labelled, formatTime }: PassRateProps): Html {
  const releases = listReleaseEvents(runs, labelled);
  const latest = runs.at(-1);
  const band = latest?.assessment?.band;
  return (
    <Section
      card
      title="Pass rate"
      aside={
        latest &&
        `${formatPercent(latest.passRate)} in the latest run${isInformativeBand(band) ? ` · normal is ${formatPercentRange(band)}` : ""}`
      }
    >
      <RateChart runs={runs} events={[...releases, ...listChartEvents(runs, alerts)]} formatTime={formatTime} />
      <div class="row legend">
        <span>
          <span class="swatch" /> Noise band
        </span>
        <span>
          <span class="toned bad">●</span> Confirmed drop
        </span>
        <span>
          <span class="toned warn">○</span> Blind run
        </span>
        <span>
          <span class="toned bad">▼</span> Alert
        </span>
        <span>
          <b>J</b> Judge changed
        </span>
      </div>
      {releases.length > 0 && (
        <div class="row legend">
          {releases.slice(-DISPLAY_LIMITS.releases).map(({ runIndex, marker, text }) => (
            <span class="words">
              <b>{marker}</b>
              {`${text}, ${formatTime(runs[runIndex]?.createdAt ?? 0)}`}
            </span>
          ))}
        </div>
      )}
    </Section>
  );
}

function Trends({
  runs,
  formatTime,
  errorTypes,
}: {
  runs: DoneRun[];
  formatTime: TimeFormatter;
  errorTypes: [string, number][];
}): Html {
  const { latencyMs, costUsd = 0 } = runs.at(-1) ?? {};
  const maxCount = errorTypes[0]?.[1] ?? 1;
  return (
    <div class="columns">
      <Section
        card
        title="Latency"
        aside={latencyMs && `median ${formatElapsedTime(latencyMs.p50)} · p95 ${formatElapsedTime(latencyMs.p95)}`}
      >
        <Trend
          label="Median latency of each run, and its 95th percentile dashed"
          series={[(run) => run.latencyMs?.p50, (run) => run.latencyMs?.p95]}
          format={formatElapsedTime}
          runs={runs}
          formatTime={formatTime}
        />
      </Section>
      <Section card title="Cost" aside={`${formatUsd(costUsd)} for the latest run`}>
        {runs.some((run) => run.costUsd > 0) ? (
          <Trend
            label="Cost of each run"
            series={[(run) => run.costUsd]}
            format={(amount) => `$${Number(amount.toPrecision(2))}`}
            runs={runs}
            formatTime={formatTime}
          />
        ) : (
          <p class="soft small">These runs made no paid call.</p>
        )}
      </Section>
      <Section card title="Error types" aside="in the grid above">
        {errorTypes.length === 0 && <p class="soft small">No fail or error.</p>}
        <div class="bars small">
          {errorTypes.slice(0, DISPLAY_LIMITS.errorTypes).map(([type, amount]) => (
            <>
              <span>{type}</span>
              <Meter parts={[["quiet", amount / maxCount]]} />
              <span class="number">{formatInteger(amount)}</span>
            </>
          ))}
        </div>
      </Section>
    </div>
  );
}

export async function renderSuitePage(c: PageContext, name: string): Promise<Response> {
  const { queries } = c.var;
  const suite = queries.findSuite(name);
  const [
    history,
    {
      suites: [status],
    },
    alerts,
    listed,
  ] = await Promise.all([
    queries.getSuiteRuns(name, DISPLAY_LIMITS.charted),
    queries.getHealth(name),
    queries.listAlerts({ suite: name, limit: DISPLAY_LIMITS.alerts }),
    queries.listRuns({ suite: name, limit: DISPLAY_LIMITS.listed }),
  ]);
  const firing = status?.firing ?? [];
  const grid = await loadGrid(queries, suite, { history, firing, query: c.req.query() });
  const errorTypes = await loadErrorTypes(queries, grid);
  const labelled = await queries.getLabelledRuns(name, history[0]?.id ?? "", DISPLAY_LIMITS.labels);
  const formatTime = createTimeFormatter(suite.timezone);
  const path = buildSuitePath(name);
  const last = history.at(-1);
  const now = c.env.app.now();
  const due = suite.schedule && getNextDueTime(suite.schedule, suite.timezone, now);
  const probes = suite.probe ? await queries.getProbes(name, now - STRIP_SPAN_MS, now + 1) : [];
  const windows = queries.listMaintenanceWindows(name, now - STRIP_SPAN_MS, now + 1);
  const maintenance = windows.find(({ to }) => to > now);
  return renderPage(
    c,
    { title: name, refreshSeconds: 60 },
    <>
      <Title
        title={name}
        crumbs={[["Overview", "/"]]}
        badges={status && <BadgeList badges={listHealthBadges(status.health)} />}
        about={
          <>
            {`${formatCount(suite.cases.length, "case")} · target ${suite.target} · `}
            {last && (
              <>
                last run <RelativeTime at={last.finishedAt} />
                {" · "}
              </>
            )}
            {due ? (
              <>
                next run <RelativeTime at={due} />
              </>
            ) : (
              "no schedule"
            )}
            {` · times in ${suite.timezone}`}
          </>
        }
      >
        <ActionForm to={`${path}/run`}>
          <button type="submit" class="primary">
            Run now
          </button>
        </ActionForm>
        <SilenceMenu suite={name} />
        <a class="button" href={`${path}/report`}>
          Monthly report
        </a>
        {history.length > 0 && <AcceptMenu suite={name} />}
      </Title>
      {c.req.query("accepted") !== undefined && (
        <Notice tone="quiet">The baseline is accepted. The next runs are held against it.</Notice>
      )}
      {firing.length > 0 && <AlertList alerts={firing} />}
      {maintenance && (
        <Notice tone="quiet">{`The target is in maintenance. Scheduled runs and probes resume at ${formatTime(maintenance.to)}.`}</Notice>
      )}
      {suite.probe && (
        <ProbeStrip probes={probes} windows={windows} intervalMs={suite.probe} now={now} formatTime={formatTime} />
      )}
      {history.length > 0 ? (
        <PassRate runs={history} alerts={alerts.items} labelled={labelled} formatTime={formatTime} />
      ) : (
        <EmptyState title="No monitor run has finished yet">
          Choose Run now, or {due ? "wait for the next run" : "give the suite a schedule"}. The first runs teach Mihenk
          what is normal.
        </EmptyState>
      )}
      <AskBox suite={name} />
      <CaseGrid grid={grid} formatTime={formatTime} />
      {history.length > 0 && <Trends runs={history} formatTime={formatTime} errorTypes={errorTypes} />}
      {listed.items.length > 0 && (
        <Section title="Runs" aside={listed.next && <a href={`${path}/runs`}>All runs</a>}>
          <RunTable runs={listed.items} formatTime={formatTime} />
        </Section>
      )}
    </>,
  );
}

export async function renderRunsPage(c: PageContext, name: string): Promise<Response> {
  const { queries } = c.var;
  const { timezone } = queries.findSuite(name);
  const { items, next } = await queries.listRuns({ suite: name, cursor: c.req.query("cursor"), limit: 50 });
  return renderPage(
    c,
    { title: `Runs of ${name}` },
    <>
      <Title
        title="Runs"
        crumbs={[
          ["Overview", "/"],
          [name, buildSuitePath(name)],
        ]}
        about={`Times in ${timezone}`}
      />
      <RunTable runs={items} formatTime={createTimeFormatter(timezone)} />
      <NextPageLink cursor={next}>Older runs</NextPageLink>
    </>,
  );
}
