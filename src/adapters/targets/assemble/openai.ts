import { isRecord } from "../../../core/json.ts";
import { extractMessageReasoning, splitContent } from "../content-blocks.ts";
import { findCutOffReason } from "../cut-off.ts";
import { stringifyValue } from "../excerpt.ts";
import { type Assembler, type JsonObject, toJsonObject, toJsonObjects, toStringOrEmpty } from "./assembler.ts";

type ToolCall = { id: string; function: { name: string; arguments: string } };

/** The keys of a delta whose values are concatenated over the stream. */
const CHUNKED_KEYS = new Set(["content", "refusal", "reasoning", "tool_calls", "function_call"]);

/** A message or delta has its calls under `tool_calls`, or one under the deprecated `function_call`. */
const listToolCalls = ({ tool_calls, function_call }: JsonObject): JsonObject[] =>
  isRecord(function_call) ? [{ function: function_call }] : toJsonObjects(tool_calls);

/** Gives a message one form: all that the customer sees in `content`, and reasoning in `reasoning_content`. */
function normalizeMessage(message: JsonObject): JsonObject {
  const { text, reasoning } = splitContent(message.content);
  const content = [text, toStringOrEmpty(message.refusal)].filter(Boolean).join("\n");
  return {
    ...message,
    ...((content || Array.isArray(message.content)) && { content }),
    ...(isRecord(message.function_call) && { tool_calls: listToolCalls(message) }),
    reasoning_content: reasoning || extractMessageReasoning(message),
  };
}

export const chatCompletionsAssembler: Assembler = {
  stream(events) {
    const reply: JsonObject = {};
    const message: JsonObject = { content: null };
    const calls: ToolCall[] = [];
    const callsByIndex = new Map<unknown, ToolCall>();
    let finishReason = "";
    let reasoning = "";
    for (const event of events) {
      for (const key in event) reply[key] = event[key] ?? reply[key] ?? null;
      const choice = toJsonObjects(event.choices).find(({ index }) => !index) ?? {};
      finishReason ||= toStringOrEmpty(choice.finish_reason);
      const delta = toJsonObject(choice.delta);
      for (const key in delta) if (delta[key] !== null && !CHUNKED_KEYS.has(key)) message[key] = delta[key] ?? null;
      const { text, reasoning: blockReasoning } = splitContent(delta.content);
      if (text) message.content = toStringOrEmpty(message.content) + text;
      if (delta.refusal) message.refusal = toStringOrEmpty(message.refusal) + toStringOrEmpty(delta.refusal);
      reasoning += blockReasoning || extractMessageReasoning(delta);
      for (const { index, id, function: fragment } of listToolCalls(delta)) {
        let call = callsByIndex.get(index);
        // Some compatible servers give every call the index 0, or none.
        if (!call || (id && id !== call.id)) {
          call = { id: toStringOrEmpty(id), function: { name: "", arguments: "" } };
          calls.push(call);
          callsByIndex.set(index, call);
        }
        call.function.name ||= toStringOrEmpty(toJsonObject(fragment).name);
        call.function.arguments += stringifyValue(toJsonObject(fragment).arguments ?? "");
      }
    }
    const choice = {
      finish_reason: finishReason,
      message: { ...message, reasoning_content: reasoning, tool_calls: calls },
    };
    // Some compatible servers leave [DONE] out.
    return { reply: { ...reply, choices: [choice] }, isComplete: finishReason !== "" };
  },
  finish(reply) {
    if (!isRecord(reply)) return reply;
    const choices = toJsonObjects(reply.choices).map((choice) =>
      isRecord(choice.message) ? { ...choice, message: normalizeMessage(choice.message) } : choice,
    );
    return { ...reply, choices, cutOff: findCutOffReason(reply) };
  },
};

const UNFINISHED_STATUSES = ["incomplete", "cancelled", "queued", "in_progress"];

export const responsesAssembler: Assembler = {
  stream(events) {
    const last = events
      .map((event) => (isRecord(event.data) ? event.data : event))
      .findLast(({ type }) => type === "response.completed" || type === "response.incomplete");
    return { reply: toJsonObject(last?.response), isComplete: last !== undefined };
  },
  finish(document) {
    const reply = toJsonObject(document);
    // A built-in tool has a type, such as web_search_call, and no name. Its passages are evidence already.
    const calls = toJsonObjects(reply.output)
      .filter(({ type }) => /_call$|^mcp_approval_request$/.test(toStringOrEmpty(type)))
      .map(({ results: _results, ...call }) => ({ name: toStringOrEmpty(call.type).replace(/_call$/, ""), ...call }));
    const unfinishedStatus = UNFINISHED_STATUSES.find((status) => status === reply.status);
    return { ...reply, calls, cutOff: findCutOffReason(reply) ?? unfinishedStatus ?? null };
  },
  // A web search never returns the pages that the model read, and a file search only on request.
  isEvidencePartial: ({ output }) =>
    toJsonObjects(output).some(
      ({ type, results }) => type === "web_search_call" || (type === "file_search_call" && !results),
    ),
};
