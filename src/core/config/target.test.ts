import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseSource } from "./source.ts";
import { targetSchema } from "./target.ts";
import { rawTargetSchema, TARGET_TYPES } from "./target-keys.ts";

const minimalTarget = {
  url: "https://bot.example/chat",
  body: { message: "{{message}}" },
  reply: { text: "$.answer" },
};
const parseTarget = (keys) => parseSource(targetSchema, { data: { ...minimalTarget, ...keys }, locate: () => "file" });
const withReplyKeys = (keys) => ({ reply: { ...minimalTarget.reply, ...keys } });

test.each([
  [
    { body: { m: "{{message}}", h: "{{histroy}}" } },
    'body: has the unknown placeholder {{histroy}}. Did you mean "history"?',
  ],
  [{ body: { m: "{{message | upper}}" } }, "unknown placeholder {{message | upper}}"],
  [{ headers: { Authorization: "Bearer {{token}}" } }, "headers: has the unknown placeholder {{token}}"],
  [{ teardown: { path: "/{{message}}" } }, "teardown.path: has the unknown placeholder"],
  [{ setup: { path: "/{{token}}", save: { token: "$.t" } } }, "setup.path: has the unknown placeholder"],
  [{ setup: { sav: {} } }, 'Did you mean "save"?'],
  [{ setup: { save: { session: "$.id" } } }, 'cannot save "session"'],
  [{ body: { m: "hello" } }, "never sends the question"],
  [{ body: '{"m": {{message}}}' }, "is not valid JSON"],
  [{ method: "GET" }, "cannot be sent with GET"],
  [{ url: undefined }, 'needs "url" or "service"'],
  [{ url: "https://me:pw@bot.example" }, "holds a password"],
  [{ headers: { "X Y": "z" } }, "is not a header's name"],
  [{ stream: "true" }, "only applies to a preset"],
  [{ type: "dify", model: "m" }, "is not sent"],
  [{ type: "opnai" }, 'Did you mean "openai"?'],
  [{ price: { input: "1", output: "1" } }, "has no tokens to count"],
  [{ history: { replay: "true" } }, "needs a bot that keeps the conversation"],
  [{ rateLimit: "30/week" }, "such as 2/s or 30/m"],
  [{ reply: undefined }, "reply.text: is missing"],
  [withReplyKeys({ text: "answer" }), "must be a JSONPath"],
  [withReplyKeys({ evidence: "true" }), "has no path for it"],
  [withReplyKeys({ handoff: { tools: "transfer" } }), "needs reply.tools"],
  [withReplyKeys({ handoff: { phrase: "agent" } }), 'Did you mean "phrases"?'],
  [withReplyKeys({ format: "json", end: "[DONE]" }), "marks the end of a stream"],
  [withReplyKeys({ save: { chat: "$.id" } }), "no request sends it"],
])("%j is refused at load", (keys, message) => {
  expect(() => parseTarget(keys)).toThrow(message);
});

test("a rate limit is read as requests a second", () => {
  expect(["2", "2/s", "30/m", "30 / min", "1800/h"].map((rateLimit) => parseTarget({ rateLimit }).rateLimit)).toEqual([
    2, 2, 0.5, 0.5, 0.5,
  ]);
});

test("a value of any wrong shape is refused or read, and never crashes the loader", async () => {
  const value = fc.oneof(
    fc.constantFrom("true", "false", "", "$.a", "{{x}}", ["$.a"], { path: "/a" }),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const generateKeys = ({ shape }) => fc.dictionary(fc.constantFrom(...Object.keys(shape)), value, { maxKeys: 2 });
  const rawTarget = fc.tuple(
    fc.constantFrom(...TARGET_TYPES),
    generateKeys(rawTargetSchema.shape.reply.unwrap()),
    generateKeys(rawTargetSchema),
  );
  await fc.assert(
    fc.property(rawTarget, ([type, reply, keys]) => {
      expect(() => targetSchema.safeParse({ ...minimalTarget, type, ...withReplyKeys(reply), ...keys })).not.toThrow();
    }),
    { seed: 1, numRuns: 2000 },
  );
});
