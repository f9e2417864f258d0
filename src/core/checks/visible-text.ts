import { renderMarkup } from "../markup.ts";
import { splitReasoning } from "../reasoning.ts";
import type { Reply } from "./reply.ts";

export type VisibleText = Pick<Reply, "text" | "markup" | "reasoning">;

/**
 * The one step from a target's text to the text that every check and the judge read. `separateReasoning` is reasoning
 * that the response carried outside its text.
 */
export function extractVisibleText(source: string, separateReasoning = ""): VisibleText {
  const { answer, reasoning: inlineReasoning, delimiters } = splitReasoning(source);
  const rendered = renderMarkup(answer);
  const text = rendered === source ? source : rendered.trim();
  const reasoning = [separateReasoning, inlineReasoning].filter(Boolean).join("\n\n");
  return { text, ...(text !== source && { markup: delimiters + answer }), ...(reasoning && { reasoning }) };
}
