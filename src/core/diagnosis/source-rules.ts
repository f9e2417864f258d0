// The rules that compare passages. Each returns its observation, or undefined if it does not apply.
import { truncateText } from "../text.ts";
import type { Comparison } from "./comparison.ts";
import type { ChangedItem } from "./evidence-diff.ts";
import { type EvidenceItem, getItemLabel, listWords } from "./evidence-item.ts";
import { intersectValues, type StatedValue, subtractValues } from "./stated-values.ts";

const MAX_QUOTE_CHARS = 60;
const MAX_QUOTED_VALUES = 2;
/** A shorter word, such as "the", names no topic. */
const MIN_TOPIC_LENGTH = 4;

export const shortenQuote = (text: string): string => truncateText(text.replace(/\s+/g, " ").trim(), MAX_QUOTE_CHARS);

export interface SourceObservation {
  observation: string;
  /** What `observation` quotes, for a report in another language. */
  sources: { name: string; value?: string }[];
}

const getName = (item: EvidenceItem): string => shortenQuote(getItemLabel(item) ?? item.text);

const formatName = (item: EvidenceItem): string => `"${getName(item)}"`;

/** Prefers the values that the reply states too. */
function selectQuotes(values: StatedValue[], replyValues: StatedValue[]): string[] {
  const stated = intersectValues(values, replyValues);
  const quotes = new Set((stated.length > 0 ? stated : values).map(({ quote }) => shortenQuote(quote)));
  return [...quotes].slice(0, MAX_QUOTED_VALUES);
}

function formatValueChange(oldValues: string, newValues: string): string {
  if (oldValues && newValues) return `went from ${oldValues} to ${newValues}`;
  if (oldValues) return `no longer has ${oldValues}`;
  return newValues ? `now has ${newValues}` : "has different wording";
}

function describeChange(
  { before, after }: ChangedItem,
  { passing, failing, getValues }: Comparison,
): SourceObservation {
  const [earlier, later] = [getValues(before.text), getValues(after.text)];
  const oldQuotes = selectQuotes(subtractValues(earlier, later), getValues(passing.reply.text));
  const newQuotes = selectQuotes(subtractValues(later, earlier), getValues(failing.reply.text));
  return {
    observation: `${formatName(before)} ${formatValueChange(oldQuotes.join(" and "), newQuotes.join(" and "))}`,
    sources: [oldQuotes, newQuotes].map((quotes) => ({
      name: getName(before),
      value: quotes.join(" / ") || undefined,
    })),
  };
}

export function findChangedSource(comparison: Comparison): SourceObservation | undefined {
  const { evidence, passingSources, failingSources } = comparison;
  const pair =
    evidence.changed.find(({ before }) => passingSources.includes(before)) ??
    evidence.changed.find(({ after }) => failingSources.includes(after));
  return pair && describeChange(pair, comparison);
}

/** Free slots and booking codes differ in every trial, so only the loss of a value that the case expects counts. */
export function findChangedToolResult(comparison: Comparison): SourceObservation | undefined {
  const { failing, toolResults, getValues } = comparison;
  const listAmounts = (text: string): Set<string | undefined> =>
    // A result such as `{ "price": 600 }` has no unit.
    new Set(getValues(text).map(({ key }) => key.split(" ").at(-1)));
  const failedChecks = failing.checks.filter(
    ({ check, outcome }) => outcome === "fail" && check.startsWith("contains"),
  );
  const expected = listAmounts(failedChecks.map((check) => check.expected).join("\n"));
  const pair = toolResults.changed.find(
    ({ before, after }) => !listAmounts(before.text).difference(listAmounts(after.text)).isDisjointFrom(expected),
  );
  return pair && describeChange(pair, comparison);
}

/** Whether `other` has every topic word that `source` shares with the question, or else half of its topic words. */
function isSameTopic(source: EvidenceItem, other: EvidenceItem, question: string): boolean {
  const topicWords = new Set([...source.words].filter((word) => word.length >= MIN_TOPIC_LENGTH));
  const askedWords = topicWords.intersection(listWords(question));
  if (askedWords.size > 0) return askedWords.isSubsetOf(other.words);
  return topicWords.intersection(other.words).size > topicWords.size / 2;
}

/** The source of the last good reply is still retrieved, and the reply took another value from a new passage. */
export function findConflictingSource(comparison: Comparison): SourceObservation | undefined {
  const { passing, failing, evidence, passingSources, getValues } = comparison;
  const [earlier, later] = [getValues(passing.reply.text), getValues(failing.reply.text)];
  const [lostValues, newValues] = [subtractValues(earlier, later), subtractValues(later, earlier)];
  if (lostValues.length === 0 || newValues.length === 0) return undefined;
  for (const source of evidence.unchanged.filter((item) => passingSources.includes(item))) {
    const sourceValues = getValues(source.text);
    for (const added of evidence.added.filter((item) => isSameTopic(source, item, failing.ask))) {
      for (const newValue of subtractValues(intersectValues(getValues(added.text), newValues), sourceValues)) {
        const oldValue = intersectValues(sourceValues, lostValues).find(
          ({ dimension }) => dimension === newValue.dimension,
        );
        if (!oldValue) continue;
        const [newQuote, oldQuote] = [shortenQuote(newValue.quote), shortenQuote(oldValue.quote)];
        return {
          observation: `${formatName(added)} has ${newQuote} where ${formatName(source)} has ${oldQuote}`,
          sources: [
            { name: getName(added), value: newQuote },
            { name: getName(source), value: oldQuote },
          ],
        };
      }
    }
  }
  return undefined;
}

export function findMissingSource({ evidence, passingSources, failing }: Comparison): SourceObservation | undefined {
  if (failing.reply.isEvidencePartial) return undefined;
  const missing = evidence.removed.find((item) => passingSources.includes(item));
  return missing && { observation: formatName(missing), sources: [{ name: getName(missing) }] };
}
