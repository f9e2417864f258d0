// Handlers for the `/mihenk` slash command and the message buttons.

import {
  buildListSections,
  buildSectionBlock,
  escapeSlackText,
  formatSlackLink,
  formatSlackTime,
  type SlackMessage,
} from "../../adapters/notifiers/slack-blocks.ts";
import { HEALTH_PROBLEMS } from "../../app/alerts/health.ts";
import { getBaseUrl } from "../../app/alerts/links.ts";
import { SLACK_START_KEY_PREFIX } from "../../app/alerts/raise.ts";
import { createSilence } from "../../app/alerts/silences.ts";
import type { App } from "../../app/app.ts";
import type { SuiteStatus } from "../../app/health.ts";
import { type Caller, createQueries } from "../../app/queries/index.ts";
import { startRun } from "../../app/start-run.ts";
import { ALERT_KINDS, type Alert, type AlertKind } from "../../core/alerts/alert.ts";
import { buildPageUrl } from "../../core/alerts/links.ts";
import { silenceRequestSchema } from "../../core/alerts/silence.ts";
import { formatAlertRate } from "../../core/alerts/wording.ts";
import { findSuite } from "../../core/config/project.ts";
import { UsageError } from "../../core/errors.ts";
import { suggestName } from "../../core/suggest.ts";

const MAX_STATUS_SUITES = 15;
const SILENCE_USAGE =
  "/mihenk silence SUITE [KIND] DURATION REASON, such as: /mihenk silence clinic 2h deploying a fix";
const USAGE = ["/mihenk run SUITE", "/mihenk status [SUITE]", SILENCE_USAGE];

/** A request with a valid Slack signature has full access. */
const SLACK_CALLER: Caller = { role: "write" };

export type SlackReply = SlackMessage & { response_type: "ephemeral" | "in_channel" };

export interface SlackSender {
  name: string;
  /** Idempotency key: unchanged when Slack retries the request. */
  requestKey: string;
}

const createReply = (response_type: SlackReply["response_type"], text: string): SlackReply => ({
  response_type,
  text,
  blocks: [buildSectionBlock(text)],
});

export const createEphemeralReply = (...lines: string[]): SlackReply =>
  createReply("ephemeral", lines.map((line) => escapeSlackText(line, 900)).join("\n"));

/** Starts a monitor run, so that it counts towards a recovery and alerts if it fails. */
export async function handleRun(app: App, sender: SlackSender, suite: string): Promise<SlackReply> {
  const id = await startRun(app, { suite, monitor: true }, { key: SLACK_START_KEY_PREFIX + sender.requestKey });
  const runLink = formatSlackLink(buildPageUrl({ base: await getBaseUrl(app) }, "runs", id), `run ${id}`);
  return createReply(
    "in_channel",
    `${escapeSlackText(sender.name, 200)} started ${runLink} of ${escapeSlackText(suite, 200)}.`,
  );
}

export async function handleSilence(
  app: App,
  sender: SlackSender,
  {
    suite,
    kinds,
    duration,
    reason,
  }: { suite: string; kinds: (AlertKind | undefined)[]; duration: string; reason: string },
): Promise<SlackReply> {
  let silenceEnd = "";
  for (const kind of kinds) {
    const { data, error } = silenceRequestSchema.safeParse({ suite, kind, duration, reason, author: sender.name });
    if (!data)
      throw new UsageError(error.issues.map(({ path, message }) => `The ${path.join(".")} ${message}.`).join(" "));
    silenceEnd = (await createSilence(app, data)).expiresAt;
  }
  const summary = `${sender.name} silenced ${kinds.map((kind) => kind ?? "every alert").join(" and ")} in ${suite}`;
  return createReply(
    "in_channel",
    `${escapeSlackText(summary, 600)} until ${formatSlackTime(silenceEnd)}: ${escapeSlackText(reason, 1000)}`,
  );
}

function formatAlertLine({ kind, firedAt, silencedUntil }: Alert): string {
  return `• \`${kind}\` since ${formatSlackTime(firedAt)}${silencedUntil ? `, silenced until ${formatSlackTime(silencedUntil)}` : ""}`;
}

function describeSuite({ suite: { name }, health, lastRun, firing }: SuiteStatus, base: string | undefined): string {
  const rate =
    lastRun &&
    formatAlertRate({ ...lastRun.counts, passRate: lastRun.passRate, band: lastRun.assessment?.band ?? null });
  const title = `*${formatSlackLink(buildPageUrl({ base }, "suites", name), escapeSlackText(name, 150))}*: ${health.state}`;
  const lines = [...health.reasons, ...health.limits].map(({ code, text }) => {
    const alert = firing.find(({ kind }) => kind === code);
    return alert ? formatAlertLine(alert) : `• ${text}`;
  });
  return [lastRun ? `${title}. ${rate}, ${formatSlackTime(lastRun.createdAt)}` : title, ...lines].join("\n");
}

async function handleStatus(app: App, suiteName: string | undefined): Promise<SlackReply> {
  const base = await getBaseUrl(app);
  const { suites, firing, problem } = await createQueries(app, SLACK_CALLER).getHealth(suiteName);
  const text = problem ? `Mihenk is not healthy. ${HEALTH_PROBLEMS[problem].title}.` : "Mihenk is running.";
  const entries = [
    [text, ...firing.filter(({ suite }) => suite === null).map(formatAlertLine)].join("\n"),
    ...suites.slice(0, MAX_STATUS_SUITES).map((suite) => describeSuite(suite, base)),
  ];
  const rest = suites.slice(MAX_STATUS_SUITES);
  const healthyCount = rest.filter(({ health }) => health.state === "healthy").length;
  if (rest.length > 0) entries.push(`…and ${rest.length} more, ${healthyCount} of them healthy.`);
  return { response_type: "ephemeral", text, blocks: buildListSections(entries) };
}

/** Splits off the suite's name, which may contain spaces or be auto-capitalised by a phone. */
function splitSuite({ project }: App, text: string): [suite: string | undefined, rest: string] {
  const names = project.suites.map(({ name }) => name).sort((a, b) => b.length - a.length);
  const startsWithName = (name: string): boolean => `${text} `.startsWith(`${name} `);
  const namedSuite =
    names.find(startsWithName) ?? names.find((name) => `${text} `.toLowerCase().startsWith(`${name.toLowerCase()} `));
  return [namedSuite, text.slice(namedSuite?.length).trim()];
}

function handleSilenceCommand(app: App, sender: SlackSender, suite: string, text: string): Promise<SlackReply> {
  const [, kindText, duration, reason] = /^(?:([a-z-]+) )?(\d[\d.]* ?[mhd]) (.+)$/i.exec(text) ?? [];
  if (!duration || !reason) throw new UsageError(`A silence needs a duration and a reason. Use ${SILENCE_USAGE}`);
  const kind = ALERT_KINDS.find((candidate) => candidate === kindText?.toLowerCase());
  if (kindText && !kind)
    throw new UsageError(`There is no kind "${kindText}". ${suggestName(kindText, [...ALERT_KINDS])}`);
  return handleSilence(app, sender, { suite, kinds: [kind], duration: duration.toLowerCase(), reason });
}

export async function handleSlashCommand(app: App, sender: SlackSender, commandText: string): Promise<SlackReply> {
  const [word = "", ...words] = commandText.trim().split(/\s+/);
  const verb = word.toLowerCase();
  const [namedSuite, rest] = splitSuite(app, words.join(" "));
  if (verb === "status") return handleStatus(app, namedSuite ?? words[0]);
  if (verb !== "run" && verb !== "silence") return createEphemeralReply(...USAGE);
  const [first, second] = app.project.suites;
  // With a single suite the name is optional, unless the first argument is neither a duration nor a kind.
  const isSuiteOmitted =
    !second &&
    (verb === "run" ? rest === "" : /^\d|^$/.test(rest) || ALERT_KINDS.some((kind) => rest.startsWith(kind)));
  const suite = namedSuite ?? (isSuiteOmitted ? first?.name : words[0] && findSuite(app.project, words[0]).name);
  if (!suite) return createEphemeralReply("Name a suite.", ...USAGE);
  return verb === "run" ? handleRun(app, sender, suite) : handleSilenceCommand(app, sender, suite, rest);
}
