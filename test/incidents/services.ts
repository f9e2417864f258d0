// The bot, the judge and the three notifiers of a timeline, as hosts of the simulated network.
import { expect } from "vitest";
import { getSlackText } from "../support/alerting.ts";
import { YES } from "../support/judge-server.ts";

const MENTION = "<!subteam^S0123>";

export const NOTIFY = [
  { type: "slack", url: "https://slack.test/hook", mention: MENTION },
  { type: "webhook", url: "https://hook.test/hook" },
  { type: "pagerduty", routingKey: "0123456789abcdef0123456789abcdef", url: "https://pager.test/enqueue" },
];

export const respondWith = (status) => new Response("", { status });

export function createServices() {
  /** `answer(request)` returns text, reply fields or a Response. `getLatencyMs(request)` delays it. */
  const bot = { answer: () => "All fine.", getLatencyMs: () => 200, calls: [] };
  /** `decide(record)` returns the answers that are not YES by key, or a Response. */
  const judge = { decide: () => ({}), version: "scripted-001", records: [] };
  /** `respond()` returns the page that `agreesWith` names. */
  const site = { respond: () => respondWith(404), callCount: 0 };
  const unread = { webhook: [], slack: [], pagerDuty: [] };
  /** When PagerDuty got each trigger. */
  const pageTimes = [];
  const slackTexts = [];
  const payloads = { webhook: [], pagerDuty: [] };

  async function handleBotRequest({ body, waitMs }) {
    const request = JSON.parse(body);
    bot.calls.push({ at: Date.now(), ...request });
    const reply = bot.answer(request);
    await waitMs(bot.getLatencyMs(request));
    if (reply instanceof Response) return reply;
    const fields = typeof reply === "string" ? { answer: reply } : reply;
    return Response.json({ sources: [], tools: [], cards: [], handoff: false, ...fields });
  }

  async function handleJudgeRequest({ body, waitMs }) {
    const record = JSON.parse(JSON.parse(body).messages[1].content);
    judge.records.push(record);
    const decided = judge.decide(record);
    await waitMs(300);
    if (decided instanceof Response) return decided;
    const answers = Object.keys(record.questions).map((key) => [key, decided[key] ?? YES]);
    return Response.json({
      model: judge.version,
      choices: [{ message: { content: JSON.stringify(Object.fromEntries(answers)) }, finish_reason: "stop" }],
      usage: { prompt_tokens: 1500, completion_tokens: 500 },
    });
  }

  const hosts = {
    "bot.test": handleBotRequest,
    "judge.test": handleJudgeRequest,
    async "site.test"({ waitMs }) {
      site.callCount += 1;
      const response = site.respond();
      await waitMs(100);
      return response;
    },
    "hook.test"({ body }) {
      unread.webhook.push(JSON.parse(body));
      payloads.webhook.push(JSON.parse(body));
      return Response.json({});
    },
    "slack.test"({ body }) {
      const text = getSlackText(JSON.parse(body));
      unread.slack.push(text);
      slackTexts.push(text);
      return new Response("ok");
    },
    "pager.test"({ body }) {
      const { event_action: action, dedup_key } = JSON.parse(body);
      unread.pagerDuty.push(action);
      payloads.pagerDuty.push(JSON.parse(body));
      if (action === "trigger") pageTimes.push(Date.now());
      return Response.json({ dedup_key }, { status: 202 });
    },
  };

  /**
   * What was sent since the last call, as "page KIND", "notice KIND" or "resolved KIND", with " (updated)" for an
   * update. Checks that PagerDuty and the Slack mention agree with the webhook on whether on-call was paged.
   */
  function takeEvents() {
    const events = unread.webhook.splice(0).map(({ type, data: { kind, onCall } }) => {
      const eventType = type.replace("alert.", "");
      if (eventType === "resolved") return `resolved ${kind}`;
      return `${onCall ? "page" : "notice"} ${kind}${eventType === "firing" ? "" : ` (${eventType})`}`;
    });
    const isPaged = events.some((event) => event.startsWith("page"));
    const hasMention = unread.slack.splice(0).some((text) => text.includes(MENTION));
    expect(unread.pagerDuty.splice(0).includes("trigger"), `PagerDuty trigger for [${events}]`).toBe(isPaged);
    expect(hasMention, `Slack mention for [${events}]`).toBe(isPaged);
    return events;
  }

  return { hosts, bot, judge, site, pageTimes, payloads, takeEvents, getLastSlackText: () => slackTexts.at(-1) };
}
