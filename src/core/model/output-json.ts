// Finds the one JSON object in a model's output, which a server may not have constrained.
import { isRecord, type Json, parseJson } from "../json.ts";
import { splitReasoning } from "../reasoning.ts";

/** Four characters for each token of the highest output limit. */
const MAX_OUTPUT_CHARS = 262_144;
const OUTER_FENCE = /^```(?:json)?|```$/gi;
/** The object is fenced, or only a closing tag follows it. Prose after a bare object could retract it. */
const OBJECT_SUFFIX = /^\s*(?:```|(?:<\/(?:answer|output|json|response|result)>\s*)?$)/i;
const STRING_OR_BRACE = /("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g;

export interface OutputObject {
  value: Record<string, Json>;
  /** The object as the model wrote it. */
  json: string;
}

/** `JSON.parse` silently keeps the last of two duplicate keys. `json` must be valid. */
function hasDuplicateKey(json: string): boolean {
  const keysByDepth: Set<string>[] = [];
  for (const [token, literal, colon] of json.matchAll(STRING_OR_BRACE)) {
    if (token === "{") keysByDepth.push(new Set());
    else if (token === "}") keysByDepth.pop();
    else if (literal && colon) {
      const key: string = JSON.parse(literal);
      if (keysByDepth.at(-1)?.has(key)) return true;
      keysByDepth.at(-1)?.add(key);
    }
  }
  return false;
}

function extractJson(output: string): string {
  // Tried first, because a string inside the object may quote a reasoning delimiter.
  const unfenced = output.trim().replace(OUTER_FENCE, "");
  if (parseJson(unfenced) !== undefined) return unfenced;
  // A delimiter directly after a backtick would count as quoted.
  const { answer } = splitReasoning(output.replace(/```(?=[<[◁])/g, "``` "));
  // With two objects, this range is not valid JSON.
  const [start, end] = [answer.indexOf("{"), answer.lastIndexOf("}") + 1];
  return start >= 0 && OBJECT_SUFFIX.test(answer.slice(end)) ? answer.slice(start, end) : "";
}

/** Returns the only JSON object outside the reasoning in `output`, or the reason why there is none. */
export function parseOutputObject(output: string): OutputObject | string {
  if (output.length > MAX_OUTPUT_CHARS) return `it is longer than ${MAX_OUTPUT_CHARS} characters`;
  const json = extractJson(output);
  const value = parseJson(json);
  if (!isRecord(value)) return "it is not one JSON object";
  return hasDuplicateKey(json) ? "it has a duplicate key" : { value, json };
}
