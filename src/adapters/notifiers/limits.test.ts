import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ALERT_KINDS } from "../../core/alerts/alert.ts";
import { buildPagerDutyRequest } from "./pagerduty.ts";
import { buildSlackRequest } from "./slack.ts";
import { buildWebhookRequest } from "./webhook.ts";

const MENTION = "<!subteam^S0123>";
const links = { base: "https://mihenk.example", runbook: undefined };
const fragments = [
  "<!channel>",
  "<@U123>",
  "@here",
  "<https://evil.example|click>",
  "&",
  "🙂",
  "\n*Reason:* x",
  "İ",
  "`",
];
const untrustedText = fc
  .tuple(fc.array(fc.constantFrom(...fragments), { minLength: 1, maxLength: 8 }), fc.constantFrom(1, 30, 900))
  .map(([parts, repeatCount]) => parts.join("").repeat(repeatCount));

function createEvent(text, kind, type = "firing") {
  const cases = Array.from({ length: 200 }, (_, index) => `${kind}${index}${text.slice(0, 100).toWellFormed()}`);
  const failures = cases.slice(0, 5).map((id) => {
    return { case: id, trial: "t", question: text, reply: text, reason: text, lastGood: { trial: "g", reply: text } };
  });
  const name = text.slice(0, 200).toWellFormed();
  const alert = { id: "a1", kind, suite: name, target: text, onCall: true, summary: text, cases, failures, run: "r1" };
  return { type, newCases: cases, alert: { ...alert, rate: null, firedAt: "2027-03-01T09:00:00.000Z" } };
}

function buildCheckedSlackBody(message) {
  const config = { url: "https://slack.example", mention: MENTION, signingSecret: "s" };
  const body = JSON.parse(buildSlackRequest(config, { id: "d1", createdAt: 0, message, links }).body);
  expect(body).toMatchObject({ unfurl_links: false, unfurl_media: false });
  expect(body.blocks.length).toBeLessThanOrEqual(50);
  const texts = body.blocks.flatMap((block) => block.text ?? []);
  for (const { type, text, verbatim } of texts) {
    expect(text.length).toBeGreaterThan(0);
    expect(text.length).toBeLessThanOrEqual(type === "plain_text" ? 150 : 3000);
    expect(type === "plain_text" || verbatim).toBe(true);
    expect(text.isWellFormed()).toBe(true);
    expect(text.match(/^\*Reason:\*/gm)?.length ?? 0).toBeLessThan(2);
  }
  const visibleText = [body.text, ...texts.map(({ text }) => text)].join("\n");
  expect(JSON.stringify(body.blocks).length).toBeLessThan(12_000);
  const trustedMarkup = /<!subteam\^S0123>|<!date\^[^<>]*>|<https:\/\/mihenk\.example\/[^<>]*>/g;
  expect(visibleText.replace(trustedMarkup, "")).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)/);
  return body;
}

test("a Slack alert fits Slack's limits, keeps its links and pings only on-call, whatever the bot says", async () => {
  const property = fc.property(untrustedText, fc.constantFrom("firing", "updated"), (text, type) => {
    const events = ALERT_KINDS.slice(0, 7).map((kind) => createEvent(text, kind, type));
    const { blocks } = buildCheckedSlackBody({ type: "alerts", events });
    expect(JSON.stringify(blocks)).toContain("<https://mihenk.example/runbook#case-regressed|Runbook>");
    for (const { value } of blocks.at(-1).elements) expect(value.length).toBeLessThanOrEqual(2000);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a digest of 200 suites fits, and says how many it left out", () => {
  const suites = Array.from({ length: 200 }, (_, index) => {
    return {
      suite: `s${index}`,
      runs: 24,
      passRate: 0.9,
      costUsd: 1,
      flaky: fragments,
      alwaysFailing: fragments,
      firing: [],
    };
  });
  const { blocks } = buildCheckedSlackBody({ type: "digest", digest: { suites, monthUsd: 1, monthCapUsd: 100 } });
  expect(blocks.at(-1).text.text).toMatch(/^…and 1\d\d more\.$/);
});

test("a resolve mentions nobody and has no buttons", () => {
  const body = buildCheckedSlackBody({ type: "alerts", events: [createEvent("x", "critical-failed", "resolved")] });
  expect(JSON.stringify(body)).not.toMatch(/subteam|"actions"/);
});

test("a PagerDuty summary fits its 1,024 characters", () => {
  const message = { type: "alerts", events: [createEvent("🙂".repeat(900), "critical-failed")] };
  const { payload } = JSON.parse(buildPagerDutyRequest({ routingKey: "k" }, { id: "d1", message, links }).body);
  expect(payload.summary.length).toBeLessThanOrEqual(1024);
  expect(payload.summary.isWellFormed()).toBe(true);
});

test("runbookUrl replaces the built-in runbook, and a link with no base is left out", () => {
  const message = { type: "alerts", events: [createEvent("x", "target-down")] };
  const notification = { id: "d1", createdAt: 0, message, links: { runbook: "https://wiki.example/bots#top" } };
  const { data } = JSON.parse(buildWebhookRequest({ url: "" }, notification, 0).body);
  expect(data.links).toEqual({ runbook: "https://wiki.example/bots#target-down" });
});
