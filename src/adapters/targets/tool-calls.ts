import type { ToolCall } from "../../core/checks/reply.ts";
import { TrialError } from "../../core/errors.ts";
import { isRecord, type Json } from "../../core/json.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";
import { type JsonObject, toJsonObject } from "./assemble/assembler.ts";
import { type BoundedParser, createBoundedParser, decodeJsonString } from "./bounded-json.ts";
import { formatExcerpt } from "./excerpt.ts";

const NAME_KEYS = ["name", "tool", "toolName", "tool_name"];
const INPUT_KEYS = ["input", "args", "arguments", "toolInput", "tool_input", "parameters", "params", "inputs"];
/** Keys under which a server nests a call's name and input. */
const ENVELOPE_KEYS = ["function", "action", "custom", "functionCall", "function_call"];

const findToolName = (call: JsonObject): Json | undefined =>
  NAME_KEYS.map((key) => call[key]).find((name) => typeof name === "string");

function parseInput(rawInput: Json, key: string, name: string, parser: BoundedParser): Json {
  // A call with no arguments is streamed as an empty string.
  if (rawInput === "") return {};
  const input = decodeJsonString(rawInput, parser) ?? null;
  // Dify keys the inputs of one step by tool name.
  const ownInput = key === "tool_input" && isRecord(input) ? decodeJsonString(input[name], parser) : undefined;
  return isRecord(ownInput) ? ownInput : input;
}

/** Moves the name and the input to `name` and `input`, and keeps all other properties. */
function toToolCall(item: Json, secrets: Secrets, parser: BoundedParser): ToolCall {
  const call: JsonObject = isRecord(item) ? { ...item } : { name: item };
  const envelopeKey = ENVELOPE_KEYS.find((key) => findToolName(toJsonObject(call[key])) !== undefined);
  // LangChain's `log` and `messageLog` repeat the input.
  const { log: _log, messageLog: _messageLog, ...envelope } = toJsonObject(envelopeKey && call[envelopeKey]);
  if (envelopeKey) call[envelopeKey] = envelope;
  const name = findToolName(call) ?? findToolName(envelope);
  if (typeof name !== "string")
    throw new TrialError(
      "config",
      `A tool call has no name: ${formatExcerpt(item, secrets)}. Point reply.tools at names, or at objects with a "name".`,
    );
  if (call.input === null) delete call.input;
  for (const holder of [call, envelope]) {
    const inputKey = INPUT_KEYS.find((key) => (holder[key] ?? null) !== null);
    if (inputKey === undefined) continue;
    const input = parseInput(holder[inputKey] ?? null, inputKey, name, parser);
    delete holder[inputKey];
    return { ...call, name, input };
  }
  return { ...call, name };
}

export function toToolCalls(items: Json[], secrets: Secrets): ToolCall[] {
  const parser = createBoundedParser();
  return items.map((item) => toToolCall(item, secrets, parser));
}
