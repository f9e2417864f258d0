import type { Failure } from "../../core/alerts/alert.ts";
import { buildAlertLinks, buildPageUrl, type Links } from "../../core/alerts/links.ts";
import {
  type AlertEvent,
  type Digest,
  isPageMessage,
  type RunResult,
  type SuiteDigest,
} from "../../core/alerts/message.ts";
import { RUNBOOK } from "../../core/alerts/runbook.ts";
import { formatAlertRate, formatSubject, joinTruncated } from "../../core/alerts/wording.ts";
import { formatDiagnosis } from "../../core/diagnosis/diagnosis.ts";
import { formatCount, formatPercent, formatUsd, getByteLength, truncateText } from "../../core/text.ts";
import type { Notification, PostRequest } from "./request.ts";
import {
  buildButtonElement,
  buildHeaderBlock,
  buildListSections,
  buildSectionBlock,
  escapeSlackText,
  formatSlackLink,
  formatSlackTime,
  type SlackMessage,
} from "./slack-blocks.ts";

/**
 * Total for all alerts of a message. With seven alert kinds per suite, the message stays far below Slack's 50 blocks.
 */
const MAX_FAILURES = 6;
const QUOTE_CHARS = 420;
const DIAGNOSIS_CHARS = 500;
const PREVIEW_DIAGNOSIS_CHARS = 200;
/** Slack rejects a message whose blocks total over about 13,000 characters, and that error is not retried. */
const MAX_BYTES = 9000;

const measureJsonBytes = (blocks: object): number => getByteLength(JSON.stringify(blocks));

/** Four earlier turns and the failure must fit the 3,000 characters of a section. */
const EARLIER_CHARS = 60;

interface SlackConfig {
  url: string;
  mention?: string;
  signingSecret?: string;
}

const STATES: Record<AlertEvent["type"], string> = {
  firing: "Firing",
  updated: "Update",
  reminder: "Still firing",
  resolved: "Resolved",
};

const getIcon = ({ type, alert }: AlertEvent): string => (type === "resolved" ? "✅" : alert.onCall ? "🚨" : "⚠️");

function buildFailureBlock(
  { case: id, trial, earlier = [], question, reply, reason, lastGood }: Failure,
  links: Links,
): object {
  const formatQuote = (text: string | null): string =>
    text === null ? "_none_" : escapeSlackText(text, QUOTE_CHARS) || "_empty_";
  return buildSectionBlock(
    `*${formatSlackLink(buildPageUrl(links, "trials", trial), escapeSlackText(id, 150))}*`,
    ...earlier.map(
      (turn) =>
        `> *User:* ${escapeSlackText(turn.question, EARLIER_CHARS)}\n> *Bot:* ${escapeSlackText(turn.reply, 2 * EARLIER_CHARS)}`,
    ),
    `*Question:* ${formatQuote(question)}`,
    `*Reply:* ${formatQuote(reply)}`,
    `*Reason:* ${formatQuote(reason)}`,
    `*Last good reply:* ${lastGood ? formatQuote(lastGood.reply) : "_none on record_"}`,
  );
}

function buildAlertBlock(event: AlertEvent, links: Links): object {
  const { type, alert, newCases } = event;
  const { run, runbook, alerts } = buildAlertLinks(alert, links);
  const formatCaseList = (label: string, ids: string[]): string | false =>
    ids.length > 0 && `${label}: ${escapeSlackText(joinTruncated(ids, 10), 250)}`;
  const linkEntries = Object.entries({ "Open the run": run, Runbook: runbook, "All alerts": alerts });
  return buildSectionBlock(
    `${getIcon(event)} *${STATES[type]}: ${RUNBOOK[alert.kind].title}* (\`${alert.kind}\`)`,
    escapeSlackText(alert.resolution ?? alert.summary, 600),
    formatCaseList(alert.kind === "monitor-blind" ? "Newly unchecked" : "Newly failing", newCases),
    alert.cases.length > newCases.length && formatCaseList("Cases", alert.cases),
    alert.rate && formatAlertRate(alert.rate),
    alert.resolvedAt
      ? `From ${formatSlackTime(alert.firedAt)} to ${formatSlackTime(alert.resolvedAt)}`
      : `Since ${formatSlackTime(alert.firedAt)}`,
    linkEntries.flatMap(([label, url]) => (url ? [formatSlackLink(url, label)] : [])).join(" · "),
  );
}

const getDiagnosisText = ({ type, alert }: AlertEvent): string =>
  type === "resolved" ? "" : formatDiagnosis(alert.diagnosis);

const buildDiagnosisBlocks = (text: string): object[] =>
  text ? [buildSectionBlock(`*What changed:* ${escapeSlackText(text, DIAGNOSIS_CHARS)}`)] : [];

function buildActionBlocks(events: AlertEvent[]): object[] {
  const firing = events.filter(({ type }) => type !== "resolved").map(({ alert }) => alert);
  const suite = firing[0]?.suite;
  if (!suite) return [];
  const value = JSON.stringify({ suite, kinds: firing.map(({ kind }) => kind) });
  return [
    {
      type: "actions",
      elements: [buildButtonElement("Re-run", "rerun", value), buildButtonElement("Silence 4 h", "silence", value)],
    },
  ];
}

function buildAlertsMessage(events: [AlertEvent, ...AlertEvent[]], links: Links, config: SlackConfig): SlackMessage {
  const leadEvent = events.find(({ type }) => type !== "resolved") ?? events[0];
  const mention = isPageMessage({ type: "alerts", events }) ? config.mention : undefined;
  const shownCases = new Set<string>();
  const parts = events.map((event) => ({ event, block: buildAlertBlock(event, links) }));
  // Another alert's diagnosis must not lead, or it would be read as the explanation of the most urgent one.
  const leadDiagnosis = getDiagnosisText(leadEvent);
  const leadBlocks = buildDiagnosisBlocks(leadDiagnosis);
  let remainingBytes = MAX_BYTES - measureJsonBytes([...leadBlocks, ...parts.map(({ block }) => block)]);
  const details = parts.flatMap(({ event, block }) => {
    const { type, alert, newCases } = event;
    const blocks = [block];
    const diagnosis = getDiagnosisText(event);
    for (const detail of diagnosis === leadDiagnosis ? [] : buildDiagnosisBlocks(diagnosis)) {
      if (measureJsonBytes(detail) > remainingBytes) continue;
      remainingBytes -= measureJsonBytes(detail);
      blocks.push(detail);
    }
    for (const failure of type === "resolved" ? [] : alert.failures) {
      const isAlreadyReported = type === "updated" && !newCases.includes(failure.case);
      const detail = buildFailureBlock(failure, links);
      if (
        isAlreadyReported ||
        shownCases.has(failure.case) ||
        shownCases.size >= MAX_FAILURES ||
        measureJsonBytes(detail) > remainingBytes
      )
        continue;
      shownCases.add(failure.case);
      remainingBytes -= measureJsonBytes(detail);
      blocks.push(detail);
    }
    return blocks;
  });
  const subject = formatSubject(leadEvent.alert);
  const states = events.map(({ type, alert }) => `${alert.kind} ${STATES[type].toLowerCase()}`).join(", ");
  const previewText = `${subject}: ${states}. ${truncateText(leadDiagnosis, PREVIEW_DIAGNOSIS_CHARS)} ${leadEvent.alert.resolution ?? leadEvent.alert.summary} ${joinTruncated(leadEvent.alert.cases, 3)}`;
  return {
    text: [getIcon(leadEvent), mention, escapeSlackText(previewText, 500)].filter(Boolean).join(" "),
    blocks: [
      buildHeaderBlock(`${getIcon(leadEvent)} ${subject}`),
      ...(mention ? [buildSectionBlock(mention)] : []),
      ...leadBlocks,
      ...details,
      // Button requests cannot be verified without the signing secret.
      ...(config.signingSecret ? buildActionBlocks(events) : []),
    ],
  };
}

function formatDigestEntry(digest: SuiteDigest, links: Links): string {
  const { suite, runs, passRate, costUsd, flaky, alwaysFailing, accepted = [], firing, health } = digest;
  const rate =
    passRate === null
      ? "no runs"
      : `${formatPercent(passRate)} over ${formatCount(runs, "run")}, ${digest.probes ? `${formatCount(digest.probes, "probe")}, ` : ""}${formatUsd(costUsd)}`;
  const conditions = health?.reasons.filter(({ code }) => !firing.some((kind) => kind === code)) ?? [];
  const lists = Object.entries({
    Firing: firing,
    Conditions: [...conditions, ...(health?.limits ?? [])].map(({ text }) => text),
    "Always failing": alwaysFailing,
    Flaky: flaky,
    Accepted: accepted,
  });
  return [
    `*${formatSlackLink(buildPageUrl(links, "suites", suite), escapeSlackText(suite, 150))}*: ${health ? `${health.state}, ` : ""}${rate}`,
    ...lists.flatMap(([label, names]) =>
      names.length > 0 ? [`• ${label}: ${escapeSlackText(joinTruncated(names, 8), 400)}`] : [],
    ),
  ].join("\n");
}

function buildDigestMessage({ suites, monthUsd, monthCapUsd }: Digest, links: Links): SlackMessage {
  const spend =
    monthUsd === undefined || monthCapUsd === undefined
      ? ""
      : `Spent this month: ${formatUsd(monthUsd)} of ${formatUsd(monthCapUsd)}.`;
  return {
    text: `Mihenk's daily digest. ${spend}`.trim(),
    blocks: [
      buildHeaderBlock("Daily digest: the last 24 hours"),
      ...(spend ? [buildSectionBlock(spend)] : []),
      ...buildListSections(suites.map((suite) => formatDigestEntry(suite, links))),
    ],
  };
}

function buildResultMessage({ suite, run, rate, notPassed }: RunResult, links: Links): SlackMessage {
  const caseSummary =
    notPassed.length > 0 ? `Did not pass: ${escapeSlackText(joinTruncated(notPassed, 10), 350)}` : "Every case passed.";
  const resultText = `of ${escapeSlackText(suite, 150)} has ended. ${formatAlertRate(rate)}. ${caseSummary}`;
  return {
    text: `A run ${resultText}`,
    blocks: [buildSectionBlock(`${formatSlackLink(buildPageUrl(links, "runs", run), "The run")} ${resultText}`)],
  };
}

function buildSlackMessage(config: SlackConfig, { message, links }: Notification): SlackMessage {
  if (message.type === "alerts") return buildAlertsMessage(message.events, links, config);
  if (message.type === "digest") return buildDigestMessage(message.digest, links);
  if (message.type === "result") return buildResultMessage(message, links);
  const text = "This is a test. Mihenk's alerts reach this channel.";
  return { text, blocks: [buildSectionBlock(text)] };
}

export const buildSlackRequest = (config: SlackConfig, notification: Notification): PostRequest => ({
  url: config.url,
  body: JSON.stringify({ ...buildSlackMessage(config, notification), unfurl_links: false, unfurl_media: false }),
});
