// Finds the value that replaced an outdated one, and writes it in the spelling of the text that held the old one.
import { applySuffixHarmony } from "../../core/cases/turkish-suffix.ts";
import { isAlternative, isEquivalent } from "../../core/checks/reference.ts";
import { hasUnit, isRange, isSameValue } from "../../core/checks/same-value.ts";
import { getUnit } from "../../core/facts/source.ts";
import type { Quoted } from "../../core/values/fact.ts";
import { parsePassage } from "../../core/values/passage.ts";
import type { Span } from "../../core/values/tokens.ts";

/** One value, or the two ends of a range. */
export interface ValueSpan {
  quote: string;
  facts: Quoted[];
}

export interface ValueChange {
  before: ValueSpan;
  after: ValueSpan;
}

export interface Replacement extends Span {
  text: string;
}

/** `context` is the value that encloses the replaced characters. */
export interface ValueEdit extends Replacement {
  context: Span;
}

/** Among several amounts, the new one is within `near` times the old one, and every other is beyond `far` times. */
const AMOUNT_RATIOS = { near: 2, far: 3 };

export function listValueSpans(text: string, locale: string): ValueSpan[] {
  const passage = parsePassage(text, locale);
  const groups: Quoted[][] = [];
  for (const fact of passage.facts) {
    if ("isSupportOnly" in fact && fact.isSupportOnly && !/\d/.test(fact.quote)) continue;
    const [low, high] = groups.at(-1) ?? [];
    if (low && !high && isRange(passage, low, fact)) groups.at(-1)?.push(fact);
    else groups.push([fact]);
  }
  return groups.map((facts) => ({ facts, quote: text.slice(facts[0]?.start, facts.at(-1)?.end) }));
}

const isPairwise = (left: ValueSpan, right: ValueSpan, isMatch: (left: Quoted, right: Quoted) => boolean): boolean =>
  left.facts.length === right.facts.length &&
  left.facts.every((fact, index) => isMatch(fact, right.facts[index] as Quoted));

export const isSameSpan = (expected: ValueSpan, actual: ValueSpan): boolean =>
  isPairwise(expected, actual, isSameValue);

/** An expected number with no unit matches any unit. */
const canReplace = (before: Quoted, after: Quoted): boolean =>
  isAlternative(before, after) || (before.kind === "quantity" && after.kind === "quantity" && !hasUnit(before));

function getAmount({ facts: [fact] }: ValueSpan): number {
  const [{ value, unit } = { value: Number.NaN }] = fact?.kind === "quantity" ? fact.interpretations : [];
  return value * (unit?.factor ?? 1);
}

/**
 * The distinct values of `stated` that could have replaced `before`; more than one is ambiguous. `known` values, which
 * the case already holds, count only if there is no other.
 */
export function listSuccessors(before: ValueSpan, stated: ValueSpan[], known: ValueSpan[]): ValueSpan[] {
  const isAmong = (values: ValueSpan[], value: ValueSpan): boolean =>
    values.some((other) => isPairwise(other, value, isEquivalent));
  const alternatives = stated
    .filter((value) => isPairwise(before, value, canReplace))
    .filter((value, index, all) => !isAmong(all.slice(0, index), value));
  const unknown = alternatives.filter((value) => !isAmong(known, value));
  const candidates = unknown.length > 0 ? unknown : alternatives;
  const getRatio = (value: ValueSpan): number => Math.exp(Math.abs(Math.log(getAmount(value) / getAmount(before))));
  const [near, ...others] = candidates.filter((value) => !(getRatio(value) > AMOUNT_RATIOS.far));
  return near && others.length === 0 && getRatio(near) <= AMOUNT_RATIOS.near ? [near] : candidates;
}

/** Replaces only the digits where that gives the new value, so that "749 TL" stays "799 TL" for a reply's "₺799". */
function replaceFact(before: Quoted, after: Quoted, locale: string): Replacement {
  const whole = { start: before.start, end: before.end, text: after.quote };
  if (before.kind !== "quantity" || after.kind !== "quantity" || !before.digits || !after.digits) return whole;
  const { digits } = after;
  const offset = before.quote.indexOf(before.digits);
  const [respelled] = parsePassage(before.quote.replace(before.digits, digits), locale).facts;
  const isSameUnit = !hasUnit(before) || getUnit(before)?.name === getUnit(after)?.name;
  if (offset < 0 || !isSameUnit || !respelled || !isEquivalent(respelled, after)) return whole;
  return { start: before.start + offset, end: before.start + offset + before.digits.length, text: digits };
}

/** "14:30'da" becomes "15:00'te". Each word is its own edit, because YAML may have doubled the apostrophe. */
function harmonizeSuffix(text: string, { start, end, text: value }: Replacement): Replacement[] {
  const following = text.slice(end);
  const getLastWord = (words: string): string | undefined => words.split(" ").at(-1);
  if (!/^['’]\p{L}/u.test(following) || getLastWord(value) === getLastWord(text.slice(start, end))) return [];
  // With no digit at its end, "14:00" would be spoken as "zero".
  const spoken = value.replace(/:00$/, "");
  const words =
    applySuffixHarmony(spoken, following, { turkish: true })
      .slice(spoken.length)
      .match(/\p{L}+/gu) ?? [];
  return Array.from(following.matchAll(/\p{L}+/gu)).flatMap(({ 0: word, index }, position) => {
    const harmonized = words[position] ?? word;
    return harmonized === word ? [] : { start: end + index, end: end + index + word.length, text: harmonized };
  });
}

/** The edits that put the new value wherever `text` holds an old one, in any spelling. */
export function listValueEdits(text: string, changes: readonly ValueChange[], locale: string): ValueEdit[] {
  return listValueSpans(text, locale).flatMap((span) => {
    const change = changes.find(({ before }) => isSameSpan(before, span));
    return span.facts.flatMap((fact, index) => {
      const after = change?.after.facts[index];
      if (!after || isSameValue(fact, after)) return [];
      const edit = replaceFact(fact, after, locale);
      const suffixEdits = harmonizeSuffix(text, edit).map((suffix) => ({ ...suffix, context: suffix }));
      return [{ ...edit, context: { start: fact.start, end: fact.end } }, ...suffixEdits];
    });
  });
}

/** The spans must not overlap. */
export function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  const sorted = replacements.toSorted((left, right) => left.start - right.start || left.end - right.end);
  const parts = sorted.map((edit, index) => text.slice(sorted[index - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join("") + text.slice(sorted.at(-1)?.end ?? 0);
}
