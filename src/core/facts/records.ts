// Finds the records of the evidence that a part of the reply names.
import { normalizeForScan, stripAccents } from "../values/normalize.ts";
import { getTokenText, type Token, type TokenizedText } from "../values/tokens.ts";
import type { EvidenceRecord } from "./flatten.ts";
import type { Source } from "./source.ts";

type NamedRecord = { record: EvidenceRecord; stems: string[]; score: number };

/** A number, or the first four letters of a word, which identify it whatever its suffix. */
const STEM = /\d+|(?<![a-z\u00df-\u1fff])[a-z\u00df-\u1fff]{1,4}/g;
/** A stem in more records of one source than this identifies none of them. */
const MAX_RECORDS_PER_STEM = 60;
const MAX_NAMES = 30;
/** An id names a record better than a word does. */
const IDENTIFIER_WEIGHT = 3;

const recordsByStemCache = new WeakMap<Source, Map<string, EvidenceRecord[]>>();

export const splitStems = (text: string): string[] =>
  (/[^ -~]/.test(text) ? stripAccents(normalizeForScan(text)) : text.toLowerCase()).match(STEM) ?? [];

/** The stems of the `tokens` that can name a record: whole numbers, and words that are not in the lexicon. */
export const listNameStems = (passage: TokenizedText, tokens: Token[]): string[] =>
  tokens.flatMap((token) => {
    const text = getTokenText(passage, token);
    return !token.word && /^(\p{L}{2,}|\d{2,})$/u.test(text) ? splitStems(text) : [];
  });

/** Three digits or more that are not a year. */
export const isIdentifier = (stem: string): boolean => /^(?!(19|20)\d\d$)\d{3}/.test(stem);

export const listAncestry = (record?: EvidenceRecord): EvidenceRecord[] =>
  record ? [record, ...listAncestry(record.parent)] : [];

function indexRecords({ facts }: Source): Map<string, EvidenceRecord[]> {
  const recordsByStem = new Map<string, EvidenceRecord[]>();
  for (const record of new Set(facts.map((fact) => fact.record as EvidenceRecord))) {
    const names = listAncestry(record).map((ancestor) => ancestor.names.slice(0, MAX_NAMES).join(" "));
    for (const stem of new Set(splitStems(names.join(" ")))) recordsByStem.getOrInsert(stem, []).push(record);
  }
  return recordsByStem;
}

/** The records that have some of `stems`, themselves or in an ancestor, with the best match first. */
export function findNamedRecords(sources: Source[], stems: string[]): NamedRecord[] {
  const matches = new Map<EvidenceRecord, NamedRecord>();
  for (const stem of new Set(stems)) {
    for (const source of sources) {
      const records = recordsByStemCache.getOrInsertComputed(source, indexRecords).get(stem) ?? [];
      for (const record of records.length <= MAX_RECORDS_PER_STEM ? records : []) {
        const match = matches.getOrInsert(record, { record, stems: [], score: 0 });
        match.stems.push(stem);
        match.score += isIdentifier(stem) ? IDENTIFIER_WEIGHT : 1;
      }
    }
  }
  return [...matches.values()].sort((a, b) => b.score - a.score);
}
