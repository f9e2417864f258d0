// One fault for each kind of diagnosis, around the demo bot's own retrieval and answers.
import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { generateBotReply } from "../../src/demo/bot/answer.ts";
import { rejectAsUngrounded } from "./scripts.ts";
import { startTimeline } from "./timeline.ts";

const loadYaml = (path) => load(readFileSync(path, "utf8"));

/** The demo bot, with a ranking score on each passage and the version `bot.version` in each reply. */
function scriptDemoBot({ bot, random }) {
  Object.assign(bot, { version: "v41", faults: new Set(), transform: (reply) => reply });
  bot.answer = ({ message, history }) => {
    const questions = [...history.filter(({ role }) => role === "user").map(({ content }) => content), message];
    const { sources = [], tools = [], ...reply } = generateBotReply(questions, bot.faults, random);
    const ranked = sources.map((source) => ({ ...source, score: random() }));
    return { ...bot.transform({ ...reply, tools, sources: ranked }), version: bot.version };
  };
}

const snapshots = new Map();

/** A timeline that has learned the demo suite `name`, sampled as its file says. */
export async function startDemoTimeline(name, seed) {
  const { target: _target, ...suite } = loadYaml(`cases/${name}.yaml`);
  const { reply, knowledge } = loadYaml("mihenk.yaml").targets.clinic;
  const target = { reply: { ...reply, version: "$.version" }, knowledge, testMode: true };
  const key = `${name} ${seed}`;
  const timeline = await startTimeline({ suite, target, hasJudge: true, seed }, snapshots.get(key));
  scriptDemoBot(timeline);
  if (!snapshots.has(key)) {
    await timeline.runMonitor(6);
    // The healthy demo bot fails a case, which stays in the suite as noise.
    await timeline.acceptBaseline();
    snapshots.set(key, timeline.takeSnapshot());
  }
  return { ...timeline, suite };
}

const PRICE = /\d[\d.,]* TL/;
const UNKNOWN = { answer: "?", sources: [] };

/** Changes only the replies that quote a price from their first passage. */
const onPriceReply = (change) => (timeline) => {
  timeline.bot.transform = (reply) => (PRICE.test(reply.sources[0]?.text ?? "") ? change(reply) : reply);
};

const editPriceCase = (testCase) =>
  testCase.tags?.includes("prices") && testCase.expect
    ? { ...testCase, expect: { ...testCase.expect, contains: ["VAT"] }, accepts: [] }
    : testCase;

export const DEMO_FAULTS = {
  "version-changed": ({ bot }) => Object.assign(bot, { version: "v42", faults: new Set(["invented-prices"]) }),
  "retrieval-empty": ({ bot }) => {
    bot.transform = (reply) => (reply.sources.length > 0 ? UNKNOWN : reply);
  },
  "source-changed": ({ bot }) => bot.faults.add("old-price-list"),
  "source-missing": onPriceReply(({ sources: [, ...others] }) => {
    const sources = others.length > 0 ? others : [{ title: "welcome", text: "Welcome." }];
    return { answer: sources[0].text, sources };
  }),
  "content-conflict": onPriceReply((reply) => {
    const text = `Blog: ${reply.sources[0].text.replace(PRICE, "333 TL")}`;
    return {
      ...reply,
      answer: reply.answer.replace(PRICE, "333 TL"),
      sources: [{ title: "blog", text }, ...reply.sources],
    };
  }),
  "tool-error": ({ bot }) => {
    const failCall = (call) => ({ ...call, result: { error: "The calendar timed out." } });
    bot.transform = (reply) => (reply.tools.length > 0 ? { ...UNKNOWN, tools: reply.tools.map(failCall) } : reply);
  },
  "reply-changed": ({ bot }) => bot.faults.add("invented-prices"),
  "case-edited": ({ deploy, suite }) => deploy({ suite: { ...suite, cases: suite.cases.map(editPriceCase) } }),
  "judge-changed": ({ judge }) =>
    Object.assign(judge, {
      version: "scripted-002",
      decide: (record) => (PRICE.test(record.reply.text) ? rejectAsUngrounded(record) : {}),
    }),
};
