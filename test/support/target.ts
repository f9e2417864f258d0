import { createTarget } from "../../src/adapters/targets/index.ts";
import { targetSchema } from "../../src/core/config/target.ts";
import { createSystemRuntime } from "../../src/core/runtime.ts";
import { createSecrets } from "../../src/core/secrets/secrets.ts";

/** Creates a target from `rawConfig`, as one invocation does. `admitted` counts the calls to `admit`. */
export function connectTarget(rawConfig, env = {}, overrides = {}) {
  const config = JSON.parse(JSON.stringify(targetSchema.parse(rawConfig)));
  const target = createTarget({ ...createSystemRuntime(createSecrets(config, env)), ...overrides }, config);
  const connection = {
    traits: target.traits,
    admitted: 0,
    open: (state) => target.open({ runId: "run-1", state, admit: async () => void connection.admitted++ }),
  };
  return connection;
}

/** Runs a whole conversation, and returns its last reply. */
export async function runTestConversation(
  rawConfig,
  questions = ["Hi"],
  { env, history: scripted = [], runtime } = {},
) {
  const conversation = connectTarget(rawConfig, env, runtime).open();
  let history = await conversation.begin(scripted);
  let reply = null;
  for (const content of questions) {
    reply = await conversation.ask(content, history);
    history = [...history, { role: "user", content }, { role: "assistant", content: reply.text }];
  }
  await conversation.end();
  return reply;
}

export const createStreamResponse = (text, type = "text/event-stream") =>
  new Response(text, { headers: { "content-type": type } });

/** Text is sent as it is, and anything else as an event's JSON data. */
export const createSseResponse = (events) =>
  createStreamResponse(
    events.map((event) => `${typeof event === "string" ? event : `data: ${JSON.stringify(event)}`}\n\n`).join(""),
  );

export const createNdjsonResponse = (events, type = "application/json") =>
  createStreamResponse(
    events.map((event) => `${typeof event === "string" ? event : JSON.stringify(event)}\n`).join(""),
    type,
  );

export const createPlainTarget = (server, overrides = {}) => ({
  url: `${server.url}/chat`,
  body: { message: "{{message}}" },
  reply: { text: "$.answer" },
  ...overrides,
});
