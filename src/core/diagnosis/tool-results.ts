// Reads a tool call's result, under the keys that servers commonly use.
import type { ToolCall } from "../checks/reply.ts";
import { isRecord, listStrings, parseJson } from "../json.ts";

const RESULT_KEYS = ["result", "output", "observation", "toolOutput", "tool_output", "response", "content"];
const ERROR_KEYS = ["errorText", "error", "errors", "error_message", "errorMessage", "exception"];
const ERROR_TEXT = /^\s*(tool (invoke |call |execution )?)?(\w*error|\w*exception|traceback)\b/i;

export function getToolResult(call: ToolCall): unknown {
  const result = RESULT_KEYS.map((key) => call[key]).find((value) => value !== undefined && value !== null);
  return typeof result === "string" ? (parseJson(result) ?? result) : result;
}

function findError(value: unknown): string | undefined {
  if (typeof value === "string") return ERROR_TEXT.test(value) ? value : undefined;
  if (!isRecord(value)) return undefined;
  const message = ERROR_KEYS.map((key) => listStrings(value[key]).join(" ").trim()).find(Boolean);
  if (message) return message;
  const status = [value.status, value.state, value.statusCode].find((field) =>
    /^((output-)?error|failed|failure|5\d\d)$/i.test(String(field)),
  );
  if (status) return String(status);
  return [value.isError, value.is_error, value.error].includes(true) ? "error" : undefined;
}

/** The error that the call or its result reports, if any. */
export const findToolError = (call: ToolCall): string | undefined => findError(getToolResult(call)) ?? findError(call);
