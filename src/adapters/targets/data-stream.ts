// The AI SDK's data stream protocol, up to version 4: one `CODE:JSON` line for each part, such as `0:"text"`.
import type { Json } from "../../core/json.ts";
import { type JsonObject, toJsonObject } from "./assemble/assembler.ts";
import type { BoundedParser } from "./bounded-json.ts";

/** No SSE field has a name of one character. */
export const DATA_STREAM_PREFIX = /^[\da-k]:/;

/** Converts a part to its equivalent in the current protocol, so that one assembler reads both. */
function toUiMessageChunk(code: string, data: Json): JsonObject {
  const { toolCallId = null, toolName = null, args = null, result = null, finishReason = null } = toJsonObject(data);
  if (code === "0") return { type: "text-delta", delta: data };
  if (code === "g") return { type: "reasoning-delta", delta: data };
  if (code === "2") return { type: "data-stream", data, transient: true };
  if (code === "3") return { type: "error", errorText: data };
  if (code === "8") return { type: "message-annotations", data };
  if (code === "9") return { type: "tool-input-available", toolCallId, toolName, input: args };
  if (code === "a") return { type: "tool-output-available", toolCallId, output: result };
  if (code === "f") return { type: "start-step" };
  if (code === "h") return { ...toJsonObject(data), type: "source-url" };
  if (code !== "d") return { type: `part-${code}`, data };
  const { promptTokens: inputTokens = null, completionTokens: outputTokens = null } = toJsonObject(
    toJsonObject(data).usage,
  );
  return { type: "finish", finishReason, messageMetadata: { usage: { inputTokens, outputTokens } } };
}

export function parseDataStreamLine(line: string, parser: BoundedParser): Json | undefined {
  const data = DATA_STREAM_PREFIX.test(line) ? parser.parse(line.slice(2)) : undefined;
  return data === undefined ? undefined : toUiMessageChunk(line.charAt(0), data);
}
