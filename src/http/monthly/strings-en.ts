import type { Defect } from "../../core/monthly/defects.ts";
import type { Strings } from "./strings.ts";

const formatCount = (count: number, singular: string, plural = `${singular}s`): string =>
  `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;

function describeDefect({ kind, value, expected, sources: [first, second] = [], note }: Defect): string {
  if (kind === "labelled-content") return note ?? "A reviewer traced a wrong answer to the content.";
  if (kind === "stale-value")
    return `“${expected}” is no longer in the content${value ? `, and the bot now says “${value}”` : ""}. Confirm which is right.`;
  if (kind === "page-mismatch")
    return `The bot said “${value}”, which disagrees with ${first?.name}. Update the bot's content, or correct the page.`;
  if (!first) return `The sources disagree${value ? ` about “${value}”` : ""}. Remove or correct the outdated one.`;
  if (!second) return `The bot no longer finds “${first.name}”. Check that it is still published.`;
  if (kind === "content-conflict")
    return `“${first.name}” says ${first.value}, but “${second.name}” says ${second.value}. Remove or correct the outdated one.`;
  if (first.value && second.value)
    return `“${first.name}” went from ${first.value} to ${second.value}. Confirm that this is intended.`;
  const change = first.value
    ? `no longer has ${first.value}`
    : second.value
      ? `now has ${second.value}`
      : "was reworded";
  return `“${first.name}” ${change}. Confirm that this is intended.`;
}

export const ENGLISH: Strings = {
  locale: "en-GB",
  languageName: "English",
  title: "Monthly chatbot report",
  units: { day: "d", hour: "h", minute: "min", second: "s" },
  navigation: { label: "Report", back: "Dashboard", download: "Download" },
  describePeriod: (range, timezone) => `${range} · times in ${timezone}`,
  describeCreation: (time) => `Created by Mihenk on ${time}`,
  describeOmitted: (count) => `${count} more not shown.`,
  partialMonth: "This month has not ended, so these figures are partial.",
  noRuns: "No test run finished in this period, so there is no pass rate.",
  describeBlindness: (duration, share) =>
    `The bot was not monitored for ${duration} (${share} of the period). This report says nothing about that time.`,

  passRate: "Pass rate",
  describeInterval: (range) => `95% interval ${range}`,
  questions: "Questions asked",
  describeCoverage: (share) => `${share} could be checked`,
  availability: "Availability",
  describeAvailability: (replies, total) => `${replies} of ${total} attempts got a reply`,
  latency: "Reply time",
  describeLatency: (p95) => `median · 95% within ${p95}`,
  describeIncidentCounts: (urgentCount) => `${urgentCount} urgent`,
  describeTimeShare: (share) => `${share} of the period`,

  dailyPassRate: "Pass rate by day",
  interval: "95% interval",
  outcomes: { pass: "Passed", fail: "Failed", error: "Could not be checked" },
  monitoringTime: "Monitoring time",
  timeStates: {
    monitored: "Monitored, bot replying",
    down: "Bot down",
    blind: "Not monitored",
    maintenance: "Planned maintenance",
  },
  blindReasons: {
    "not-started": "Monitoring had not started",
    "not-run": "A check was due and did not run",
    judge: "The model that reviews replies was unavailable",
    budget: "Checks stopped at their spending limit",
    errors: "Too many checks ended in an error",
  },
  columns: {
    duration: "Duration",
    reason: "Reason",
    value: "Value",
    context: "Question and reply",
    seen: "Seen",
    finding: "Finding",
    action: "What to check",
    question: "Question",
  },

  incidents: "Incidents",
  noIncidents: "No incident was recorded while the bot was monitored.",
  urgent: "Urgent",
  incidentTitles: {
    "target-down": "The bot was down",
    "critical-failed": "A critical question was answered wrongly",
    "pass-rate-drop": "The pass rate dropped",
    "target-degraded": "The bot returned errors on many calls",
    "monitor-blind": "Replies could not be checked",
    "critical-flaky": "A critical question was sometimes answered wrongly",
    "case-regressed": "A question that used to pass began to fail",
    "case-failing": "A question kept failing",
    "case-stale": "An expected value left the content",
    "latency-regressed": "The bot got slower",
    "judge-changed": "The test became stricter",
  },
  incidentStatuses: { firing: "Ongoing", recovered: "Recovered", closed: "Closed without a confirmed recovery" },
  describeAffected: (caseCount) => formatCount(caseCount, "question"),
  diagnosis: "Diagnosis",
  noDiagnosis: "No change was identified.",
  reply: "Reply",

  inventedValues: "Invented values",
  inventedValuesIntro:
    "Prices, dates, contacts and other details that the bot stated, but that its sources do not support.",
  contentToFix: "Content to fix",
  noneFound: "None was found in the replies that were checked.",
  noneRecorded: "None is on record, but the record is incomplete.",
  foundByJudge: "flagged by the reviewing model",
  describeReplyCount: (count) => formatCount(count, "reply", "replies"),
  defectTitles: {
    "invented-value": "Invented value",
    "content-conflict": "Conflicting content",
    "source-changed": "Changed content",
    "source-missing": "Missing content",
    "stale-value": "Changed value",
    "page-mismatch": "Differs from the page",
    "labelled-content": "Found in review",
  },
  describeDefect,

  describeRunsWithoutDefects: (count) =>
    `These details were not recorded for ${formatCount(count, "earlier run")} with failures.`,
  describeRunsWithoutGrounding: (count) =>
    `In ${formatCount(count, "run")} the bot did not share its sources, so not every reply could be compared with them.`,
  describeRunsWithoutJudge: (count) => `${formatCount(count, "run")} used rule checks only, without a reviewing model.`,
  historyExpired: "Incidents and findings are kept for 400 days, so some of this month’s may be missing.",
  method: "How this was measured",
  methodNotes: [
    "Mihenk asks the live bot a fixed set of test questions in regular runs, and checks each reply. The figures describe those questions, not real customers’ conversations.",
    "The pass rate is passed questions over all questions of the runs. A question that could not be checked never counts as passed. Single questions between runs count for questions asked, availability and reply time only.",
    "Availability is the share of attempts that got a reply, after retries. A critical question takes several attempts. Time that was not monitored, and planned maintenance, are not part of it.",
    "An incident lasts from its confirmation until two clean runs confirm the recovery, so it can be longer than the fault.",
  ],
};
