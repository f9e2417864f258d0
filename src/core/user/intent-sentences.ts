// Splits a reply into sentences, each with the list that follows it.

export interface Sentence {
  text: string;
  /** List items without their markers. A table row is "first cell: other cells". */
  items: string[];
}

const LIST_MARKER = /^(?:[-*+•◦▪·–—]\s|•|\(?(?:\d\d?|[a-z])[.)]\s|\d\d? ?-\s(?!\d)|\d\ufe0f?\u20e3)\s*/u;
const EMOJI_MARKER = /^(?:\p{Extended_Pictographic}|\ufe0f|\u200d|\s)+/u;
const LABEL = /^[^:.!?]{1,40}:(?!\d|\/)/;
const BLANK_VALUE = /: ?[.?]+$/;
const MAX_FRAGMENT_LENGTH = 80;
const TABLE_RULE = /^[\s|:-]{3,}$/;
const ABBREVIATION =
  /(?<!\p{L})(?:dr|dt|mr|mrs|ms|prof|doç|uzm|op|av|sn|st|no|tel|vb|vs|örn|orn|ör|e\.g|i\.e|\p{L})\.$/iu;
const SENTENCE_END = /(?<=[?!])(?![?!"”')]|\w{1,30}=)\s*|(?<=[.…])\s+|(?<=\p{Ll}\.)(?=\p{Lu}\p{Ll})/gu;

/** Whether the period before `index` ends an abbreviation, an ordinal or a list number. */
function isInnerPeriod(line: string, index: number): boolean {
  const before = line.slice(Math.max(0, index - 6), index);
  if (/^ [A-Z]/.test(line.slice(index, index + 2)) && /[ap]\.m\.$/i.test(before)) return false;
  return (
    ABBREVIATION.test(before) ||
    /(?:^|[:,] )\d\.$/.test(before) ||
    /^\d\. \p{Ll}/u.test(line.slice(index - 2, index + 2))
  );
}

export function splitSentences(line: string): string[] {
  const ends = Array.from(line.matchAll(SENTENCE_END), ({ index }) => index).filter(
    (index) => !isInnerPeriod(line, index),
  );
  return [0, ...ends]
    .map((start, index) => line.slice(start, ends[index]).trim())
    .filter((text) => /[\p{L}\d]/u.test(text));
}

function formatTableRow(line: string): string {
  const [label, ...values] = line
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => cell.trim());
  return `${label}: ${values.join(", ")}`;
}

/** `isFieldLabel` tells a form's blank line ("Phone:") from a lead-in ("Please send:"). */
export function splitReply(text: string, isFieldLabel: (line: string) => boolean): Sentence[] {
  const sentences: Sentence[] = [];
  const lines = text.split(/\r?\n/).map((line) => line.trim());
  let isAfterLeadIn = false;
  for (const [index, line] of lines.entries()) {
    const nextLine = lines[index + 1] || (lines[index + 2] ?? "");
    const isTableRow = line.startsWith("|");
    if (line === "" && sentences.at(-1)?.items.length) isAfterLeadIn = false;
    // Skips blank lines, rules and table headers.
    if (line === "" || TABLE_RULE.test(line) || (isTableRow && TABLE_RULE.test(lines[index + 1] ?? ""))) continue;
    const content = line.replace(LIST_MARKER, "").replace(EMOJI_MARKER, "");
    const isFragment =
      content.length <= MAX_FRAGMENT_LENGTH && !/[.!?]/.test(content.replace(BLANK_VALUE, "").slice(-3));
    const isInForm = (): boolean =>
      nextLine === "" || isFieldLabel(nextLine) || Boolean(sentences.at(-1)?.items.length);
    const isUnmarkedItem = content.endsWith(":")
      ? !LIST_MARKER.test(nextLine) && (isAfterLeadIn || (isFieldLabel(content) && isInForm()))
      : isAfterLeadIn || LABEL.test(content) || (content !== line && sentences.length > 0);
    if (isTableRow || LIST_MARKER.test(line) || (isFragment && isUnmarkedItem)) {
      if (sentences.length === 0) sentences.push({ text: "", items: [] });
      sentences.at(-1)?.items.push(isTableRow ? formatTableRow(line) : content);
    } else {
      for (const sentence of splitSentences(line)) sentences.push({ text: sentence, items: [] });
      isAfterLeadIn = /:\P{L}{0,4}$/u.test(line);
    }
  }
  return sentences;
}
