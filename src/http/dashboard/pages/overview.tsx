import { HEALTH_PROBLEMS } from "../../../app/alerts/health.ts";
import type { SuiteStatus } from "../../../app/health.ts";
import type { DoneRun, VisibleHealth } from "../../../app/queries/index.ts";
import { formatCount, formatPercent, formatUsd } from "../../../core/text.ts";
import { HOUR_MS } from "../../../core/time.ts";
import { type BadgeSpec, getAlertBadge, listHealthBadges, SUITE_TONES } from "../badges.ts";
import { buildSuitePath, formatElapsedTime, formatInteger, sliceList } from "../format.ts";
import { type Html, type PageContext, renderPage, useView } from "../page.tsx";
import { AlertList } from "../parts/alerts.tsx";
import { Figure, Icon, Notice, Pager, RelativeTime, Section, Title } from "../parts/basics.tsx";
import { Meter, Sparkline } from "../parts/charts.tsx";
import { ActionForm } from "../parts/forms.tsx";
import { BadgeList } from "../parts/runs.tsx";

const DISPLAY_LIMITS = { suites: 25, runs: 30, alerts: 5 };

interface Row extends SuiteStatus {
  dueAt: number | null;
  /** The id of a run in progress. */
  running: string | undefined;
}

function NextRun({ dueAt, running }: Row): Html {
  if (running) return <a href={`/runs/${running}`}>running now</a>;
  if (dueAt === null) return <>no schedule</>;
  return (
    <>
      {dueAt < useView().now ? "was due" : "next"} <RelativeTime at={dueAt} />
    </>
  );
}

function SuiteRow({ row, runs }: { row: Row; runs: DoneRun[] }): Html {
  const { suite, health } = row;
  const run = runs.at(-1);
  return (
    <article class="suite">
      <div class="stack tight">
        <div class="row">
          <h3>
            <a href={buildSuitePath(suite.name)}>{suite.name}</a>
          </h3>
          <span class="soft small">
            {formatCount(suite.cases.length, "case")}
            {suite.probe && ` · a probe every ${formatElapsedTime(suite.probe)}`}
          </span>
        </div>
        <div class="row">
          <BadgeList badges={listHealthBadges(health)} />
        </div>
      </div>
      {run ? (
        <Sparkline runs={runs} />
      ) : (
        <ActionForm to={`${buildSuitePath(suite.name)}/run`}>
          <button type="submit">Run now</button>
        </ActionForm>
      )}
      <dl class="figures">
        <Figure name="Pass rate" value={run ? formatPercent(run.passRate) : "–"}>
          {run && `${formatInteger(run.counts.pass)} of ${formatInteger(run.counts.planned)}`}
        </Figure>
        <Figure name="Critical" value={run?.critical.planned ? `${run.critical.pass} of ${run.critical.planned}` : "–"}>
          {run && (run.critical.planned ? "passed" : "none marked")}
        </Figure>
        <Figure
          name="Last run"
          value={
            run ? (
              <a href={`/runs/${run.id}`}>
                <RelativeTime at={run.finishedAt} />
              </a>
            ) : (
              "–"
            )
          }
        >
          <NextRun {...row} />
        </Figure>
      </dl>
    </article>
  );
}

function Spend({ name, spent, cap }: { name: string; spent: number; cap: number }): Html {
  const share = cap > 0 ? spent / cap : 1;
  return (
    <div class="card stack tight">
      <p>
        <b>{formatUsd(spent)}</b> <span class="soft">{`of ${formatUsd(cap)} ${name} (${formatPercent(share)})`}</span>
      </p>
      <Meter parts={[[share >= 1 ? "bad" : share >= 0.8 ? "warn" : "quiet", share]]} />
    </div>
  );
}

function getHeadline({ suites, firing, problem }: VisibleHealth): BadgeSpec {
  const tones = suites.map(({ health }) => SUITE_TONES[health.state]);
  const [worst = "quiet"] = tones;
  const unhealthyCount = tones.filter((tone) => tone === "bad" || tone === "warn").length;
  // A stopped cron makes every suite blind, so the headline names that root cause.
  if (problem && (unhealthyCount === 0 || (problem !== "mute" && firing.length === 0)))
    return ["warn", HEALTH_PROBLEMS[problem].title];
  if (unhealthyCount > 0)
    return [worst, `${formatCount(unhealthyCount, "suite")} ${unhealthyCount === 1 ? "needs" : "need"} attention`];
  if (firing[0]) return getAlertBadge(firing[0]);
  if (worst === "quiet") return ["quiet", "No alerts, but not everything is checked"];
  return ["good", suites.length === 1 ? "The suite is healthy" : `All ${suites.length} suites are healthy`];
}

export async function renderOverviewPage(c: PageContext): Promise<Response> {
  const { app } = c.env;
  const { queries } = c.var;
  const now = app.now();
  const [monitor, dueTimes, openRuns] = await Promise.all([
    queries.getHealth(),
    queries.getDueTimes(),
    queries.getOpenRuns(),
  ]);
  const { firing, problem, spend } = monitor;
  const rows = monitor.suites.map((status): Row => {
    const { name } = status.suite;
    return { ...status, dueAt: dueTimes.get(name) ?? null, running: openRuns.find((run) => run.suite === name)?.id };
  });
  const listSlice = sliceList(rows, c.req.query("from"), DISPLAY_LIMITS.suites);
  const shown = listSlice.items.map((row) => row.suite.name);
  const [runs, resolved] = await Promise.all([
    queries.getMonitorRuns(shown, DISPLAY_LIMITS.runs),
    queries.listAlerts({ state: "resolved", limit: DISPLAY_LIMITS.alerts }),
  ]);
  const recentlyResolved = resolved.items.filter((alert) => Date.parse(alert.resolvedAt ?? "") > now - 24 * HOUR_MS);
  const [tone, headline] = getHeadline(monitor);
  const budget = queries.getMonitorSettings()?.budget;
  return renderPage(
    c,
    { title: headline, section: "Overview", refreshSeconds: openRuns.length > 0 ? 5 : 30 },
    <>
      <Title
        title={
          <span class="lined headline">
            <Icon tone={tone} />
            <span>{headline}</span>
          </span>
        }
      />
      {problem && (
        <Notice tone="warn">{`${HEALTH_PROBLEMS[problem].title}. ${HEALTH_PROBLEMS[problem].remedy}`}</Notice>
      )}
      {firing.length > 0 && (
        <Section
          title="Firing"
          aside={firing.length > DISPLAY_LIMITS.alerts && <a href="/alerts">{`All ${firing.length} alerts`}</a>}
        >
          <AlertList alerts={firing.slice(0, DISPLAY_LIMITS.alerts)} />
        </Section>
      )}
      <Section title="Suites" aside={`Worst first · last ${DISPLAY_LIMITS.runs} monitor runs`}>
        <div class="card flush list">
          {listSlice.items.map((row) => (
            <SuiteRow row={row} runs={runs.get(row.suite.name) ?? []} />
          ))}
        </div>
        <Pager listSlice={listSlice} noun="suites" />
      </Section>
      {recentlyResolved.length > 0 && (
        <Section title="Resolved lately" aside={<a href="/alerts">All alerts</a>}>
          <AlertList alerts={recentlyResolved} />
        </Section>
      )}
      {spend && budget && (
        <Section title="Spend" aside={`At most ${formatUsd(budget.run)} a run · UTC days`}>
          <div class="columns">
            <Spend name="this month" spent={spend.monthUsd} cap={budget.month} />
            {budget.day !== undefined && <Spend name="today" spent={spend.dayUsd} cap={budget.day} />}
          </div>
        </Section>
      )}
    </>,
  );
}
