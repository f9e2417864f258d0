import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { serve } from "@hono/node-server";
import { parseJson } from "../../src/core/json.ts";
import { cleanUp } from "./cleanup.ts";

const requestHandlersByOrigin = new Map();

/** A `fetch` that passes the request to a server of `startServer` without a socket. */
export async function fetchInProcess(input, init) {
  const request = new Request(input, init);
  const handleRequest = requestHandlersByOrigin.get(new URL(request.url).origin);
  if (!handleRequest) throw new TypeError(`No test server has the URL ${request.url}.`);
  const { signal } = init ?? request;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason));
    handleRequest(request).then(resolve, reject);
  });
}

/**
 * A real HTTP server on loopback. `server.handler` gets `{ method, path, headers, text, body }` and returns a
 * Response, or any other value to send as JSON; it may be replaced at any time. `server.requests` records all calls.
 */
export async function startServer(handler) {
  const server = { url: "", handler, requests: [], open: 0, maxOpen: 0 };

  async function handleRequest(request) {
    const text = await request.text();
    const { pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const call = { method, path: pathname + search, headers, text, body: parseJson(text) };
    server.requests.push(call);
    server.maxOpen = Math.max(server.maxOpen, ++server.open);
    try {
      const answer = await server.handler(call);
      // Yields to the event loop, so that concurrent in-process calls overlap.
      await setImmediate();
      return answer instanceof Response ? answer : Response.json(answer);
    } finally {
      server.open -= 1;
    }
  }

  const listener = serve({ port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false, fetch: handleRequest });
  await once(listener, "listening");
  server.url = `http://127.0.0.1:${listener.address().port}`;
  requestHandlersByOrigin.set(server.url, handleRequest);
  cleanUp(() => {
    requestHandlersByOrigin.delete(server.url);
    listener.close();
    listener.closeAllConnections();
  });
  return server;
}

/** A bot for `createBotTarget`. `answer` gets `{ message, history, session }` and returns text, reply fields or a Response. */
export async function startBot(answer = () => "OK") {
  const bot = await startServer(async ({ body }) => {
    const reply = await bot.answer(body);
    if (reply instanceof Response) return reply;
    return {
      sources: [],
      tools: [],
      cards: [],
      handoff: false,
      ...(typeof reply === "string" ? { answer: reply } : reply),
    };
  });
  return Object.assign(bot, { answer });
}

export const createBotTarget = (bot, overrides = {}) => ({
  url: `${bot.url}/chat`,
  body: { message: "{{message}}", history: "{{history}}", session: "{{session}}" },
  reply: { text: "$.answer", evidence: "$.sources[*]", tools: "$.tools[*]", cards: "$.cards[*]", handoff: "$.handoff" },
  testMode: true,
  ...overrides,
});
