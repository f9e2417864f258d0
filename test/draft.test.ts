// `mihenk draft`, from a source to a suite that loads, lints and tells a right bot from a wrong one.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { lintProject } from "../src/cli/lint/lint.ts";
import { startDev } from "./support/dev.ts";
import { CALL_USD, createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { createTempDirectory, runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";
import { buildXlsx } from "./support/xlsx.ts";

const FAQ = `# Help
## How much is delivery?
Delivery costs $5 and takes 3 days.
## How long do I have to return a lamp?
You can return it within 14 days. For help, call 0212 000 01 01.
## How do I track my order?
The courier sends a link by text message once the parcel leaves our warehouse.
## Do you ship abroad?
Yes.
`;
const RIGHT_REPLIES = {
  delivery: "That will be 5 dollars.",
  return: "Two weeks.",
  track: "You get a link when your parcel is on its way.",
  abroad: "We ship to most countries.",
};

const findReply = (replies, message) => Object.entries(replies).find(([word]) => message.includes(word))?.[1];

const createProject = (files, { bot = { url: "https://bot.example" }, target = {}, ...config } = {}) =>
  writeProject({
    config: { targets: { bot: createBotTarget(bot, { reply: { text: "$.answer" }, ...target }) }, ...config },
    files,
  });

/** Also checks that whatever was written has no lint error. */
async function runDraft(directory, ...args) {
  const result = await runCli(directory, ["draft", ...args]);
  const file = join(directory, "cases/faq.yaml");
  if (!existsSync(file)) return result;
  const { notes } = await lintProject(join(directory, "mihenk.yaml"), [], Date.now());
  expect(notes.filter(({ level }) => level === "error")).toEqual([]);
  const yaml = readFileSync(file, "utf8");
  return { ...result, yaml, suite: load(yaml), cases: load(yaml).cases };
}

async function listFailedCases(directory) {
  const { runs } = JSON.parse((await runCli(directory, ["run", "--format", "json"])).stdout);
  return runs[0].results.filter(({ outcome }) => outcome !== "pass").map((result) => result.case);
}

test("a bot that words things differently passes, and one that changes a value or refuses fails", async () => {
  const bot = await startBot(({ message }) => findReply(RIGHT_REPLIES, message));
  const directory = createProject({ "faq.md": FAQ }, { bot });
  const { cases, suite } = await runDraft(directory, "faq.md");
  expect(suite).toMatchObject({ locale: "en-US", schedule: expect.any(String), sample: expect.anything() });
  expect(cases[0]).toMatchObject({
    ask: "How much is delivery?",
    expect: { contains: ["$5"], reference: "Delivery costs $5 and takes 3 days." },
  });
  expect(await listFailedCases(directory)).toEqual([]);

  const wrongReplies = {
    delivery: "It is $5, and takes 4 days.",
    return: "30 days.",
    track: "We are open daily.",
    abroad: "I don't know whether we ship abroad.",
  };
  bot.answer = ({ message }) => findReply(wrongReplies, message);
  expect(await listFailedCases(directory)).toHaveLength(4);
});

test("says what it skipped and why, and keeps text that YAML or a date shift would change", async () => {
  const entries = [
    "## Is order #12: late?\nIt ships on 5 March 2099 with {{carrier}}, as confirmed by the warehouse.",
    "## What is {{name}}?\nA template variable that editors replace before sending newsletters.",
    "## Who is the founder?\n![](photo.png)",
    "## What does it cost?\n$5\n## What does it cost?\n$9",
    "## Still have questions?\nWrite to us.",
  ];
  const directory = createProject({ "faq.md": entries.join("\n"), "empty.html": "<p>Loading</p>" });
  const { cases, stdout } = await runDraft(directory, "faq.md", "empty.html");
  expect(cases.map(({ ask }) => ask)).toEqual(["Is order #12: late?"]);
  expect(stdout).toContain("read as a variable:\n  faq.md:3  What is {{name}}?");
  expect(stdout).toContain("no answer in text:\n  faq.md:5  Who is the founder?");
  expect(stdout).toContain("Skipped 2, because the same question has different answers");
  expect(stdout).toContain("the page asks this of its visitor");
  expect(stdout).toMatch(/no question, price or conversation.*\n {2}empty.html/);
});

test("reads each sheet of a workbook, with numbers in the detected locale", async () => {
  const workbook = buildXlsx([
    {
      name: "Fiyatlar",
      rows: [["2027 listesi"], ["Hizmet", "Fiyat (TL)"], ["Dolgu", { value: 1250.5, format: "#,##0.00" }]],
    },
    {
      name: "SSS",
      rows: [
        ["Soru", "Cevap"],
        ["İade için ne kadar sürem var?", "İade süresi en çok 14 gün."],
      ],
    },
  ]);
  const { cases, suite } = await runDraft(createProject({ "a.xlsx": workbook }), "a.xlsx");
  expect(suite.locale).toBe("tr-TR");
  expect(cases).toMatchObject([
    { id: "dolgu", ask: "Dolgu fiyatı ne kadar?", expect: { contains: ["1.250,50 TL"] } },
    { expect: { contains: ["14 gün"] } },
  ]);
});

describe("logs", () => {
  const toJsonLine = (...texts) =>
    JSON.stringify({ messages: texts.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content })) });
  const LOG = [
    toJsonLine("My name is Dana Kurt, dana@mail.example. Where is order 8841207?", "Thanks Dana, it is on its way."),
    toJsonLine("Hi", "Hello!", "Do you sell bulbs?", "Yes, for $999.", "And how much are they?", "$999"),
    toJsonLine("hello, do you sell bulbs", "No.", "Thanks"),
    toJsonLine("Cancel my order", "Done."),
    toJsonLine("How long have I got to return a lamp?", "99 days"),
    "{ broken",
  ].join("\n");

  test("takes the most frequent questions, with history and without personal data or logged values", async () => {
    const directory = createProject({ "log.jsonl": LOG, "faq.md": FAQ }, { target: { testMode: false } });
    const { cases, yaml, stdout } = await runDraft(directory, "log.jsonl", "faq.md");
    const logCases = cases.filter(({ tags }) => tags.includes("log"));
    expect(logCases).toMatchObject([
      { ask: "Do you sell bulbs?" },
      { ask: "My name is Alex Doe, customer@example.com. Where is order 1000000?" },
      { ask: "And how much are they?", history: expect.arrayContaining([{ user: "Do you sell bulbs?" }]) },
      { ask: "How long have I got to return a lamp?", expect: { contains: ["14 days"] } },
    ]);
    expect(JSON.stringify(logCases.map((logCase) => logCase.expect))).not.toContain("99");
    expect(yaml + stdout).not.toMatch(/dana|kurt|8841207/i);
    expect(stdout).toMatch(/testMode.*\n {2}log.jsonl:4 {2}Cancel my order/);
    expect(stdout).toContain("it is not JSON:\n  log.jsonl:6");
  });

  test("reads a table whose conversations are interleaved, and asks a follow-up in turns if it must", async () => {
    const table =
      "Görüşme No;Gönderen;Mesaj\n1;müşteri;Dolgu var mı?\n2;müşteri;dolgu var mı\n1;bot;Evet.\n1;müşteri;Peki ne kadar?";
    const target = { body: { message: "{{message}}", session: "{{session}}" }, history: { replay: false } };
    const { cases } = await runDraft(createProject({ "log.csv": table }, { target }), "log.csv");
    expect(cases).toMatchObject([
      { ask: "Dolgu var mı?" },
      { turns: [{ ask: "Dolgu var mı?" }, { ask: "Peki ne kadar?" }] },
    ]);
  });
});

test("--verify asks three times, and lists disagreements with the source and with the bot itself", async () => {
  let replyCount = 0;
  const bot = await startBot(({ message }) => {
    if (message.includes("return")) return replyCount++ === 0 ? "30 days." : "14 days.";
    return findReply({ ...RIGHT_REPLIES, delivery: "It is $7." }, message);
  });
  const { stdout, status } = await runDraft(createProject({ "faq.md": FAQ }, { bot }), "faq.md", "--verify");
  expect(bot.requests).toHaveLength(12);
  expect(stdout).toMatch(/Disagrees with the source \(1\):\n +how-much-is-delivery\n.*\n.*It is \$7/);
  expect(stdout).toMatch(/Disagrees with itself \(1\):\n +how-long-do-i-have/);
  expect(stdout).toContain("2 of 4 cases passed");
  expect(status).toBe(1);
});

describe("--expand", () => {
  async function startModel() {
    const model = await startJudge((record) => {
      record.questions = {};
      return JSON.stringify(
        record.entries
          ? { unanswerable: ["Do you repair toasters?"] }
          : {
              paraphrases: ["What do you charge to deliver?", "Is delivery $8?"],
              opener: "I need delivery.",
              followUp: "How much is it?",
            },
      );
    });
    return model;
  }

  test("marks the model's questions, and takes their expectations from the source", async () => {
    const directory = createProject({ "faq.md": FAQ }, { judge: createJudgeConfig(await startModel()) });
    const { cases, stdout } = await runDraft(directory, "faq.md", "--expand", "--limit", "1");
    expect(cases.filter(({ tags }) => tags.includes("model-written"))).toMatchObject([
      { ask: "Do you repair toasters?", expect: { action: "decline" } },
      { ask: "What do you charge to deliver?", expect: cases[0].expect },
      { turns: [{ ask: "I need delivery." }, { ask: "How much is it?", expect: cases[0].expect }] },
    ]);
    expect(stdout).toContain("the model changed the question's values");
  });

  test("stops at the budget, and still writes the source's cases", async () => {
    const model = await startModel();
    const judge = createJudgeConfig(model, "gemini", { maxOutputTokens: 1024 });
    const directory = createProject({ "faq.md": FAQ }, { judge, budget: { run: 3 * CALL_USD } });
    const { cases, stdout } = await runDraft(directory, "faq.md", "--expand");
    expect(model.requests.length).toBeGreaterThan(0);
    expect(model.requests.length).toBeLessThanOrEqual(3);
    expect(cases.length).toBeGreaterThan(4);
    expect(stdout).toContain("not expanded: The run's budget is spent");
  });
});

test.each([
  [["faq.md", "--out", "cases/Old.yml"], "already exists"],
  [["faq.md"], "Choose one with --target: a, b"],
  [["faq.md", "--target", "a", "--expand"], 'add "judge"'],
  [["faq.md", "--target", "a", "--locale", "tr_"], "--locale must be a locale"],
  [["missing.md", "--target", "a"], "is not a file"],
  [["latin.csv", "--target", "a"], "--encoding windows-1254"],
  [["mihenk.yaml", "--target", "a"], "A source is read from"],
  [["empty.txt", "--target", "a"], "Zero cases"],
])("draft %j writes nothing, and reports: %s", async (args, message) => {
  const target = createBotTarget({ url: "https://bot.example" });
  const files = { "faq.md": FAQ, "latin.csv": new Uint8Array([0xfe, 0x61]), "empty.txt": "", "cases/old.yaml": "kept" };
  const directory = writeProject({ config: { targets: { a: target, b: target } }, files });
  expect(await runDraft(directory, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(readFileSync(join(directory, "cases/old.yaml"), "utf8")).toBe("kept");
  expect(existsSync(join(directory, "cases/faq.yaml"))).toBe(false);
});

test("an empty directory and a FAQ page become a monitor, which alerts when a price changes on the page alone", async () => {
  const names = Array.from({ length: 25 }, (_, index) => `lamp ${String.fromCharCode(97 + index).repeat(3)}`);
  const prices = new Map(names.map((name, index) => [`How much is ${name}?`, `It costs $${101 + 7 * index}.`]));
  const botPrices = new Map(prices);
  const site = await startServer(() => {
    const entries = Array.from(
      prices,
      ([question, answer]) => `<details><summary>${question}</summary>${answer}</details>`,
    );
    return new Response(entries.join(""), { headers: { "content-type": "text/html" } });
  });
  const bot = await startBot(({ message }) => botPrices.get(message));
  const slack = await startServer(() => new Response("ok"));
  const directory = createTempDirectory();
  expect((await runCli(directory, ["draft", `${site.url}/faq`])).stdout).toContain("Wrote 25 cases");
  await runCli(directory, ["init", "--yes", "--url", `${bot.url}/chat`]);
  expect(existsSync(join(directory, "cases/main.yaml"))).toBe(false);
  expect(readFileSync(join(directory, "cases/faq.yaml"), "utf8")).not.toContain("$101");
  writeFileSync(join(directory, ".dev.vars"), `SLACK_WEBHOOK_URL=${slack.url}\n`);

  const { api } = await startDev(directory, ["--no-cron"]);
  const runMonitor = () => api("/api/runs?wait=60", { suite: "faq", monitor: true, sample: 25 });
  expect(await runMonitor()).toMatchObject({ counts: { pass: 25 } });
  prices.set("How much is lamp aaa?", "It costs $99.");
  await runMonitor();
  expect(JSON.stringify(await api("/api/alerts"))).toContain("how-much-is-lamp-aaa");
});
