// Computes the monthly report from rows that outlive transcripts and trials.
import { type TrackedAlert, toIsoTimestamp } from "../alerts/alert.ts";
import type { Suite } from "../config/suite.ts";
import { computeFigures, type ReportRun } from "./figures.ts";
import type { Period, TimeSpan } from "./period.ts";
import {
  BLIND_REASONS,
  type CutList,
  type Figures,
  type Incident,
  type MonthlyReport,
  type ReportLanguage,
  type SeenDefect,
} from "./schema.ts";
import { buildTimeline, type Cadence, type StateSpan, type TimelineInput } from "./timeline.ts";

export interface ReportInput extends TimelineInput {
  suite: Cadence & Pick<Suite, "name" | "locale">;
  period: Period;
  /** Default: that of the suite's locale, or else English. */
  lang?: ReportLanguage;
  alerts: CutList<TrackedAlert>;
  inventedValues: CutList<SeenDefect>;
  contentToFix: CutList<SeenDefect>;
  isHistoryExpired: boolean;
  now: number;
}

const MAX_BLIND_PERIODS = 20;

const filterByTime = <Item extends { at: number }>(items: readonly Item[], { from, to }: TimeSpan): Item[] =>
  items.filter(({ at }) => at >= from && at < to);

function sumTime(timeline: readonly StateSpan[], range: TimeSpan): Figures["timeMs"] {
  const timeMs = { monitored: 0, down: 0, blind: 0, maintenance: 0 };
  for (const { from, to, state } of timeline) {
    const key = state === "monitored" || state === "down" || state === "maintenance" ? state : "blind";
    timeMs[key] += Math.max(0, Math.min(to, range.to) - Math.max(from, range.from));
  }
  return timeMs;
}

function listBlindPeriods(timeline: readonly StateSpan[]): MonthlyReport["blindPeriods"] {
  const periods = timeline.flatMap(({ from, to, state }) => {
    const reason = BLIND_REASONS.find((candidate) => candidate === state);
    return reason ? [{ from, to, reason }] : [];
  });
  const items = periods
    .toSorted((left, right) => right.to - right.from - (left.to - left.from))
    .slice(0, MAX_BLIND_PERIODS)
    .sort((left, right) => left.from - right.from)
    .map(({ from, to, reason }) => ({ from: toIsoTimestamp(from), to: toIsoTimestamp(to), reason }));
  return { total: periods.length, items };
}

function toIncident(alert: TrackedAlert, now: number): Incident {
  const { id, kind, onCall, summary, cases, diagnosis, firedAt, resolvedAt, causes, failures } = alert;
  // A resolved alert keeps its causes as they were before the last clean run.
  const hasRecovered = causes.every(({ cleanRuns }) => cleanRuns > 0);
  return {
    ...{ id, kind, onCall, summary, cases, diagnosis, firedAt, resolvedAt },
    durationMs: (resolvedAt ? Date.parse(resolvedAt) : now) - Date.parse(firedAt),
    status: resolvedAt === null ? "firing" : hasRecovered ? "recovered" : "closed",
    example: failures[0] ? { question: failures[0].question, reply: failures[0].reply } : null,
  };
}

export function computeMonthlyReport(input: ReportInput): MonthlyReport {
  const { suite, period, alerts, now } = input;
  const timeline = buildTimeline(input);
  const days = period.days.map((day) => ({
    ...day,
    runs: filterByTime(input.runs, day),
    probes: filterByTime(input.probes, day),
  }));
  const runs = days.flatMap((day) => day.runs);
  const countRuns = (isCounted: (run: ReportRun) => boolean): number => runs.filter(isCounted).length;
  return {
    suite: suite.name,
    month: period.month,
    timezone: suite.timezone,
    lang: input.lang ?? (/^tr\b/i.test(suite.locale) ? "tr" : "en"),
    since: toIsoTimestamp(period.from),
    until: toIsoTimestamp(period.to),
    isComplete: period.isComplete,
    generatedAt: toIsoTimestamp(now),
    ...computeFigures(days),
    timeMs: sumTime(timeline, period),
    days: days.map((day) => ({ date: day.date, ...computeFigures([day]), timeMs: sumTime(timeline, day) })),
    blindPeriods: listBlindPeriods(timeline),
    incidents: { total: alerts.total, items: alerts.items.map((alert) => toIncident(alert, now)) },
    inventedValues: input.inventedValues,
    contentToFix: input.contentToFix,
    limits: {
      runsWithoutDefects: countRuns(
        ({ assessment, counts }) => assessment?.defectCount === undefined && counts.fail > 0,
      ),
      runsWithoutGrounding: countRuns((run) => !run.groundingChecked),
      runsWithoutJudge: countRuns((run) => !run.hasJudge),
      isHistoryExpired: input.isHistoryExpired,
    },
  };
}
