// Parsed JSON can take 20 times the memory of its text, so the limits are checked on the text, before `JSON.parse`.
import { TrialError } from "../../core/errors.ts";
import { type Json, parseJson } from "../../core/json.ts";

const MAX_DEPTH = 100;
/** About 30,000 tokens of an OpenAI stream. */
const MAX_VALUE_COUNT = 500_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = Array.from('"\\,[]{}', (char) =>
  char.charCodeAt(0),
);

export const createLimitError = (problem: string): TrialError =>
  new TrialError("target", `The response ${problem}. Have the bot return less.`);

function findClosingQuote(text: string, openingIndex: number): number {
  for (let index = text.indexOf('"', openingIndex + 1); index >= 0; index = text.indexOf('"', index + 1)) {
    let backslashCount = 0;
    while (text.charCodeAt(index - backslashCount - 1) === BACKSLASH) backslashCount += 1;
    if (backslashCount % 2 === 0) return index;
  }
  return text.length;
}

/** Counts the array items and object members in `text`, and an empty array or object as one. Stops past `maxCount`. */
function countNestedValues(text: string, maxCount: number): number {
  let count = 0;
  let depth = 0;
  for (let index = 0; index < text.length && count <= maxCount; index += 1) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) index = findClosingQuote(text, index);
    else if (code === COMMA) count += 1;
    else if (code === CLOSE_BRACKET || code === CLOSE_BRACE) depth -= 1;
    else if (code === OPEN_BRACKET || code === OPEN_BRACE) {
      count += 1;
      depth += 1;
      if (depth > MAX_DEPTH) throw createLimitError(`is nested more than ${MAX_DEPTH} levels deep`);
    }
  }
  return count;
}

/** Parses the JSON texts of one response, which share `MAX_VALUE_COUNT`. Throws a `TrialError` past a limit. */
export interface BoundedParser {
  /** Returns undefined if `text` is not JSON. */
  parse(text: string): Json | undefined;
}

export function createBoundedParser(): BoundedParser {
  let remainingCount = MAX_VALUE_COUNT;
  return {
    parse(text) {
      if (/^\s*[[{]/.test(text)) remainingCount -= countNestedValues(text, remainingCount);
      if (remainingCount < 0)
        throw createLimitError(`has more than ${MAX_VALUE_COUNT.toLocaleString("en")} JSON values`);
      return parseJson(text);
    },
  };
}

/** Decodes a string that holds a JSON object or array. Returns any other value unchanged. */
export const decodeJsonString = (value: Json | undefined, parser = createBoundedParser()): Json | undefined =>
  typeof value === "string" && /^\s*[[{]/.test(value) ? (parser.parse(value) ?? value) : value;
