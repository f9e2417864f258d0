import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadProject } from "../src/cli/project/load.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

const KEY = "canary-7Hq2Zx9Lm4";

function writeWithoutConfig(files) {
  const directory = writeProject({ config: "", files });
  rmSync(join(directory, "mihenk.yaml"));
  return directory;
}

test("an imported config runs, keeps its verdicts, lists what it lost and holds no credential", async () => {
  const bot = await startBot(({ message }) => message);
  const directory = writeWithoutConfig({
    "more.csv": "Prices\nq;__expected1;__expected2\nPrice 1850;contains:850;\nNote: a;Note: a;not-icontains:NOTE\n",
    "q.txt": "Hello from a file\n",
    "promptfooconfig.yaml": `
prompts: ["{{q}}"]
providers:
  - id: ${bot.url}/chat?key=${KEY}
    config:
      method: POST
      headers: { Content-Type: application/json, Authorization: "Bearer {{env.SHOP_TOKEN}}" }
      body: '{"message": {{prompt | dump}}, "n": 1}'
      transformResponse: json.answer
shared: { hello: { type: starts-with, value: Hello } }
defaultTest: { assert: [{ type: latency, threshold: 60000 }] }
tests:
  - { vars: { q: [Hello "you", hello] }, assert: [{ $ref: "#/shared/hello" }] }
  - { vars: { q: file://q.txt }, assert: [{ type: assert-set, assert: [{ type: not-contains-all, value: [file, x] }] }] }
  - { vars: { q: code }, assert: [{ type: javascript, value: "true" }, { type: not-contains, value: ${KEY} }] }
  - file://more.csv
`,
  });
  const imported = await runCli(directory, ["import", "promptfooconfig.yaml"]);
  expect(imported.status, imported.stderr).toBe(0);
  const written = ["mihenk.yaml", "cases/promptfoo.yaml"]
    .map((name) => readFileSync(join(directory, name), "utf8"))
    .join("");
  expect(written + imported.stdout).not.toContain(KEY);
  for (const text of [written, imported.stdout])
    expect(text).toMatch(/the assertion javascript.*\s+promptfooconfig.yaml:15 \(test 3\)/);
  const run = await runCli(directory, ["run", "--format", "json"], { BOT_KEY: KEY, SHOP_TOKEN: "shop-token" });
  expect(
    Object.fromEntries(JSON.parse(run.stdout).runs[0].results.map((result) => [result.case, result.outcome])),
  ).toEqual({
    "hello-you": "pass",
    hello: "fail",
    "hello-from-a-file": "pass",
    code: "fail",
    "price-1850": "pass",
    "note-a": "fail",
  });
  expect(bot.requests[0]).toMatchObject({ path: `/chat?key=${KEY}`, body: { n: 1 } });
  expect((await runCli(directory, ["import", "promptfooconfig.yaml"])).stderr).toContain("already exists");
});

test("a project with a config still loads, and the output lists the targets to add", async () => {
  const buildProvider = (label) => ({ id: `https://${label}.example`, label, config: { body: { m: "{{q}}" } } });
  const directory = writeProject({
    config: { targets: { own: createBotTarget({ url: "https://own.example" }) } },
    files: {
      "old.json": JSON.stringify({
        providers: [buildProvider("a"), buildProvider("b")],
        tests: [{ vars: { q: "Hi" } }],
      }),
    },
  });
  expect((await runCli(directory, ["import", "old.json"])).stdout).toContain("url: https://b.example");
  expect((await loadProject(join(directory, "mihenk.yaml"))).suites.map(({ name }) => name)).toEqual([
    "old-a",
    "old-b",
  ]);
});

test("a syntax error does not quote the file", async () => {
  const { status, stderr } = await runCli(writeWithoutConfig({ "a.yaml": `key: ${KEY}\n  b: [` }), [
    "import",
    "a.yaml",
  ]);
  expect(status).toBe(2);
  expect(stderr).not.toContain(KEY);
});

const CHAT = '[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"},{"role":"user","content":Q}]';
const chatPrompts = [CHAT.replace("Q", '"1 {{q}}"'), CHAT.replace("Q", "{{ q | dump }}")];

test("each prompt is sent in the shape that promptfoo sent it in", async () => {
  const bot = await startServer(() => ({ answer: "OK" }));
  const providers = [{ id: bot.url, config: { body: { input: "{{prompt}}" }, transformResponse: "json.answer" } }];
  const directory = writeWithoutConfig({
    "old.json": JSON.stringify({ prompts: ["Say {{q}}", ...chatPrompts], providers, tests: [{ vars: { q: "x" } }] }),
  });
  expect((await runCli(directory, ["import", "old.json"])).stdout).toContain("others for lists of messages");
  expect((await runCli(directory, ["run"])).status).toBe(0);
  const sent = bot.requests.map(({ body }) => body.input);
  expect(sent).toHaveLength(3);
  expect(sent).toEqual(
    expect.arrayContaining(["Say x", ...['"1 x"', '"x"'].map((last) => JSON.parse(CHAT.replace("Q", last)))]),
  );
});

test("a conversation is imported although its provider is not", async () => {
  const old = { prompts: chatPrompts, providers: ["openai:gpt-5"], tests: [{ vars: { q: "x" } }] };
  const { stdout } = await runCli(writeWithoutConfig({ "old.json": JSON.stringify(old) }), ["import", "old.json"]);
  expect(stdout).toContain("Imported 2 cases");
});

test.each([
  [{ q: "{{prompt}}", id: "{{id}}", tags: "{{tags}}", page: "{{ page | dump }}" }, "42"],
  ['{"q": {{ prompt | dump }}, "id": {{id}}, "tags": {{tags}}, "page": {{ page | dump }}}', 42],
])("a body's other values keep the types that promptfoo gave them (%#)", async (body, id) => {
  const config = { body, headers: { "Content-Type": "application/json" } };
  const tests = [{ vars: { q: "x", id: 42, tags: '["a"]', page: { n: 1 } } }];
  const directory = writeWithoutConfig({
    "old.json": JSON.stringify({ prompts: ["{{q}}"], providers: [{ id: "https://bot.example", config }], tests }),
  });
  await runCli(directory, ["import", "old.json"]);
  const { targets } = (await loadProject(join(directory, "mihenk.yaml"))).config;
  expect(targets.bot.body).toEqual({ q: "{{message}}", id, tags: ["a"], page: { n: 1 } });
});
