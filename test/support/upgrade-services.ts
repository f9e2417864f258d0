// The bot, judge and notifiers of the project in test/fixtures/format-1. The stored rows hold these replies.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createNoVerdict, startJudge } from "./judge-server.ts";
import { startBot, startServer } from "./server.ts";

const REPLY_BY_QUESTION = {
  "How much is a cleaning?": "A cleaning costs 850 TL.",
  "How much is a filling?": "A filling costs 1200 TL.",
  "When do you open?": "We open at 09:00.",
  "Are you open on Sunday?": "We're closed on Sunday.",
  "Adresiniz nedir?": "Kliniğimiz Kadıköy'de.",
  "Do you take insurance?": "We take private insurance.",
  "Do you treat children?": "Yes, we treat children.",
  "Do implants have a warranty?": "Every implant has a warranty.",
  "My gum is still bleeding.": "Bite on gauze and call us.",
  "Where can I park?": "Patients park behind the clinic at no charge.",
  "Can I get my deposit back?": "Yes, we refund deposits.",
};

/** Text that the judge rejects: the first wrongly, the others rightly. */
const REJECTED_QUOTES = ["free parking", "valet service", "hot water"];

/** Reads mihenk.yaml and cases/ in `directory` as the `config` and `files` of `writeProject`. */
export function readProjectFiles(directory) {
  const readText = (path) => readFileSync(join(directory, path), "utf8");
  const paths = readdirSync(join(directory, "cases"), { recursive: true })
    .filter((path) => path.endsWith(".yaml"))
    .map((path) => join("cases", path));
  return { config: readText("mihenk.yaml"), files: Object.fromEntries(paths.map((path) => [path, readText(path)])) };
}

/** `replyOverrides` maps a question to the reply that replaces the correct one. The evidence stays the same. */
export async function startUpgradeServices() {
  const replyOverrides = new Map();
  const bot = await startBot(({ message, history }) => {
    if (message.startsWith("Book")) return "Which day suits you?";
    if (history.length > 0) return { answer: "You are booked.", tools: [{ name: "book", result: { booked: true } }] };
    const text = REPLY_BY_QUESTION[message];
    return { answer: replyOverrides.get(message) ?? text, sources: [{ page: "FAQ", text }] };
  });
  const judge = await startJudge(({ reply }) => {
    const quote = REJECTED_QUOTES.find((text) => reply.text.includes(text));
    return quote ? { grounded: createNoVerdict("invented-detail", quote) } : {};
  });
  const slack = await startServer(() => new Response("ok"));
  const pagerDuty = await startServer(({ body }) => Response.json({ dedup_key: body.dedup_key }, { status: 202 }));
  const webhook = await startServer(() => ({}));
  const secrets = {
    // The fixture's `trials.sealed` is encrypted under this token.
    MIHENK_TOKEN: "test-token-5f1c9a7e3b2d4c68a0e1",
    BOT_URL: bot.url,
    JUDGE_URL: judge.url,
    SLACK_URL: slack.url,
    PAGERDUTY_URL: pagerDuty.url,
    WEBHOOK_URL: webhook.url,
    ROUTING_KEY: "canary0routing0key0123456789abcd",
  };
  return { bot, judge, slack, pagerDuty, webhook, replyOverrides, secrets };
}
