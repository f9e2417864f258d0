// The top of a run's page: what broke, since when, and is it real.

import type { Child } from "hono/jsx";
import type { DoneRun } from "../../../app/queries/index.ts";
import type { Alert } from "../../../core/alerts/alert.ts";
import { isInformativeBand, joinTruncated } from "../../../core/alerts/wording.ts";
import { type Diagnosis, formatDiagnosis } from "../../../core/diagnosis/diagnosis.ts";
import { type Fault, getRunFaults, hasFault, isBlindRun } from "../../../core/health/run-faults.ts";
import type { Assessment } from "../../../core/run/assessment.ts";
import type { Run } from "../../../core/run/records.ts";
import { MIN_COVERAGE } from "../../../core/run/summary.ts";
import { formatCount, formatPercent, formatPercentRange, truncateText } from "../../../core/text.ts";
import { type BadgeSpec, getAlertBadge, isBelowBand, listRunLimitBadges } from "../badges.ts";
import { formatElapsedTime, formatInteger, type TimeFormatter } from "../format.ts";
import type { Html } from "../page.tsx";
import { SilenceLink } from "../parts/alerts.tsx";
import { Icon, RelativeTime } from "../parts/basics.tsx";
import { HighlightedText, listFailureQuotes } from "../parts/transcript.tsx";
import { describeFailureCounts, type Failure } from "./run-problems.tsx";

export interface RunContext {
  run: Run;
  /** The monitor runs before it, oldest first. */
  earlier: DoneRun[];
  /** The alerts that were firing when it ended, worst first. */
  alerts: Alert[];
  diagnosis: Diagnosis;
  /** The highest-ranked failures, in rank order. */
  failures: Failure[];
  /** The number of cases that failed only in extra trials. */
  extraFailCount: number;
  /** The `reason` of the first trial whose outcome is an error. */
  error: string | undefined;
  formatTime: TimeFormatter;
}

interface Conclusion {
  badge: BadgeSpec;
  summary: Child;
  since?: Child;
  confirmation?: Child;
}

type AnyRun = Run | DoneRun;

const MAX_NAMED_CASES = 8;

const isDropped = (run: AnyRun): boolean => hasFault(run, "pass-rate-drop");

function FaultStart({
  at,
  good: lastGood,
  formatTime,
}: {
  at: number | string;
  good?: [href: string, at: number | string];
  formatTime: TimeFormatter;
}): Html {
  return (
    <>
      <b>
        <RelativeTime at={at} />
      </b>
      {lastGood ? `, ${formatTime(at)}. ` : `, ${formatTime(at)}, or earlier.`}
      {lastGood && (
        <div>
          <a href={lastGood[0]}>{`Last good: ${formatTime(lastGood[1])}`}</a>
        </div>
      )}
    </>
  );
}

function renderFaultStart({ run, earlier, formatTime }: RunContext, isAffected: (run: AnyRun) => boolean): Child {
  // A blind run has no information about the bot, so it cannot be the last good run.
  const lastGood = earlier.findLast((other) => !isAffected(other) && !isBlindRun(other));
  const first = earlier.find((other) => other.id > (lastGood?.id ?? "") && isAffected(other)) ?? run;
  return (
    <FaultStart
      at={first.createdAt}
      good={lastGood && [`/runs/${lastGood.id}`, lastGood.createdAt]}
      formatTime={formatTime}
    />
  );
}

function buildCaseConclusion(
  badge: BadgeSpec,
  answer: string,
  lead: Failure,
  cases: string[],
  formatTime: TimeFormatter,
): Conclusion {
  const lastGood = lead.record.before.at(-1);
  const others = cases.filter((id) => id !== lead.case);
  return {
    badge,
    summary: (
      <>
        <a href={`/trials/${lead.id}`}>
          <b>{lead.case}</b>
        </a>
        {others.length > 0 ? `, ${joinTruncated(others, MAX_NAMED_CASES)}. ` : ". "}
        <div class="soft small">{truncateText(lead.reason ?? "", 160)}</div>
        {lead.turn?.reply && (
          <blockquote class="words">
            <HighlightedText text={lead.turn.reply.text} quotes={listFailureQuotes(lead.turn)} max={160} />
          </blockquote>
        )}
      </>
    ),
    since: (
      <FaultStart
        at={(lead.record.streak[0] ?? lead.cell).at}
        good={lastGood && [`/trials/${lastGood.trial}`, lastGood.at]}
        formatTime={formatTime}
      />
    ),
    confirmation: (
      <>
        <b>{answer}</b> It {describeFailureCounts(lead)}
      </>
    ),
  };
}

const renderAnswer = (answer: string, reason: string): Child => (
  <>
    <b>{answer}</b> {reason}
  </>
);

function explainDrop(asked: Assessment["asked"]): string {
  if (!asked || asked.rate >= asked.band.low)
    return "Taken with the runs before it, that is more than this suite's noise explains.";
  const prefix = asked.runs > 1 ? `Over the last ${asked.runs} runs` : "Asked again to be sure";
  return `${prefix}: ${formatPercent(asked.rate)} of ${formatInteger(asked.trials)} trials passed, where noise explains ${formatPercentRange(asked.band)}.`;
}

function describeBlindness(context: RunContext): Conclusion {
  const { counts } = context.run;
  const checked = `${counts.pass + counts.fail} of ${formatCount(counts.planned, "case")} got a pass or a fail`;
  const reason = context.error ?? context.alerts.find(({ kind }) => kind === "monitor-blind")?.summary ?? "";
  return {
    badge: ["warn", "This run could not tell"],
    summary: counts.planned === 0 ? "The run had zero cases." : truncateText(reason, 200),
    since: renderFaultStart(context, isBlindRun),
    confirmation: renderAnswer("Unknown.", `${checked}.`),
  };
}

/** A run of version 0.1 does not name its failed critical cases. */
const listFailures = ({ kind, cases }: Fault, failures: Failure[]): Failure[] =>
  failures.filter((failure) =>
    cases.length > 0 ? cases.includes(failure.case) : kind === "critical-failed" && failure.critical,
  );

function isOverruled(fault: Fault, { run, failures }: RunContext): boolean {
  const faultFailures = listFailures(fault, failures);
  const isBroadDrop =
    fault.kind === "pass-rate-drop" && (run.assessment?.reason ?? "case-regression") !== "case-regression";
  return (
    !isBroadDrop &&
    faultFailures.length >= Math.max(1, fault.cases.length) &&
    faultFailures.every(({ overruleReason }) => overruleReason)
  );
}

/** A small drop is found over several runs, and the last of them may be inside its band. */
const isEarlierDrop = ({ kind }: Fault, { run, earlier }: RunContext): boolean =>
  kind === "pass-rate-drop" && !isBelowBand(run) && earlier.slice(-1).some(isDropped);

function describeFault(fault: Fault, context: RunContext): Conclusion {
  const { run, failures, error, formatTime } = context;
  const { counts, assessment, trials } = run;
  const badge = getAlertBadge(fault);
  const since = renderFaultStart(context, (other) => hasFault(other, fault.kind));
  const names = joinTruncated(fault.cases, MAX_NAMED_CASES);
  switch (fault.kind) {
    case "target-down":
      return {
        badge,
        summary: truncateText(error ?? "", 200),
        since,
        confirmation: renderAnswer(
          "Yes.",
          `${run.errors.target ?? 0} of ${trials.planned} trials got no usable reply.`,
        ),
      };
    case "target-degraded":
      return {
        badge,
        summary: truncateText(error ?? "Many first attempts got an error, which their retries hid.", 200),
        since,
        confirmation: renderAnswer("Yes.", "Extra calls to the bot measured its error rate."),
      };
    case "latency-regressed":
      return {
        badge,
        summary: `Half of the replies took ${formatElapsedTime(run.latencyMs?.p50 ?? 0)} or more.`,
        since,
        confirmation: renderAnswer("Yes.", "At least two runs were far slower than the same cases used to be."),
      };
    case "monitor-blind":
      return describeBlindness(context);
    case "pass-rate-drop":
      return {
        badge,
        summary: `${formatPercent(run.passRate)} passed${isInformativeBand(assessment?.band) ? `, where ${formatPercentRange(assessment.band)} is normal` : ""}. ${names ? `Broken: ${names}.` : `${formatCount(counts.fail, "case")} failed${context.extraFailCount > 0 ? `, and ${context.extraFailCount} more in extra trials` : ""}.`}`,
        since,
        confirmation: renderAnswer("Yes.", explainDrop(assessment?.asked)),
      };
    default: {
      const lead = listFailures(fault, failures).find(({ overruleReason }) => !overruleReason);
      const answer =
        fault.kind === "judge-changed" ? "Not the bot's fault." : lead?.cell.pass ? "Some of the time." : "Yes.";
      return lead ? buildCaseConclusion(badge, answer, lead, fault.cases, formatTime) : { badge, summary: names };
    }
  }
}

/** For a run whose faults, if any, were all overruled or belong to an earlier drop. */
function describeOutcomes(context: RunContext): Conclusion {
  const { run, failures, extraFailCount, error = "", formatTime } = context;
  const { counts, assessment } = run;
  const extraNote = extraFailCount > 0 ? ` ${formatCount(extraFailCount, "case")} failed only in extra trials.` : "";
  const passed = `${formatInteger(counts.pass)} of ${formatInteger(counts.planned)} cases passed.${extraNote}`;
  if (run.status === "cancelled")
    return {
      badge: ["quiet", "The run was cancelled"],
      summary: `Until then, ${formatCount(counts.pass, "case")} passed and ${counts.fail} failed, of ${formatInteger(counts.planned)} planned.`,
    };
  const critical = failures.filter((failure) => failure.critical);
  const lead = critical.find(({ overruleReason }) => !overruleReason);
  if (lead) {
    const cases = critical.map((failure) => failure.case);
    return assessment
      ? buildCaseConclusion(
          ["quiet", "A critical failure was not confirmed"],
          "Not confirmed.",
          lead,
          cases,
          formatTime,
        )
      : buildCaseConclusion(
          ["bad", "A critical case failed"],
          "An ad-hoc run does not confirm it.",
          lead,
          cases,
          formatTime,
        );
  }
  if (isBlindRun(run) || run.coverage < MIN_COVERAGE) return describeBlindness(context);
  const overruled =
    critical[0] ?? failures.find(({ overruleReason }) => overruleReason && getRunFaults(run).length > 0);
  if (overruled) {
    const title = `A ${overruled.critical ? "critical " : ""}failure was overruled`;
    return { badge: ["quiet", title], summary: `${overruled.case}: ${overruled.overruleReason}` };
  }
  if (run.critical.pass < run.critical.planned)
    return { badge: ["warn", "A critical case did not pass"], summary: truncateText(error, 200) || passed };
  if (isDropped(run))
    return {
      badge: ["warn", "An earlier drop has not cleared yet"],
      summary: `${passed} That alone is within noise, but does not yet show that the suite has recovered.`,
    };
  if (counts.pass === counts.planned && extraFailCount > 0)
    return { badge: ["quiet", "Every planned case passed"], summary: passed };
  if (counts.pass === counts.planned)
    return { badge: [listRunLimitBadges(run).length > 0 ? "quiet" : "good", "Every case passed"], summary: passed };
  if (assessment?.state === "steady" && assessment.band) {
    const isLow = run.passRate < assessment.band.low;
    return {
      badge: ["quiet", isLow ? "Low, but not confirmed" : "Within normal noise"],
      summary: isInformativeBand(assessment.band)
        ? `${passed} ${formatPercentRange(assessment.band)} is normal for this sample.`
        : `${passed} The sample is too small to tell a drop from noise.`,
    };
  }
  const reason = run.monitor
    ? "Mihenk is still learning what is normal."
    : "An ad-hoc run is not held against the baseline.";
  return {
    badge: ["warn", `${formatCount(counts.planned - counts.pass, "case")} did not pass`],
    summary: `${passed} ${reason}`,
  };
}

const FaultLine = ({ fault }: { fault: Fault }): Html => (
  <p class="lined">
    <Icon tone={getAlertBadge(fault)[0]} />
    <span>
      <b>{getAlertBadge(fault)[1]}</b>
      {fault.cases.length > 0 && `: ${joinTruncated(fault.cases, MAX_NAMED_CASES)}`}
    </span>
  </p>
);

function AlertLine({ alert }: { alert: Alert }): Html {
  return (
    <p>
      Alert <b>{alert.kind}</b> {alert.resolvedAt ? "resolved" : "fired"}{" "}
      <RelativeTime at={alert.resolvedAt ?? alert.firedAt} />.{" "}
      {!alert.resolvedAt && (
        <span class="row links inline">
          <a href={`/runbook#${alert.kind}`}>What to do</a>
          <SilenceLink alert={alert} />
        </span>
      )}
    </p>
  );
}

export function RunConclusion(context: RunContext): Html {
  const [fault, ...otherFaults] = getRunFaults(context.run).filter(
    (confirmed) => !isOverruled(confirmed, context) && !isEarlierDrop(confirmed, context),
  );
  const { badge, summary, since, confirmation } = fault ? describeFault(fault, context) : describeOutcomes(context);
  const { alerts, diagnosis } = context;
  const tone = badge[0] === "good" && alerts.length > 0 ? "quiet" : badge[0];
  return (
    <section class={`card conclusion ${tone}`}>
      <header class="stack tight">
        <h2 class="lined">
          <Icon tone={tone} />
          <span>{badge[1]}</span>
        </h2>
        {fault && diagnosis.length > 0 && <p class="words">{formatDiagnosis(diagnosis)}</p>}
        {!since && <p>{summary}</p>}
      </header>
      {since && (
        <dl class="answers">
          {Object.entries({ "What broke": summary, "Since when": since, "Is it real?": confirmation }).map(
            ([question, answer]) => (
              <div>
                <dt>{question}</dt>
                <dd>{answer}</dd>
              </div>
            ),
          )}
        </dl>
      )}
      {otherFaults.length > 0 && (
        <div class="ruled small stack tight">
          {otherFaults.map((other) => (
            <FaultLine fault={other} />
          ))}
        </div>
      )}
      {alerts.length > 0 && (
        <div class="ruled small soft">
          {alerts.map((alert) => (
            <AlertLine alert={alert} />
          ))}
        </div>
      )}
    </section>
  );
}
