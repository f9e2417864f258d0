import { foldText, isNumberSplit } from "../../core/text.ts";

export interface TextSegment {
  text: string;
  marked: boolean;
}

/** A letter with its accents, or any other character. */
const CHARACTERS = /\P{M}\p{M}*|\p{M}+/gu;

/** Drops spaces and normalizes the final sigma, so that folding does not depend on a character's position. */
const normalizeCharacter = (text: string): string => foldText(text).replace(/[ _~]/g, "").replaceAll("ς", "σ");

/** A string marks each of its occurrences. With `start`, its offset in the NFC form of the text, it marks only that one. */
export type Quote = string | { quote: string; start: number };

type Range = [start: number, end: number];

/** Like the checks, the search ignores case and emphasis, and a part of a longer number is no match. */
function createQuoteFinder(text: string): (quote: string) => Range[] {
  const foldedByCharacter = new Map<string, string>();
  const foldCharacter = (character: string): string =>
    foldedByCharacter.getOrInsertComputed(character, normalizeCharacter);
  // For each code unit of `haystack`, the range of its character in `text`.
  const sourceRanges: Range[] = [];
  let haystack = "";
  for (const { 0: character, index } of text.matchAll(CHARACTERS)) {
    haystack += foldCharacter(character);
    while (sourceRanges.length < haystack.length) sourceRanges.push([index, index + character.length]);
  }
  const spacedText = text.replace(/\p{Zs}/gu, " ");
  return (quote) => {
    const needle = (quote.match(CHARACTERS) ?? []).map(foldCharacter).join("");
    const ranges: Range[] = [];
    for (
      let index = haystack.indexOf(needle);
      needle && index !== -1;
      index = haystack.indexOf(needle, index + needle.length)
    ) {
      const range: Range = [sourceRanges[index]?.[0] ?? 0, sourceRanges[index + needle.length - 1]?.[1] ?? 0];
      if (!isNumberSplit(spacedText, ...range)) ranges.push(range);
    }
    return ranges;
  };
}

/** Splits `source`, in its NFC form if there are quotes, so that each quote is marked. */
export function highlightQuotes(source: string, quotes: readonly Quote[]): TextSegment[] {
  if (quotes.length === 0) return [{ text: source, marked: false }];
  const text = source.normalize();
  const findQuote = createQuoteFinder(text);
  const marked = new Uint8Array(text.length);
  for (const entry of quotes) {
    const { quote, start } = typeof entry === "string" ? { quote: entry, start: undefined } : entry;
    // Redacting a secret after the check shifts the offsets.
    const isAtOffset = start !== undefined && text.startsWith(quote, start);
    const ranges: Range[] = isAtOffset ? [[start, start + quote.length]] : findQuote(quote);
    for (const range of ranges) marked.fill(1, ...range);
  }
  const segments: TextSegment[] = [];
  for (let start = 0; start < text.length;) {
    const nextIndex = marked.indexOf(marked[start] ? 0 : 1, start);
    const end = nextIndex === -1 ? text.length : nextIndex;
    segments.push({ text: text.slice(start, end), marked: marked[start] === 1 });
    start = end;
  }
  return segments;
}
