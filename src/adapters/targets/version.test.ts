import { expect, test } from "vitest";
import { askPreset } from "../../../test/support/preset.ts";
import { startServer } from "../../../test/support/server.ts";
import { runTestConversation } from "../../../test/support/target.ts";

test.each([
  ["$.build", "42"],
  ["header:X-Version", "v7"],
  [["$.missing", "header:x-version"], "v7"],
  ["$.missing", undefined],
  ["$.meta", undefined],
  ["$.long", `${"v".repeat(99)}…`],
  ["$.echo", expect.not.stringContaining("canary")],
])("reply.version %j", async (version, expected) => {
  const body = { answer: "OK", build: 42, meta: {}, long: "v".repeat(500), echo: "canary-7f3a9c2e41" };
  const { url } = await startServer(() => Response.json(body, { headers: { "x-version": "v7" } }));
  const target = {
    url,
    headers: { "X-Key": "${KEY}" },
    body: { q: "{{message}}" },
    reply: { text: "$.answer", version },
  };
  expect((await runTestConversation(target, ["Hi"], { env: { KEY: body.echo } })).version).toEqual(expected);
});

const completion = { model: "m-1", choices: [{ message: { content: "OK" }, finish_reason: "stop" }] };
const createStream = (events) =>
  new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""), {
    headers: { "content-type": "text/event-stream" },
  });

test.each([
  ["openai", {}, () => completion],
  [
    "openai",
    { stream: true },
    () => createStream([{ model: "m-1", choices: [{ delta: { content: "OK" }, finish_reason: "stop" }] }]),
  ],
  ["openai", { api: "responses" }, () => ({ model: "m-1", output: [{ type: "message", content: [{ text: "OK" }] }] })],
  [
    "ai-sdk",
    {},
    () =>
      createStream([
        { type: "text-delta", id: "1", delta: "OK" },
        { type: "finish", messageMetadata: { model: "m-1" } },
      ]),
  ],
  [
    "langgraph",
    { path: "/runs/wait" },
    () => ({ messages: [{ type: "ai", content: "OK", response_metadata: { model_name: "m-1" } }] }),
  ],
])("the preset %s with %j maps the served model", async (type, keys, handler) => {
  expect((await askPreset(type, handler, keys)).reply.version).toBe("m-1");
});

test("version: false turns the preset's path off", async () => {
  expect((await askPreset("openai", () => completion, { reply: { version: false } })).reply).not.toHaveProperty(
    "version",
  );
});
