import { extractMessageReasoning, splitContent } from "../content-blocks.ts";
import { findCutOffReason } from "../cut-off.ts";
import { type Assembler, type JsonObject, toJsonObject, toJsonObjects, toStringOrEmpty } from "./assembler.ts";

const getMessageRole = (message: JsonObject | undefined): string => toStringOrEmpty(message?.type ?? message?.role);
const isBotMessage = (message: JsonObject | undefined): boolean =>
  ["ai", "assistant", "AIMessageChunk"].includes(getMessageRole(message));

function splitMessage({ content, additional_kwargs }: JsonObject): { text: string; reasoning: string } {
  const { text, reasoning } = splitContent(content);
  const providerFields = toJsonObject(additional_kwargs);
  return {
    text: text || toStringOrEmpty(providerFields.refusal),
    reasoning: reasoning || extractMessageReasoning(providerFields),
  };
}

/** A node can add user messages of its own, so the last one is only the fallback for a rewritten `question`. */
function findQuestionIndex(messages: JsonObject[], question?: string): number {
  const isUserMessage = (message: JsonObject): boolean => ["human", "user"].includes(getMessageRole(message));
  const index = messages.findLastIndex((message) => isUserMessage(message) && splitMessage(message).text === question);
  return index >= 0 ? index : messages.findLastIndex(isUserMessage);
}

/** The state contains the entire thread. The current turn is the messages after the question. */
function extractCurrentTurn(state: JsonObject, question?: string): JsonObject {
  const threadMessages = toJsonObjects(state.messages);
  const messages = threadMessages.slice(findQuestionIndex(threadMessages, question) + 1);
  const botMessages = messages.filter(isBotMessage);
  const results = new Map(messages.map((message) => [message.tool_call_id ?? null, message.content ?? null]));
  const tools = botMessages
    .flatMap((message) => toJsonObjects(message.tool_calls))
    .map(({ id, type: _type, ...call }) => ({ ...call, output: (id && results.get(id)) ?? null }));
  const contents = botMessages.map(splitMessage);
  // Only the last message is the answer. Earlier ones come from other nodes, or precede a tool call.
  const reasoning = contents.flatMap(({ text, reasoning }, index) => [reasoning, index < contents.length - 1 && text]);
  const usages = botMessages
    .filter((message) => message.usage_metadata)
    .map((message) => toJsonObject(message.usage_metadata));
  const sumUsage = (key: string): number => usages.reduce((sum, usage) => sum + (Number(usage[key]) || 0), 0);
  return {
    messages,
    tools,
    reasoning: reasoning.filter(Boolean).join("\n\n"),
    cutOff: findCutOffReason(botMessages.at(-1)),
    ...(contents.length > 0 && { text: contents.at(-1)?.text ?? "" }),
    ...(usages.length > 0 && { inputTokens: sumUsage("input_tokens"), outputTokens: sumUsage("output_tokens") }),
  };
}

export const langgraphAssembler: Assembler = {
  stream(events) {
    const state: JsonObject = {};
    for (const { event, data } of events) if (event === "values") Object.assign(state, toJsonObject(data));
    const end = events.find(({ event }) => event === "end");
    const { status = "success" } = toJsonObject(end?.data);
    // Not every server sends an `end` event. Without one, the run is complete when the graph has answered.
    const last = toJsonObjects(state.messages).at(-1);
    const hasAnswered = (isBotMessage(last) && toJsonObjects(last?.tool_calls).length === 0) || !state.messages;
    return { reply: state, isComplete: "__interrupt__" in state || (end ? status === "success" : hasAnswered) };
  },
  finish: (state, question) => ({ ...toJsonObject(state), turn: extractCurrentTurn(toJsonObject(state), question) }),
  findToolsProblem(state, { reply }) {
    if (state.messages || !reply.tools?.includes("$.turn.tools[*]")) return undefined;
    return "__interrupt__" in state && !state.events
      ? 'The server returned the interrupt alone, which shows no tool calls. Set "stream: true".'
      : 'The graph\'s state has no "messages", so it shows no tool calls. Give reply.tools a JSONPath, or set it to false.';
  },
};
