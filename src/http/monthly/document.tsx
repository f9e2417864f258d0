// The monthly report as one HTML document with no script and no external resource.
import { raw } from "hono/html";
import type { JSX } from "hono/jsx/jsx-runtime";
import { type MonthlyReport, REPORT_LANGUAGES } from "../../core/monthly/schema.ts";
import { HatchPattern, PassRateChart, Swatch, sumTime, TIME_KEYS, TimeChart } from "./charts.tsx";
import { ContentToFix, Incidents, InventedValues, OmittedCount, Table } from "./findings.tsx";
import { createFormatter, type ReportProps, STRINGS } from "./format.ts";
import { STYLE } from "./style.ts";

/** Also in a meta element, so that it holds for the saved file. */
export const CONTENT_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** From this share of the period on, blind time is stated above the figures. */
const NOTABLE_BLIND_SHARE = 0.01;

export const getReportFileName = ({ suite, month, lang }: MonthlyReport): string =>
  `${suite.replace(/[^\p{L}\p{N}_-]+/gu, "-")}-${month}-${lang}.html`;

const getBlindShare = ({ timeMs }: MonthlyReport): number => timeMs.blind / sumTime(timeMs);

function Navigation({ report: { suite, month, lang, isComplete }, text }: ReportProps): JSX.Element {
  const shiftMonth = (months: number): string => Temporal.PlainYearMonth.from(month).add({ months }).toString();
  const buildLink = (changes: Record<string, string>): string => `?${new URLSearchParams({ month, lang, ...changes })}`;
  return (
    <nav aria-label={text.navigation.label}>
      <a href={`/suites/${encodeURIComponent(suite)}`}>{text.navigation.back}</a>
      <a href={buildLink({ month: shiftMonth(-1) })}>{`← ${text.formatMonth(shiftMonth(-1))}`}</a>
      {isComplete && <a href={buildLink({ month: shiftMonth(1) })}>{`${text.formatMonth(shiftMonth(1))} →`}</a>}
      {REPORT_LANGUAGES.filter((other) => other !== lang).map((other) => (
        <a href={buildLink({ lang: other })} lang={other}>
          {STRINGS[other].languageName}
        </a>
      ))}
      <a href={buildLink({ download: "" })}>{text.navigation.download}</a>
    </nav>
  );
}

function Notices({ report, text }: ReportProps): JSX.Element {
  const blindShare = getBlindShare(report);
  const notices = [
    !report.isComplete && text.partialMonth,
    report.runCount === 0 && text.noRuns,
    blindShare >= NOTABLE_BLIND_SHARE &&
      text.describeBlindness(text.formatDuration(report.timeMs.blind), text.formatPercent(blindShare)),
  ].filter(Boolean);
  return <>{notices.length > 0 && <p class="notice small">{notices.join(" ")}</p>}</>;
}

function KeyFigures({ report, text }: ReportProps): JSX.Element {
  const { passRate, interval, questions, availability, latencyMs, incidents, timeMs } = report;
  const { formatInteger, formatPercent, formatLatency } = text;
  const attemptCount = availability.replies + availability.targetErrors;
  const urgentCount = incidents.items.filter(({ onCall }) => onCall).length;
  const figures: [name: string, value: string | null, detail: string | null][] = [
    [
      text.passRate,
      passRate === null ? null : formatPercent(passRate),
      interval && text.describeInterval(`${formatPercent(interval.low)}–${formatPercent(interval.high)}`),
    ],
    [
      text.questions,
      formatInteger(questions.asked),
      questions.coverage === null ? null : text.describeCoverage(formatPercent(questions.coverage)),
    ],
    [
      text.incidents,
      formatInteger(incidents.total),
      urgentCount > 0 ? text.describeIncidentCounts(formatInteger(urgentCount)) : null,
    ],
    [
      text.availability,
      availability.rate === null ? null : formatPercent(availability.rate),
      attemptCount > 0
        ? text.describeAvailability(formatInteger(availability.replies), formatInteger(attemptCount))
        : null,
    ],
    [
      text.latency,
      latencyMs && formatLatency(latencyMs.p50),
      latencyMs && text.describeLatency(formatLatency(latencyMs.p95)),
    ],
    [
      text.timeStates.blind,
      text.formatDuration(timeMs.blind),
      text.describeTimeShare(formatPercent(getBlindShare(report))),
    ],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, value, detail]) => (
        <div>
          <dt>{name}</dt>
          <dd class="value">{value ?? "–"}</dd>
          {detail && <dd class="soft small">{detail}</dd>}
        </div>
      ))}
    </dl>
  );
}

const PassRate = ({ report, text }: ReportProps): JSX.Element => (
  <section class="whole">
    <h2>{text.dailyPassRate}</h2>
    <PassRateChart report={report} text={text} />
    <ul class="legend small">
      <li>
        <Swatch name="interval" />
        {text.interval}
      </li>
      {(["pass", "fail", "error"] as const).map((outcome) => (
        <li>
          {text.outcomes[outcome]} <b>{text.formatInteger(report.counts[outcome])}</b>
        </li>
      ))}
    </ul>
  </section>
);

const MonitoringTime = ({ report, text }: ReportProps): JSX.Element => (
  <section>
    <div class="whole">
      <h2>{text.monitoringTime}</h2>
      <TimeChart report={report} text={text} />
      <ul class="legend small">
        {TIME_KEYS.filter((key) => key !== "maintenance" || report.timeMs[key] > 0).map((key) => (
          <li>
            <Swatch name={key} />
            {text.timeStates[key]} <b>{text.formatDuration(report.timeMs[key])}</b>
          </li>
        ))}
      </ul>
    </div>
    {report.blindPeriods.total > 0 && (
      <Table columns={[text.timeStates.blind, text.columns.reason, text.columns.duration]}>
        {report.blindPeriods.items.map(({ from, to, reason }) => (
          <tr>
            <td>{`${text.formatTime(from)} – ${text.formatTime(to)}`}</td>
            <td>{text.blindReasons[reason]}</td>
            <td>{text.formatDuration(Date.parse(to) - Date.parse(from))}</td>
          </tr>
        ))}
      </Table>
    )}
    <OmittedCount list={report.blindPeriods} text={text} />
  </section>
);

const Method = ({ report: { limits, generatedAt }, text }: ReportProps): JSX.Element => (
  <footer class="whole soft small">
    <h2>{text.method}</h2>
    {text.methodNotes.map((note) => (
      <p>{note}</p>
    ))}
    {limits.runsWithoutJudge > 0 && <p>{text.describeRunsWithoutJudge(limits.runsWithoutJudge)}</p>}
    <p>{text.describeCreation(text.formatTime(generatedAt))}</p>
  </footer>
);

/** `hasNavigation` adds links that need a login, so it is off for a file that is sent. */
export function renderReportDocument(report: MonthlyReport, { hasNavigation = false } = {}): string {
  const text = createFormatter(report);
  const props = { report, text };
  const month = text.formatMonth(report.month);
  const range = text.formatDays(`${report.month}-01`, report.days.at(-1)?.date);
  const document = (
    <html lang={report.lang}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="content-security-policy" content={CONTENT_POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${report.suite} · ${month} · ${text.title}`}</title>
        <link rel="icon" href="data:," />
        <style>{raw(STYLE)}</style>
      </head>
      <body>
        {hasNavigation && <Navigation {...props} />}
        <main>
          <HatchPattern />
          <header>
            <p class="soft">{text.title}</p>
            <h1>{`${report.suite} · ${month}`}</h1>
            <p class="soft small">{text.describePeriod(range, report.timezone)}</p>
          </header>
          <Notices {...props} />
          <KeyFigures {...props} />
          {report.passRate !== null && <PassRate {...props} />}
          <MonitoringTime {...props} />
          <Incidents {...props} />
          <InventedValues {...props} />
          <ContentToFix {...props} />
          <Method {...props} />
        </main>
      </body>
    </html>
  );
  return `<!doctype html>${document}\n`;
}
