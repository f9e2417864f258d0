import { isRecord, type Json } from "../../core/json.ts";

const REASONING_TYPE = /(?:^|[._-])(?:reasoning|thinking|thought)s?(?:[._-]|$)/;

/** Whether a content block or a stream's event is marked as reasoning. */
export function isReasoningBlock(block: Json | undefined): boolean {
  if (!isRecord(block)) return false;
  const type = block.type ?? block.event;
  return block.thought === true || (typeof type === "string" && REASONING_TYPE.test(type));
}

export function extractBlockText(block: Json | undefined): string {
  if (Array.isArray(block)) return block.map(extractBlockText).join("");
  if (!isRecord(block)) return typeof block === "string" ? block : "";
  const { text, refusal, thinking, reasoning, summary, reasoning_content } = block;
  return extractBlockText(text ?? refusal ?? thinking ?? reasoning ?? summary ?? reasoning_content);
}

/** Separates the answer from the reasoning in a message's `content`: a string, or a list of content blocks. */
export function splitContent(content: Json | undefined): { text: string; reasoning: string } {
  if (!Array.isArray(content)) return { text: typeof content === "string" ? content : "", reasoning: "" };
  return {
    text: extractBlockText(content.filter((block) => !isReasoningBlock(block))),
    reasoning: extractBlockText(content.filter(isReasoningBlock)),
  };
}

/** The reasoning beside `content` in an OpenAI-style message. Some servers repeat it under several of these keys. */
export const extractMessageReasoning = (message: Record<string, Json>): string =>
  extractBlockText(
    message.reasoning_content || message.reasoning || message.reasoning_details || message.thinking_blocks,
  );
