import { FUTURE_BIAS_DAYS, resolveEpochDay, toEpochDay } from "../values/calendar.ts";
import type { CalendarDate } from "../values/fact.ts";
import type { Role } from "../values/languages/language.ts";
import type { Word } from "../values/lexicon.ts";
import { memoizeThunk } from "../values/memoize.ts";
import { findLowerBound } from "../values/tokens.ts";
import { isCurrency, type Unit } from "../values/units.ts";
import { MAX_DEPTH, type SourceFact } from "./flatten.ts";
import { parseSource, type Source } from "./source.ts";

/** The sizes and parse results of evidence items and messages. Valid for one locale and time zone. */
export type SourceCache = Map<unknown, { size?: number; source?: Source }>;

/** Everything that can support a reply's facts. */
export interface FactSources {
  /** Any JSON. */
  evidence: readonly unknown[];
  conversation: readonly string[];
  /** The run's local date, as ISO. */
  today: string;
  locale: string;
  timezone: string;
  /** Shared by the turns of a conversation, so that each item is parsed once. */
  cache?: SourceCache;
}

/** Keeps a conversation's parsed sources well within a Worker's 128 MB. A number costs more memory than text. */
export const SIZE_LIMIT = { characters: 6_000_000, perNumber: 100 };
/** The most facts that one lookup returns from one source. */
export const MAX_MATCHES = 100;

/** About the length of `value` as JSON, plus its numbers' cost. `JSON.stringify` is quadratic in the nesting depth. */
function measureSize(value: unknown, depth = 0): number {
  if (typeof value === "object" && value !== null) {
    const parts: unknown[] = depth > MAX_DEPTH ? [] : Array.isArray(value) ? value : Object.entries(value).flat();
    return parts.reduce((size: number, part) => size + 3 + measureSize(part, depth + 1), 2);
  }
  // JSON in a string will be parsed, so its nested arrays cost as much as numbers.
  return `${value}`.matchAll(/\d[\d.:-]{0,9}|\[\[/g).reduce((size) => size + SIZE_LIMIT.perNumber, `${value}`.length);
}

/** Parses the items and messages that are not in `cache`. False if together they exceed `SIZE_LIMIT`. */
function parseSources({ evidence, conversation, locale, timezone }: FactSources, cache: SourceCache): boolean {
  const items = [...new Set([...evidence, ...conversation])];
  for (const item of items) cache.getOrInsert(item, {}).size ??= measureSize(item);
  if (items.reduce((size: number, item) => size + (cache.get(item)?.size ?? 0), 0) > SIZE_LIMIT.characters)
    return false;
  // Numbers in words are known only after parsing.
  let remainingCount = SIZE_LIMIT.characters / SIZE_LIMIT.perNumber;
  return items.every((item) => {
    const entry = cache.getOrInsert(item, {});
    const source = entry.source ?? parseSource(item, locale, timezone, remainingCount);
    remainingCount -= source.facts.length;
    if (remainingCount >= 0) entry.source = source;
    return remainingCount >= 0;
  });
}

export type EvidenceIndex = NonNullable<ReturnType<typeof buildEvidenceIndex>>;

/** Lookups across the parsed sources. It copies none of their facts, so building one for each turn is cheap. */
export function buildEvidenceIndex(factSources: FactSources) {
  const { evidence, conversation, today, locale, cache = new Map() } = factSources;
  if (!parseSources(factSources, cache)) return undefined;
  const getSource = (item: unknown): Source => cache.get(item)?.source as Source;
  const [items, messages] = [[...new Set(evidence)].map(getSource), conversation.map(getSource)];
  const sources = [...items, ...messages];
  const currencies = new Set(sources.flatMap(({ index }) => [...index.keys()].filter(isCurrency)));
  const hasWord = (predicate: (word: Word) => unknown, scope = sources): boolean =>
    scope.some(({ words }) => words.values().some(predicate));

  function findFacts(dimension: string, value: number, tolerance = 0, scope = sources, limit = MAX_MATCHES) {
    // The margin absorbs floating-point error.
    const margin = tolerance + 1e-9 + Math.min(Math.abs(value) * 1e-12, 1e-3);
    const facts: SourceFact[] = [];
    for (const { index } of scope) {
      const entries = index.get(dimension) ?? [];
      const start = findLowerBound(entries, "value", value - margin);
      const end = Math.min(findLowerBound(entries, "value", value + margin), start + limit);
      for (const { fact } of entries.slice(start, end)) facts.push(fact);
    }
    return facts;
  }

  return {
    ...{ items, messages, sources, currencies, locale, findFacts, hasWord },
    today: toEpochDay(today),
    resolveDay: (date: CalendarDate) => resolveEpochDay(date, toEpochDay(today) + FUTURE_BIAS_DAYS),
    getHours: memoizeThunk(() => [...new Map(items.flatMap(({ hours }) => [...hours])).values()]),
    hasValue: (dimension: string, value: number, tolerance = 0) =>
      findFacts(dimension, value, tolerance, sources, 1).length > 0,
    hasDimension: (dimension: string) => sources.some(({ index }) => index.has(dimension)),
    hasRole: (role: Role) => hasWord(({ roles }) => roles.includes(role)),
    /** `pattern` is a regular expression for text after `normalizeForScan`. */
    hasText: (pattern: string) => sources.some(({ text }) => new RegExp(pattern).test(text)),
    listContacts: (kind: string) => sources.flatMap(({ contacts }) => contacts.get(kind) ?? []),
    /** If the sources name currencies, a price must be in one of those. */
    allowsUnit: (unit?: Unit) => unit?.kind !== "money" || currencies.size === 0 || currencies.has(unit.dimension),
  };
}
