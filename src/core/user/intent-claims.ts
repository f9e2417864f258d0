// What a reply states: that the task is done, and the customer's name.
import { findFields, hasRole, maskValues, normalizeText } from "./intent-lexicon.ts";
import type { Sentence } from "./intent-sentences.ts";
import type { Language } from "./languages/language.ts";

const CAPITALIZED_WORDS = /(?<![\p{L}-]|\p{L}['’])\p{Lu}(?:[\p{L}-]|[ '’](?=\p{Lu})){0,80}/gu;
/** How far from a name its cue can be, in characters. */
const CUE_WINDOW = 60;

export function isCompletionClaim(language: Language, sentence: string): boolean {
  const text = maskValues(language, sentence).replace(/^\W{1,20}|\W{1,20}$/g, "");
  return (
    !sentence.includes("?") && hasRole(language, "completion", text) && !hasRole(language, "completionGuard", text)
  );
}

function isNameWord(language: Language, word: string): boolean {
  const text = maskValues(language, word);
  return (
    word.length > 1 &&
    !/[A-Z]/.test(text) &&
    !hasRole(language, "nonName", text) &&
    !hasRole(language, "blank", text) &&
    findFields(language.fieldNouns, text).length === 0
  );
}

function findNames(language: Language, sentence: string): string[] {
  return Array.from(sentence.matchAll(CAPITALIZED_WORDS)).flatMap(({ 0: run, index }) => {
    const before = normalizeText(sentence.slice(Math.max(0, index - CUE_WINDOW), index)).replace(/ ?["']$/, "");
    const after = sentence.slice(index + run.length, index + run.length + CUE_WINDOW).replace(/^["”]/, "");
    const words = run.split(" ");
    if (hasRole(language, "title", `${before} ${normalizeText(run)}`)) return [];
    if (hasRole(language, "afterName", normalizeText(after), "start")) {
      const name = words.slice(words.findLastIndex((word) => !isNameWord(language, word)) + 1);
      // The first word of a sentence is capitalized whether or not it belongs to the name.
      return name.length === 2 || (name.length === 3 && (before !== "" || words.length > 3)) ? [name.join(" ")] : [];
    }
    const label = /(?:^|[,;:(] ?)([a-z][a-z &/-]{0,40}?) ?:$/.exec(before)?.[1] ?? "";
    const isLabelled =
      hasRole(language, "nameLabel", label, "whole") && /^(?:$|[^\p{L}\d_:'’ ]| [^\p{L}\d])/u.test(after);
    const isIntroduced = hasRole(language, "beforeName", before, "end") && !/^['’]/.test(after);
    return (isLabelled || isIntroduced) && words.every((word) => isNameWord(language, word)) ? [run] : [];
  });
}

/** The one name that `sentences` state. Several names, or a surname under its own label, give none. */
export function findStatedName(language: Language, sentences: Sentence[]): string | undefined {
  const lines = sentences.flatMap(({ text, items }) =>
    hasRole(language, "foreignHeading", normalizeText(text)) ? [] : [text, ...items],
  );
  if (lines.some((line) => hasRole(language, "surnameLabel", normalizeText(line), "start"))) return undefined;
  const [name, ...otherNames] = new Set(lines.flatMap((line) => findNames(language, line)));
  return otherNames.length === 0 ? name : undefined;
}
