/** The opening and closing delimiters in which models and servers wrap reasoning, as regular expressions. */
const DELIMITERS: readonly (readonly [open: string, close: string])[] = [
  ...["think", "thinking", "thought", "thoughts", "reasoning", "reflection", "scratchpad", "seed:think"].map(
    (tag) => [`<${tag}(?:\\s[^<>]{0,300})?>`, `</${tag}\\s{0,9}>`] as const,
  ),
  ["\\[THINK\\]", "\\[/THINK\\]"],
  ["◁think▷", "◁/think▷"],
  ["<\\|begin_of_thought\\|>", "<\\|end_of_thought\\|>"],
  ["<\\|START_THINKING\\|>", "<\\|END_THINKING\\|>"],
  ["<\\|channel>thought", "<channel\\|>"],
  ["<\\|channel\\|>analysis<\\|message\\|>", "<\\|channel\\|>final<\\|message\\|>"],
];
/** Chat front ends fold reasoning into a `details` element. Any other `details` element is part of the answer. */
const DETAILS_OPEN =
  "<details\\s[^<>]{0,300}type=[\"']reasoning[^<>]{0,300}>|<details[^<>]{0,300}>\\s{0,40}<summary>\\s{0,40}(?:thinking|thought|reasoning)\\b";

const PAIRS = [...DELIMITERS, [DETAILS_OPEN, "</details>"] as const];
// A delimiter in backticks is quoted, not used.
const OPENING = new RegExp(`(?<!\`)(?:${PAIRS.map(([open]) => `(${open})`).join("|")})`, "gi");
/** A chat template can put the opening tag into the prompt, so that only the closing one is generated. */
const UNOPENED_CLOSING = /(?<!`)(?:<\/(?:think|thinking|seed:think)>|\[\/THINK\]|◁\/think▷)/gi;

export interface SplitReasoning {
  answer: string;
  reasoning: string;
  /** The delimiters that were removed from `answer`. */
  delimiters: string;
}

/** Separates reasoning from the answer. Reasoning that is never closed extends to the end of `text`. */
export function splitReasoning(text: string): SplitReasoning {
  const blocks: string[] = [];
  let [answer, delimiters, position] = ["", "", 0];
  OPENING.lastIndex = 0;
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    const closingPattern = new RegExp(`${PAIRS[opening.slice(1).findIndex(Boolean)]?.[1]}|$`, "gi");
    closingPattern.lastIndex = OPENING.lastIndex;
    const closing = closingPattern.exec(text);
    answer += text.slice(position, opening.index);
    blocks.push(text.slice(OPENING.lastIndex, closing?.index));
    delimiters += opening[0] + closing?.[0];
    position = OPENING.lastIndex = closingPattern.lastIndex;
  }
  answer += text.slice(position);
  const unopened = [...answer.matchAll(UNOPENED_CLOSING)].at(-1);
  if (unopened) {
    blocks.unshift(answer.slice(0, unopened.index));
    answer = answer.slice(unopened.index + unopened[0].length);
    delimiters += unopened[0];
  }
  return {
    answer,
    delimiters,
    reasoning: blocks
      .map((block) => block.trim())
      .join("\n\n")
      .trim(),
  };
}
