import { removeLinkTargets } from "../markup.ts";
import { findOriginalPhrase, foldSpelling, hasPhrase } from "../text.ts";
import type { Quoted } from "../values/fact.ts";
import { memoizeByKey, memoizeThunk } from "../values/memoize.ts";
import { parsePassage } from "../values/passage.ts";
import { hasUnit, isRange, isSameValue, listStatedValues, parseValuePhrase } from "./same-value.ts";

const LIST_NUMBER = /^ *\d\d?[.)] /gm;
const CITATION_NUMBER = /\[\^?\d\d?\]/g;
const MAX_CACHED_PHRASES = 2000;

/** Parses an expected phrase once for each locale, as every trial of its case looks for it again. */
const getPhraseParser = memoizeByKey((locale: string) =>
  memoizeByKey(
    (phrase: string) => ({ values: parseValuePhrase(phrase, locale), foldedPhrase: foldSpelling(phrase) }),
    MAX_CACHED_PHRASES,
  ),
);

/** Finds expected phrases in one text. A phrase that is one value or range is found in any spelling. */
export interface PhraseFinder {
  folded: string;
  hasPhrase(phrase: string): boolean;
  /** The text's own words for `phrase`. */
  findQuote(phrase: string): string | undefined;
}

/** Whether `actual` is another value of the same kind, so that the characters of `expected` mean nothing within it. */
function isOtherValue(expected: Quoted, actual: Quoted): boolean {
  // A link can hold an order number, but a short number occurs in one by chance.
  if (actual.kind === "url") return !/\d{4}/.test(expected.quote);
  if (actual.kind !== expected.kind) return false;
  if (actual.kind !== "quantity" || expected.kind !== "quantity") return true;
  const [{ value, unit } = {}] = actual.interpretations;
  if (value !== expected.interpretations[0]?.value) return true;
  // The parser may not know the inflected unit that follows this number, and "18 years old" holds "18 years".
  const isQualified =
    unit?.kind !== "money" && foldSpelling(actual.quote).startsWith(`${foldSpelling(expected.quote)} `);
  return hasUnit(actual) && !isQualified;
}

/** A number that starts a line is an ordinal, unless the text has a list's first two items. */
const removeMarkers = (text: string): string =>
  (/^ *1[.)] /m.test(text) && /^ *2[.)] /m.test(text) ? text.replace(LIST_NUMBER, "") : text).replace(
    CITATION_NUMBER,
    "",
  );

export function createPhraseFinder(text: string, locale: string): PhraseFinder {
  const folded = foldSpelling(text);
  const parsePhrase = getPhraseParser(locale);
  const getFoldedLabels = memoizeThunk(() => {
    const labels = removeLinkTargets(text);
    return labels === text ? folded : foldSpelling(labels);
  });
  const getPassage = memoizeThunk(() => parsePassage(text.normalize(), locale));
  const getValues = memoizeThunk(() => listStatedValues(getPassage()));

  function findValueQuote([value, rangeEnd]: Quoted[]): string | undefined {
    if (!value) return undefined;
    if (!rangeEnd) return getValues().find((actual) => isSameValue(value, actual))?.quote;
    const passage = getPassage();
    for (const [index, low] of passage.facts.entries()) {
      const high = passage.facts[index + 1];
      if (high && isSameValue(value, low) && isSameValue(rangeEnd, high) && isRange(passage, low, high))
        return passage.original.slice(low.start, high.end);
    }
    return undefined;
  }

  function removeOtherValues(value: Quoted): string {
    const others = getValues().filter((actual) => isOtherValue(value, actual));
    const { original } = getPassage();
    const gaps = others.map(({ start }, index) => original.slice(others[index - 1]?.end ?? 0, start));
    return removeMarkers([...gaps, original.slice(others.at(-1)?.end ?? 0)].join("\0"));
  }

  function containsPhrase(phrase: string): boolean {
    const { values, foldedPhrase } = parsePhrase(phrase);
    if (findValueQuote(values) !== undefined) return true;
    if (!hasPhrase(folded, foldedPhrase) && !hasPhrase(getFoldedLabels(), foldedPhrase)) return false;
    const [value, rangeEnd] = values;
    if (value && !rangeEnd) return hasPhrase(foldSpelling(removeOtherValues(value)), foldedPhrase);
    // "Costs $50" is not found in "costs $50 million".
    const last = /\d$/.test(phrase) ? parsePassage(phrase, locale).facts.at(-1) : undefined;
    const endsWithAmount = last?.kind === "quantity" && hasUnit(last) && last.start > 0 && last.end === phrase.length;
    return !endsWithAmount || containsPhrase(last.quote);
  }

  return {
    folded,
    hasPhrase: containsPhrase,
    findQuote(phrase) {
      const { values, foldedPhrase } = parsePhrase(phrase);
      return findValueQuote(values) ?? findOriginalPhrase(text, foldedPhrase);
    },
  };
}
