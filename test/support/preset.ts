import { startServer } from "./server.ts";
import { runTestConversation } from "./target.ts";

/** Runs a conversation with a preset against `handler`, and returns the last reply and all requests. */
export async function askPreset(type, handler, { path = "", questions, history, ...keys } = {}) {
  const server = await startServer(handler);
  const reply = await runTestConversation({ type, url: server.url + path, ...keys }, questions, { history });
  return { reply, requests: server.requests };
}
export const listToolNames = ({ tools }) => tools.map(({ name }) => name);
