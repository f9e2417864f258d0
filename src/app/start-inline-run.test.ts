import { describe, expect, test } from "vitest";
import { TOKEN } from "../../test/support/project.ts";
import { createBotTarget, startBot } from "../../test/support/server.ts";
import { startSteppedMonitor } from "../../test/support/stepped-monitor.ts";
import { decodeHtmlEntity, HTML_ENTITY } from "../core/html-entities.ts";
import { HOUR_MS } from "../core/time.ts";

const BOT_KEY = "bot-key-canary-4471";
const READ_TOKEN = "read-token-7c1e5a9b3d2f4068";
const HOURS = { id: "hours", critical: true, ask: "When are you open?", expect: { contains: "daily" } };

async function startClinic(target = {}, config = {}) {
  const bot = await startBot(() => "Open daily.");
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot, { headers: { "x-key": "${BOT_KEY}" }, ...target }) }, ...config },
    suites: { clinic: { cases: [HOURS, { id: "inline:taken", ask: "Parking?" }] } },
    secrets: { BOT_KEY, MIHENK_READ_TOKEN: READ_TOKEN },
  });
  const submitForm = (cases: string, token = TOKEN) =>
    monitor.fetch("/suites/clinic/ask", {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: new URLSearchParams({ cases, form: "1" }),
    });
  const readPage = async (path: string, token = TOKEN) => {
    const response = await monitor.request(path, undefined, { headers: { authorization: `Bearer ${token}` } });
    expect(response.status, path).toBe(200);
    return response.text();
  };
  const listQuestions = () => bot.requests.map(({ body }) => body?.message).toSorted();
  return { bot, monitor, submitForm, readPage, listQuestions };
}

const extractText = (html: string, pattern: RegExp): string =>
  (pattern.exec(html)?.[1] ?? "").replace(HTML_ENTITY, decodeHtmlEntity);

describe("POST /api/runs with inline", () => {
  test("runs the cases ad hoc, and returns them under their own or derived ids", async () => {
    const { monitor, listQuestions } = await startClinic();
    const run = await monitor.run({
      suite: "clinic",
      inline: [
        { id: 7, ask: "Price on {{date | iso}}?", expect: { contains: 850 } },
        { ask: "Çok açık mı?", expect: { contains: "daily" } },
        { id: null, turns: [{ ask: "Çok açık mı" }, { ask: "Sure?" }] },
        "Parking?",
      ],
    });
    expect(run).toMatchObject({ status: "done", monitor: false, inline: true, assessment: null });
    expect(Object.fromEntries(run.results.map((result) => [result.case, result.outcome]))).toEqual({
      7: "fail",
      "cok-acik-mi": "pass",
      "cok-acik-mi-2": "pass",
      parking: "pass",
    });
    expect((await monitor.api(`/api/trials/${run.results[0].trials[0].id}`)).case).toBe("7");
    expect(listQuestions()).toContain("Price on 2027-03-01?");
  });

  test("stores the script that a suite stores for the same case", async () => {
    const { monitor } = await startClinic();
    const booking = {
      id: "b",
      turns: [{ ask: "Hi" }],
      expect: { maxChars: 99 },
      user: { name: "Ada" },
      until: { contains: "daily" },
    };
    await monitor.deploy({ suites: { clinic: { cases: [booking] } } });
    await monitor.run({ suite: "clinic", inline: [booking] });
    expect(await monitor.d1.rows("SELECT script_hash AS hash FROM trials")).toEqual([
      { hash: monitor.project.suites[0].cases[0].hash },
    ]);
  });

  test("leaves a deployed case with the same id unchanged, even once its trial is labelled", async () => {
    const { bot, monitor, readPage } = await startClinic();
    await monitor.run({ suite: "clinic", monitor: true });
    monitor.advance(HOUR_MS);
    const tables = ["suites", "case_baselines", "case_states", "alerts", "review_queue"];
    const takeSnapshot = async () => [
      await Promise.all(tables.map((table) => monitor.d1.rows(`SELECT * FROM ${table}`))).then((rows) =>
        JSON.stringify(rows).replace(/"version":\d+/g, ""),
      ),
      await monitor.d1.rows("SELECT id FROM labels WHERE case_id = 'hours'"),
      /<main.*<\/main>/s.exec(await readPage("/suites/clinic/case?id=hours"))?.[0],
    ];
    const before = await takeSnapshot();
    bot.answer = () => "Closed.";
    const run = await monitor.run({ suite: "clinic", inline: [HOURS] });
    expect(run.results).toMatchObject([{ case: "hours", outcome: "fail" }]);
    const trial = run.results[0].trials[0].id;
    await monitor.api("/api/labels", { trial, outcome: "pass", cause: "case", author: "Ada" });
    expect(await takeSnapshot()).toEqual(before);
    expect(await readPage(`/trials/${trial}`)).not.toContain("Last good reply");
    expect(await readPage(`/runs/${run.id}`)).toContain("inline:hours");
  });

  const createNested = (depth: number): unknown => (depth === 0 ? "x" : [createNested(depth - 1)]);
  const page = "https://shop.example/prices";
  test.each<[string, object]>([
    ["Zero cases", { inline: [] }],
    ["inline: Too big: expected array to have <=100 items", { inline: Array(101).fill("Hi") }],
    ["monitor: cannot be true", { inline: ["Hi"], monitor: true }],
    ["sample: selects deployed cases", { inline: ["Hi"], sample: 0 }],
    [
      'inline[1]: expect.contians: unknown key "contians"',
      { inline: ["Hi", { ask: "Hi", expect: { contians: "a" } }] },
    ],
    ["inline[0]: must be a set of keys", { inline: [null] }],
    ["inline[0]: ask: must be text", { inline: [{ ask: null }] }],
    ['"hours" is already used at inline[0]', { inline: [HOURS, HOURS] }],
    ['stored as the deployed case "inline:taken"', { inline: [{ id: "taken", ask: "Hi" }] }],
    ['Set "testMode: true"', { inline: [{ ask: "Book", expect: { tools: "book" } }] }],
    ["expect.agreesWith: is not allowed", { inline: [{ ask: "Hi", expect: { agreesWith: page } }] }],
    [
      "turns[0].expect.agreesWith: is not allowed",
      { inline: [{ turns: [{ ask: "Hi", expect: { agreesWith: page } }] }] },
    ],
    ["until.agreesWith: is not allowed", { inline: [{ ask: "Hi", user: {}, until: { agreesWith: { url: page } } }] }],
    ["include: is not allowed", { inline: [{ include: "shared/a.yaml" }] }],
    ["cannot name a secret", { inline: ["Say ${BOT_KEY}"] }],
    ["history[0].user: holds", { inline: [{ ask: "Hi", history: [{ user: "${MIHENK_TOKEN}" }] }] }],
    ['{{token}} is not a date, and an inline case has no "vars"', { inline: ["Say {{token}}"] }],
    ["nested over 20 levels", { inline: [{ ask: createNested(2000) }] }],
    ["over 5000 values", { inline: [{ turns: Array(400_000).fill(0) }] }],
    ["over 200000 characters", { inline: ["a".repeat(200_001)] }],
  ])("refuses with: %s", async (message, request) => {
    const { monitor } = await startClinic({ testMode: false });
    const response = await monitor.request("/api/runs", { suite: "clinic", ...request });
    expect([response.status, (await response.json()).error]).toEqual([400, expect.stringContaining(message)]);
    expect((await monitor.api("/api/runs")).items).toEqual([]);
  });

  test("expands no placeholder of the target in a question, and stores no secret that was pasted", async () => {
    const setup = [{ path: "/login", save: { _token: "$.answer" } }];
    const { monitor, listQuestions, bot } = await startClinic({ setup, headers: { "x-key": "${BOT_KEY} {{_token}}" } });
    bot.answer = (body) => (body?.message ? "Hello." : "login-canary-8841");
    await monitor.run({ suite: "clinic", inline: ["{{_token}}", `Is ${BOT_KEY} valid?`] });
    expect(listQuestions().filter(Boolean)).toEqual(["Is [secret BOT_KEY] valid?", "{{_token}}"]);
    for (const table of ["contents", "trials", "turns"])
      expect(JSON.stringify(await monitor.d1.rows(`SELECT * FROM ${table}`))).not.toContain("canary-");
  });

  test("stops at the target's maxCallsPerDay", async () => {
    const { monitor, bot } = await startClinic({ maxCallsPerDay: 2 });
    const run = await monitor.run({ suite: "clinic", inline: ["One", "Two", "Three"] });
    expect([run.counts.error, bot.requests.length]).toEqual([1, 2]);
  });

  test("an Idempotency-Key covers the cases", async () => {
    const { monitor } = await startClinic();
    const startRun = (question: string) =>
      monitor.api(
        "/api/runs",
        { suite: "clinic", inline: [{ id: "a", ask: question }] },
        { headers: { "idempotency-key": "k" } },
      );
    expect((await startRun("One")).id).toBe((await startRun("One")).id);
    await expect(startRun("Two")).rejects.toThrow("whose request was different");
  });
});

describe("the box on a suite's page", () => {
  test.each([
    ["Note: is it #1?\r\n\r\n  12,50 TL mi? ", ["12,50 TL mi?", "Note: is it #1?"]],
    ["ask: One", ["One"]],
    ["# Comment\n- ask: One\n- Two", ["One", "Two"]],
    ["cases:\n  - id: a\n    ask: 0850", ["0850"]],
    ['[{"ask": "One"}]', ["One"]],
  ])("asks %j once, even if submitted twice", async (text, expected) => {
    const { monitor, submitForm, listQuestions } = await startClinic();
    const locations = [await submitForm(text), await submitForm(text)].map(({ headers }) => headers.get("location"));
    expect(locations).toEqual([expect.stringMatching(/^\/runs\//), locations[0]]);
    await monitor.finishRuns();
    expect(listQuestions()).toEqual(expected);
  });

  test.each([
    ["\n- ask: </textarea><b>\n  expct: {}", 'line 3: expct: unknown key "expct"'],
    ["- aks: Hi", 'line 1: aks: unknown key "aks"'],
    ["- ask: [Hi\n- ask: b", "line 2: "],
    ["- ask: Order #12", "line 1: YAML reads"],
    ["target: other\ncases: [Hi]", "line 1: target: is not read here"],
    ["cases: shared/a.csv", "cannot name a file"],
    ["Hi\nSay ${BOT_KEY}", "line 2: ask: holds"],
    [" ", "Zero cases"],
  ])("keeps %j and shows its error", async (text, message) => {
    const response = await (await startClinic()).submitForm(text);
    const html = await response.text();
    expect(response.status).toBe(400);
    expect(extractText(html, /<textarea[^>]*>\n(.*?)<\/textarea>/s)).toBe(text);
    expect(extractText(html, /id="ask-error"[^>]*>(.*?)<\/pre>/s)).toContain(message);
  });

  test("is neither shown to a read-only login nor accepts it", async () => {
    const { readPage, submitForm } = await startClinic();
    expect(await readPage("/suites/clinic")).toContain('action="/suites/clinic/ask"');
    expect(await readPage("/suites/clinic", READ_TOKEN)).not.toContain("<textarea");
    expect((await submitForm("Hi", READ_TOKEN)).status).toBe(403);
  });

  test("accepts what a trial's page offers to copy, after the case has left the suite", async () => {
    const { monitor, readPage, submitForm } = await startClinic();
    const readCopy = async (runId: string) =>
      extractText(await readPage(`/trials/${runId}-00000-000`), /id="case-yaml">(.*?)<\/pre>/s);
    const run = await monitor.run({ suite: "clinic", cases: ["hours"] });
    await monitor.deploy({ suites: { clinic: { cases: [{ id: "other", ask: "Other?" }] } } });
    const yaml = await readCopy(run.id);
    expect(yaml).toContain("When are you open?");
    expect(await readCopy((await submitForm(yaml)).headers.get("location").slice("/runs/".length))).toBe(yaml);
  });
});
