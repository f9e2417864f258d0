import { findCutOffReason } from "../cut-off.ts";
import { type Assembler, type JsonObject, toJsonObject, toStringOrEmpty } from "./assembler.ts";

/** The parts of the message, as the SDK's own client would hold them at the end of the stream. */
function assembleParts(events: JsonObject[]): JsonObject[] {
  const parts: JsonObject[] = [];
  const openParts = new Map<string, { part: JsonObject; index: number }>();
  const getOrCreatePart = (key: string, newPart: JsonObject): JsonObject => {
    const existing = openParts.get(key);
    if (existing && parts[existing.index] === existing.part) return existing.part;
    openParts.set(key, { part: newPart, index: parts.push(newPart) - 1 });
    return newPart;
  };
  let stepStart = 0;
  for (const event of events) {
    const type = toStringOrEmpty(event.type);
    const { id, toolCallId = null, input = null, output = null, errorText = null } = event;
    const getToolPart = (): JsonObject =>
      getOrCreatePart(`tool ${toolCallId}`, { type: `tool-${event.toolName}`, toolCallId });
    if (type === "start-step") stepStart = parts.push({ type: "step-start" });
    else if (type === "reset-step") parts.length = stepStart;
    else if (type === "text-start" || type === "reasoning-start") openParts.delete(`${type.split("-")[0]} ${id}`);
    else if (type === "text-delta" || type === "reasoning-delta") {
      const partType = type === "text-delta" ? "text" : "reasoning";
      // The data stream protocol has no ids: each step has one part of a type.
      const part = getOrCreatePart(`${partType} ${id ?? stepStart}`, { type: partType, text: "" });
      part.text += toStringOrEmpty(event.delta);
    } else if (type === "tool-input-available") Object.assign(getToolPart(), { state: "input-available", input });
    else if (type === "tool-input-error") Object.assign(getToolPart(), { state: "output-error", input, errorText });
    else if (type === "tool-output-error") Object.assign(getToolPart(), { state: "output-error", errorText });
    else if (type === "tool-output-available") Object.assign(getToolPart(), { state: "output-available", output });
    else if (type.startsWith("source-")) parts.push(event);
    else if (type.startsWith("data-") && !event.transient) {
      if (id === undefined) parts.push(event);
      else Object.assign(getOrCreatePart(`${type} ${id}`, {}), event);
    }
  }
  return parts;
}

export const aiSdkAssembler: Assembler = {
  stream(events) {
    // An output for a tool call from an earlier turn has no `toolName`.
    const parts = assembleParts(events).filter(({ type }) => type !== "tool-undefined");
    const filterPartsByType = (typePrefix: string): JsonObject[] =>
      parts.filter(({ type }) => toStringOrEmpty(type).startsWith(typePrefix));
    const id = events.find(({ type }) => type === "start")?.messageId ?? `reply-${events.length}`;
    const joinParts = (type: string): string =>
      filterPartsByType(type)
        .map(({ text }) => text)
        .join("\n");
    const reply = {
      text: joinParts("text"),
      reasoning: joinParts("reasoning"),
      cutOff: findCutOffReason(events.find(({ type }) => type === "abort") ?? events),
      tools: filterPartsByType("tool-").map(({ type, ...call }) => ({
        name: toStringOrEmpty(type).slice("tool-".length),
        ...call,
      })),
      data: filterPartsByType("data-"),
      sources: filterPartsByType("source-"),
      metadata: Object.fromEntries(events.flatMap((event) => Object.entries(toJsonObject(event.messageMetadata)))),
      // The SDK rejects a history that contains a tool call with no result, and providers reject unsigned reasoning.
      message: {
        id,
        role: "assistant",
        parts: parts.filter(({ type, state }) => state !== "input-available" && type !== "reasoning"),
      },
    };
    return { reply, isComplete: events.some(({ type }) => type === "finish" || type === "abort") };
  },
};
