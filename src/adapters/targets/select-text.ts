import { exec } from "jsonpath-rfc9535";
import type { Json } from "../../core/json.ts";
import { isReasoningBlock } from "./content-blocks.ts";

const STREAM_FRAMINGS = [
  // Server-sent events.
  /^\s*(?:(?:event|id|retry|message)?:.*\r?\n\s*){0,9}data: ?(?:[{["]|.*\r?\n\r?\n(?:data:|event:|id:|$))/,
  // The AI SDK's data stream.
  /^\s*(?:0:"|[289a-k]:["[{]).*["}\]]\r?(?:\n[\da-k]:|\n?$)/,
  // NDJSON.
  /^\s*\{".*\}\r?\n\{"/,
];

/** Whether `text` is a stream's wire format, which no customer is shown. */
export const hasStreamFraming = (text: string): boolean => STREAM_FRAMINGS.some((framing) => framing.test(text));

/** Whether `location` leads through a list item, such as an event or a content block, that is marked as reasoning. */
function isInsideReasoning(document: Json, location: (string | number)[]): boolean {
  let node: Json | undefined = document;
  return location.some((key) => {
    node = (node as Record<string, Json> | undefined)?.[key];
    return typeof key === "number" && isReasoningBlock(node);
  });
}

/** Like `queryFirstMatchingPath`, but returns the matches inside reasoning separately. */
export function selectText(document: Json, paths: readonly string[] = []): { chunks: Json[]; reasoning: Json[] } {
  const reasoning: Json[] = [];
  let chunks: Json[] = [];
  for (const path of paths) {
    const found: Json[] = [];
    exec(document, path, (value, location) => {
      (isInsideReasoning(document, location) ? reasoning : found).push(value as Json);
    });
    if (found.length > 0) chunks = found;
    if (found.some((item) => item !== null)) break;
  }
  return { chunks: chunks.flat(), reasoning };
}
