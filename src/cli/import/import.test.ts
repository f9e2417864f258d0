import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { writeProject } from "../../../test/support/project.ts";
import { lintProject } from "../lint/lint.ts";
import { loadProject } from "../project/load.ts";
import { executeImportCommand } from "./import.ts";

const MODEL = ["openai:gpt-5"];
const URL = "https://bot.example/chat";
const CHECK = [{ type: "contains", value: "850" }];
const HISTORY = [
  { role: "user", content: 'Do you sell "Pro"?' },
  { role: "assistant", content: "Yes." },
];

/** Imports `source`, which is a config or the text of `name`, into a new project. */
async function importFile(source, { name = "old.yaml", prompt = undefined, files = {} } = {}) {
  const directory = writeProject({ config: "", files: { [name]: source, ...files } });
  const config = join(directory, "new", "mihenk.yaml");
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await executeImportCommand(join(directory, name), { config, prompt });
  const project = await loadProject(config);
  const cases = project.suites.flatMap((suite) => suite.cases);
  return {
    config,
    cases,
    output: log.mock.calls.join("\n"),
    targets: Object.values(project.config.targets),
    questions: cases.map(({ script }) => script.turns.map(({ ask }) => ask).join(" / ")),
  };
}

const createProviders = (config) => [
  { id: URL, config: { method: "POST", transformResponse: "json.answer", ...config } },
];
const createTests = (...allVars) => allVars.map((vars) => ({ vars, assert: CHECK }));

describe("a model's instructions", () => {
  test.each([
    ["question", "You are a clerk. Be brief.\nCustomer: {{question}}"],
    ["userMessage", "{{system_prompt}}\n{{ userMessage }}"],
    ["kunde", '[{"role": "user", "content": "Answer politely: {{kunde}}"}]'],
  ])("are not asked around {{%s}}", async (name, template) => {
    const tests = createTests({ system_prompt: "Be kind.", [name]: "How much is it?" });
    const { questions, output } = await importFile({ providers: MODEL, prompts: [template, `${template} `], tests });
    expect(questions).toEqual(["How much is it?"]);
    expect(output).toContain(`only "${name}" is asked`);
  });

  test("take their other variables with them, which is noted", async () => {
    const tests = createTests({ plan: "pro", query: "My limit?", unused: "x" });
    const { cases, output } = await importFile({
      providers: MODEL,
      prompts: ["The plan is {{plan}}. {{query}}", "Be brief. {{query}}"],
      tests,
    });
    expect(cases).toMatchObject([{ tags: ["import-todo"] }]);
    expect(output).toMatch(/"plan" of the model's instructions.*"unused" is in no prompt/s);
  });

  test("stay, with a note, where no variable is the question", async () => {
    const source = { providers: MODEL, prompts: ["How much is {{item}}?"], tests: createTests({ item: "tea" }) };
    expect(await importFile(source)).toMatchObject({
      questions: ["How much is tea?"],
      output: expect.stringContaining("the prompt is asked with any instructions"),
    });
  });

  test("stay where a URL was sent them, or --prompt has them", async () => {
    const source = { prompts: ["Hello. {{question}}"], tests: createTests({ question: "Open?" }) };
    const providers = createProviders({ body: { q: "{{prompt}}" } });
    expect((await importFile({ ...source, providers })).questions).toEqual(["Hello. Open?"]);
    expect((await importFile(source, { prompt: "Hi. {{question}}" })).questions).toEqual(["Hi. Open?"]);
  });
});

describe("history", () => {
  const LOOP = `[{% for m in history %}{"role": "{{m.role}}", "content": "{{m.content}}"},{% endfor %}{"role": "user", "content": "{{question}}"}]`;
  test.each([
    ["in no prompt", "{{question}}", HISTORY],
    ["as JSON text", "{{question}}", JSON.stringify(HISTORY)],
    ["that ends with the question", "{{question}}", [...HISTORY, { role: "user", content: "How much?" }]],
    ["as pairs", "{{question}}", [{ human: HISTORY[0].content, ai: "Yes." }]],
    ["as a transcript", "Be brief.\n{{history}}\nUser: {{question}}", `User: ${HISTORY[0].content}\nBot: Yes.`],
    ["in a loop", LOOP, HISTORY],
  ])("in a variable %s becomes the case's", async (_, template, history) => {
    const tests = createTests({ history, question: "How much?" });
    const { cases } = await importFile({ providers: ["exec:./bot"], prompts: [template], tests });
    expect(cases).toMatchObject([{ script: { history: HISTORY, turns: [{ ask: "How much?" }] } }]);
  });

  test.each([
    [{ q: "{{question}}", past: "{{ history | dump }}" }],
    ['{"q": "{{question}}"{% if history %}, "past": {{ history | dump }}{% endif %}}'],
  ])("that the request sends needs one target (%#)", async (body) => {
    const providers = createProviders({ body, headers: { "content-type": "application/json" } });
    const tests = createTests(
      { history: HISTORY, question: "A?" },
      { history: [], question: "B?" },
      { question: "C?" },
    );
    const { targets, cases } = await importFile({ providers, tests });
    expect(targets.map((target) => target.body)).toEqual([{ q: "{{message}}", past: "{{history}}" }]);
    expect(cases.map(({ script }) => script.history)).toEqual([HISTORY, [], []]);
  });

  test("is not taken for the question beside a variable whose name is not a question's", async () => {
    const providers = createProviders({ body: { q: "{{q}}", past: "{{ past | dump }}" } });
    const { cases } = await importFile({ providers, tests: createTests({ past: HISTORY, q: "Price" }) });
    expect(cases).toMatchObject([{ script: { history: HISTORY, turns: [{ ask: "Price" }] } }]);
  });

  test("that is the request's only variable ends with the question", async () => {
    const providers = createProviders({ body: { messages: "{{ messages | dump }}" } });
    const tests = createTests({ messages: [...HISTORY, { role: "user", content: "How much?" }] });
    expect(await importFile({ providers, tests })).toMatchObject({
      targets: [{ body: { messages: "{{messages}}" } }],
      cases: [{ script: { history: HISTORY, turns: [{ ask: "How much?" }] } }],
    });
  });

  test.each([
    ["it is not a list of", MODEL, "They talked about tea."],
    ["neither the prompt nor the request sends it", createProviders({ body: { q: "{{prompt}}" } }), HISTORY],
  ])("is noted and tagged if %s", async (message, providers, chatHistory) => {
    const tests = createTests({ chatHistory, question: "How much?" });
    const { cases, output } = await importFile({ providers, prompts: ["{{question}}"], tests });
    expect(cases).toMatchObject([{ tags: ["import-todo"] }]);
    expect(output).toContain(`the variable "chatHistory": ${message}`);
  });

  const CHAT = `[{% for turn in _conversation %}{"role": "user", "content": "{{turn.input}}"}, {"role": "assistant", "content": "{{turn.output}}"},{% endfor %}{"role": "user", "content": "{{question}}"}]`;
  const TRANSCRIPT = "{% for turn in _conversation %}{{turn.input}}\n{{turn.output}}\n{% endfor %}User: {{question}}";
  const HTTP = createProviders({ body: { input: "{{prompt}}" } });
  test.each([
    [CHAT, MODEL],
    [CHAT, HTTP],
    [TRANSCRIPT, MODEL],
    [TRANSCRIPT, HTTP],
  ])(
    "in _conversation makes a case of each conversation, with each turn's checks (%#)",
    async (template, providers) => {
      const tests = [["A1", "a"], ["B1", "b"], ["A2", "a"], ["C1"], ["C2"]].map(([question, conversationId]) => ({
        vars: { question },
        metadata: { conversationId },
        assert: [{ type: "contains", value: `{{question}}!` }],
      }));
      const { cases, questions, output } = await importFile({ providers, prompts: [template], tests });
      expect(questions).toEqual(["A1 / A2", "B1", "C1 / C2"]);
      expect(cases[0].script.turns.map((turn) => turn.expect.matches)).toEqual([["A1!"], ["A2!"]]);
      expect(output).toContain("now the turns of one case");
      expect(output).not.toMatch(/conversationId|a whole test/);
    },
  );

  test("in _conversation is split at the limit of turns", async () => {
    const tests = createTests(...Array.from({ length: 52 }, (_, index) => ({ question: `Q${index}` })));
    const { cases, output } = await importFile({ providers: MODEL, prompts: [CHAT], tests });
    expect(cases.map(({ script }) => script.turns.length)).toEqual([50, 2]);
    expect(output).toMatch(/a case has at most 50\s+\S+ \(test 51\)/);
  });
});

describe("tests with no prompt", () => {
  const importCsv = (text: string, prompt?: string) => importFile(text, { name: "old.csv", prompt });

  test.each([
    "tier,customer\nfree,How much is it?",
    "question_id,message_type,user_input\n1,free,How much is it?",
    "system_prompt,Question\nBe kind,How much is it?",
  ])("ask the question of %j", async (text) => {
    expect((await importCsv(text)).questions).toEqual(["How much is it?"]);
  });

  test("get advice that asks the sentences when it is followed", async () => {
    const text =
      "tier,what they say,expected answer\nfree,Cancel my plan,It is cancelled as of today\npro,I need an invoice,Here";
    const error = await importCsv(text).catch(String);
    const [, prompt] = /--prompt "(.*)"/.exec(error);
    expect((await importCsv(text, prompt)).questions).toEqual(["Cancel my plan", "I need an invoice"]);
  });

  test("get no advice to ask a label", async () => {
    await expect(importCsv("tier,region\nfree,eu\npro,us")).rejects.toThrow("None holds sentences");
  });
});

describe("a provider", () => {
  const importProvider = (provider, vars = {}) =>
    importFile({ providers: [provider], prompts: ["{{q}}"], tests: createTests({ q: "Hi", ...vars }) });

  test("keeps a default, and notes a filter on the question", async () => {
    const body = { q: "{{ prompt | lower }}", a: '{{ x | default("a") }}', b: '{{ y | default("b") | upper }}' };
    const { targets, output } = await importProvider(createProviders({ body })[0], { y: "own" });
    expect(targets[0].body).toEqual({ q: "{{message}}", a: "a", b: "OWN" });
    expect(output).toContain('filter "lower" is not applied');
    expect(output).not.toContain("sent empty");
  });

  test("whose request depends on the question's content is not guessed at", async () => {
    const body = { q: "{{prompt}}", long: "{{ prompt.length > 9 }}" };
    expect((await importProvider(createProviders({ body })[0])).output).toContain('depends on the content of "prompt"');
  });

  test.each([
    [
      `n8n:${URL}`,
      {},
      { body: { prompt: "{{message}}" }, reply: { text: expect.arrayContaining(["$.output", "$[0].output"]) } },
    ],
    [
      {
        id: "n8n",
        config: { url: URL, body: { chatInput: "{{prompt}}" }, sessionField: "chatId", transformResponse: "json.a" },
      },
      { sessionId: "s1" },
      { body: { chatInput: "{{message}}", chatId: "{{session}}" }, reply: { text: ["$.a"] } },
    ],
    [{ id: `n8n:${URL}`, config: { method: "get" } }, {}, { url: `${URL}?prompt={{message}}`, method: "GET" }],
    [`webhook:${URL}`, {}, { body: { prompt: "{{message}}" }, reply: { text: ["$.output"] } }],
  ])("%j becomes a target", async (provider, vars, expected) => {
    expect((await importProvider(provider, vars)).targets).toMatchObject([{ url: URL, ...expected }]);
  });

  test.each([
    ["JSON.stringify(json)", ["$"], "whole response as it was sent"],
    ["(data) => JSON.stringify(data, null, 2)", ["$"], "whole response as it was sent"],
    ["JSON.stringify(json.data)", ["$"], "transformResponse is code"],
    ["file://parse.js", ["$"], "until reply.text is set"],
    ["json.a.trim()", ["$.a"], "is a guess"],
    ["json.a || json.b?.c", ["$.a", "$.b.c"], undefined],
    ["(data) => ({ output: data.a[0] })", ["$.a[0]"], undefined],
    ["function (json, text) { return json.a; }", ["$.a"], undefined],
  ])("with transformResponse %s reads %j", async (transformResponse, paths, message) => {
    const { targets, output } = await importProvider(
      createProviders({ body: { q: "{{prompt}}" }, transformResponse })[0],
    );
    expect(targets[0].reply.text).toEqual(paths);
    if (message) expect(output).toContain(message);
    else expect(output).not.toContain("Not carried over");
  });
});

test.each([
  ["tests:\n- vars:\n    a: b\n    question: file://gone.txt", "old.yaml:4 (test 1)"],
  ["defaultTest:\n  vars:\n    a: file://gone.txt\ntests: [{ vars: { question: a } }]", "old.yaml:3"],
  ["tests:\n- description: a\n  vars: file://gone.yaml", "old.yaml:3 (test 1)"],
  ["description: a\ntests: file://gone.csv", "old.yaml:2"],
  ["tests: [{ vars: { question: a } }]\nprompts: file://gone.txt", "old.yaml:2"],
  ["tests:\n- vars: { question: a }\n  assert:\n  - { type: equals, value: 'file://gone.txt' }", "old.yaml:4 (test 1)"],
  ["tests:\n- vars: { question: a }\n  assert:\n  - $ref: gone.yaml#/a", "old.yaml:4"],
])("a missing file is reported at its reference (%#)", async (text, location) => {
  await expect(importFile(text)).rejects.toThrow(`${location}: There is no `);
});

test("lint fails on a placeholder case, and mentions a partly imported one", async () => {
  const script = { type: "javascript", value: "true" };
  const tests = [
    { vars: { question: "One?" }, assert: [script] },
    { vars: { question: "Two?" }, assert: [script, ...CHECK] },
  ];
  const { notes } = await lintProject((await importFile({ tests })).config, [], 0);
  expect(notes.filter(({ rule }) => rule === "import-todo")).toMatchObject([
    { level: "error", message: expect.stringContaining("one: fails every run") },
    { level: "advice", message: expect.stringContaining("1 case, such as two, was imported only in part") },
  ]);
});
