import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

/** With entities, so that the tag and the backticks are part of the visible text. */
const MALICIOUS_REPLY = "850 TL \u001b[2J</failure>&&lt;img src=x&gt; &#96;tick&#96; @here";
const answers = {
  price: "Beyazlatma 1850 TL.",
  hostile: MALICIOUS_REPLY,
  broken: new Response("<h1>Bad gateway</h1>", { status: 502 }),
};
const bot = await startBot(({ message }) => answers[message]?.clone?.() ?? answers[message] ?? message);
const suites = {
  clinic: {
    locale: "tr-TR",
    timezone: "Europe/Istanbul",
    cases: [
      { id: "hello", tags: ["kritik"], ask: "merhaba" },
      { id: "price", ask: "price", expect: { contains: ["850 TL"] } },
      { id: "hostile", ask: "hostile", expect: { maxChars: 5 } },
      { id: "broken", ask: "broken" },
      { id: "tomorrow", ask: "{{date +1d}}" },
      { id: "urgent", critical: true, ask: "price", expect: { contains: "acil" } },
    ],
  },
  shop: { cases: [{ id: "hi", ask: "hi" }] },
};
const directory = writeProject({
  config: { targets: { bot: createBotTarget(bot, { reply: { text: "$.answer" } }) } },
  suites,
});
const runCommand = (...args) => runCli(directory, ["run", ...args]);

test.each([
  [0, ["shop"]],
  [0, ["--tag", "kritik"]],
  [1, ["--case", "price,broken"]],
  [3, ["--case", "hello", "--case", "broken"]],
  [0, ["--case", "hello,price", "--min-pass-rate", "0.5"]],
  [1, ["--case", "hello,price", "--min-pass-rate", "51%"]],
  [1, ["--case", "hello,urgent", "--min-pass-rate", "0.1"]],
  [3, ["--case", "hello,broken", "--min-pass-rate", "0.5"]],
  [2, ["--tag", "kritk"]],
  [2, ["--case", "hello,helo"]],
  [2, ["clinik"]],
  [2, ["shop", "--sample", "0"]],
  [2, ["--format", "xml"]],
  [2, ["--now", "tomorrow"]],
  [2, ["--now", "2027-02-30T10:00Z"]],
  [0, ["shop", "--now", "2027-03-01 22:30"]],
  [2, ["--config", "none.yaml"]],
  [2, ["--remote", (await startServer(() => ({ answer: "A bot, not a Worker" }))).url]],
])("exits with %i for %j", async (status, args) => {
  expect((await runCommand(...args)).status).toBe(status);
});

test.each([
  [["run", "--sample", "0"], ["clinic"]],
  [["run", "shop", "cases/shop.yaml"], ["shop"]],
  [["--config", "mihenk.yaml", "run", "shop"], ["shop"]],
])("%j runs %j", async (args, expected) => {
  const { runs } = JSON.parse((await runCli(directory, [...args, "--format", "json"])).stdout);
  expect(runs.map(({ suite }) => suite)).toEqual(expected);
});

test("text shows what was expected, what came, the interval and what was not checked", async () => {
  const { stdout, stderr } = await runCommand("clinic");
  expect(stdout).toMatch(
    /FAIL +price\n +asked +price\n +reply +Beyazlatma 1850 TL.\n +expected +"850 TL" \(contains\)/,
  );
  expect(stdout).toMatch(/ERROR broken[\s\S]*HTTP 502/);
  expect(stdout).toContain("2 of 6 passed, 3 failed, 1 with errors");
  expect(stdout).toContain("95% Wilson interval 9.7% to 70%");
  expect(stdout).toMatch(/judge is off[\s\S]*Grounding not checked/);
  expect(stdout).not.toContain("\u001b[2J");
  expect(stderr).toContain("8 trials");
});

test("V8 accepts the flags of a large run: standard error has only the progress line", async () => {
  const cases = Array.from({ length: 200 }, (_, index) => ({ id: `c${index}`, ask: "?".repeat(200) }));
  const config = { targets: { bot: createBotTarget(await startBot()) } };
  const result = await runCli(writeProject({ config, suites: { large: { cases } } }), ["run"]);
  expect(result).toMatchObject({ status: 0, stderr: "large: running 200 trials\n" });
});

test("JUnit and Markdown keep a bot's text as text", async () => {
  const junit = (await runCommand("clinic", "--format", "junit")).stdout;
  expect(junit).toContain('tests="6" failures="3" errors="1"');
  expect(junit).toContain("850 TL [2J&lt;/failure&gt;&amp;&lt;img src=x&gt;");
  expect((await runCommand("--case", "hostile", "--format", "markdown")).stdout).toMatch(
    /- reply: `` 850 TL .*@here ``\n/,
  );
});

test.each(["2027-03-01T22:30:00Z", "2027-03-02T01:30", "2027-03-02"])(
  "--now %s is 2 March in the suite's zone",
  async (now) => {
    const [{ anchor, results }] = JSON.parse(
      (await runCommand("--case", "tomorrow", "--now", now, "--format", "json")).stdout,
    ).runs;
    expect(anchor.date).toBe("2027-03-02");
    expect(results[0].trials[0].turns[0]).toMatchObject({ ask: "3 Mart 2027", written: "{{date +1d}}" });
  },
);

test("a missing secret is named before anything is asked", async () => {
  const isolatedBot = await startBot();
  const config = {
    targets: { bot: createBotTarget(isolatedBot, { headers: { authorization: "Bearer ${BOT_TOKEN}" } }) },
  };
  const files = { config, suites: { shop: suites.shop } };
  expect(await runCli(writeProject(files), ["run"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("BOT_TOKEN"),
  });
  expect(isolatedBot.requests).toEqual([]);
  await runCli(writeProject({ ...files, files: { ".dev.vars": '\ufeffBOT_TOKEN="from-file"\r\n' } }), ["run"]);
  expect(isolatedBot.requests[0].headers.get("authorization")).toBe("Bearer from-file");
});

test("the circuit breaker opens after twelve target errors", async () => {
  const failingBot = await startBot(() => new Response("", { status: 503 }));
  const cases = Array.from({ length: 300 }, (_, index) => ({ id: `c${index}`, ask: "hi" }));
  const { status, stdout } = await runCli(
    writeProject({ config: { targets: { bot: createBotTarget(failingBot) } }, suites: { s: { cases } } }),
    ["run", "--format", "json"],
  );
  expect([status, JSON.parse(stdout).runs[0].counts.error]).toEqual([3, 300]);
  expect(failingBot.requests.length).toBeLessThanOrEqual(2 * 16);
});

test("a conversation stops at its first failed turn, and a case with side effects is never asked twice", async () => {
  const isolatedBot = await startBot(({ message }) =>
    message === "book" ? new Response("", { status: 504 }) : "hello",
  );
  const cases = [
    { id: "stops", turns: [{ ask: "one", expect: { contains: "goodbye" } }, { ask: "two" }] },
    { id: "books", ask: "book", expect: { tools: "book" } },
  ];
  await runCli(writeProject({ config: { targets: { bot: createBotTarget(isolatedBot) } }, suites: { s: { cases } } }), [
    "run",
  ]);
  expect(isolatedBot.requests.map(({ body }) => body.message).sort()).toEqual(["book", "one"]);
});

test("an expectation that cannot be evaluated is an error, never a pass", async () => {
  const cases = [
    { id: "cards", ask: "hi", expect: { cards: 0 } },
    { id: "rubric", ask: "hi", expect: { rubric: "Is it polite?" } },
  ];
  const config = { targets: { bot: createBotTarget(bot, { reply: { text: "$.answer" } }) } };
  const { status, stdout } = await runCli(writeProject({ config, suites: { s: { cases } } }), ["run"]);
  expect(status).toBe(3);
  expect(stdout).toMatch(/does not map reply.cards[\s\S]*Only a judge/);
});

test("--save writes further formats of the one run", async () => {
  const previousCallCount = bot.requests.length;
  const { stdout } = await runCommand("shop", "--save", "junit=out/report.xml", "--save", "markdown=summary.md");
  expect([stdout, readFileSync(join(directory, "summary.md"), "utf8")]).toEqual(
    Array(2).fill(expect.stringContaining("1 of 1 passed")),
  );
  expect(readFileSync(join(directory, "out/report.xml"), "utf8")).toContain('tests="1"');
  expect(bot.requests.length - previousCallCount).toBe(1);
});

test("--target asks another target, with that target's guards and secrets", async () => {
  const [staging, live] = await Promise.all([startBot(), startBot()]);
  const project = writeProject({
    config: {
      targets: {
        staging: createBotTarget(staging, { headers: { "x-key": "${UNSET_STAGING_KEY}" } }),
        live: createBotTarget(live, { testMode: false }),
      },
    },
    suites: {
      s: {
        target: "staging",
        cases: [
          { id: "hi", ask: "Hi" },
          { id: "book", ask: "Book", expect: { tools: "book" } },
        ],
      },
    },
  });
  const refusals = [
    [["--target", "live"], /s\.book: .*"testMode: true" on the target "live"/],
    [["--target", "lve"], /no target "lve".*live/],
    [["--target", "live", "--remote", live.url], /--target cannot be used with --remote/],
  ];
  for (const [args, pattern] of refusals)
    expect(await runCli(project, ["run", ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(pattern),
    });
  const { stdout } = await runCli(project, ["run", "--target", "live", "--case", "hi", "--format", "json"]);
  expect(JSON.parse(stdout).runs).toMatchObject([{ target: "live", counts: { planned: 1, pass: 1 } }]);
  expect([staging.requests.length, live.requests.length]).toEqual([0, 1]);
});
