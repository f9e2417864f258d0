import { getBaseLanguages } from "./languages/index.ts";
import type { Language, Phrases, Role, UnitPhrases } from "./languages/language.ts";
import { createSymbols } from "./languages/symbols.ts";
import { memoizeByKey, memoizeThunk } from "./memoize.ts";
import { normalizeForScan, stripAccents, TATWEEL } from "./normalize.ts";
import { getUnitByName, type Unit, type UnitName } from "./units.ts";

/** What a word or phrase means in one language. A class, so that all words have one shape and access stays fast. */
export class Word {
  language: Language;
  roles: Role[] = [];
  units: Unit[] = [];
  rate?: Unit;
  number?: number;
  /** How many of `units` the word names by itself: 2 for the Arabic dual. */
  count?: number;
  /** True if `count` is only implied by a singular noun. */
  isSingular = false;
  scale?: number;
  ordinal?: number;
  month?: number;
  mutatedMonth?: number;
  /** Weekdays as a bit mask, with Monday as bit 0. */
  weekdayMask?: number;
  daysFromToday?: number;
  clockOffset?: number;
  /** True for an abbreviated month or weekday, which may be a homograph of a common word. */
  isAbbreviation = false;
  startsFact = false;
  /** Whether the word also matches with a suffix. */
  inflects = false;
  /** Whether another word may follow it with no space. */
  joins = false;

  constructor(language: Language) {
    this.language = language;
  }
}

/** A trie, so that one walk finds phrases, signs and the stem of a word with suffixes. Node 0 is its root. */
export interface Lexicon {
  /** A hash table with linear probing, which is several times faster than a `Map`. Each slot is a node and a key. */
  edges: Int32Array;
  words: (Word[] | undefined)[];
}

/** The table has `2 ** SLOT_BITS` slots, and the largest lexicon fills about a third of them. */
const SLOT_BITS = 14;

/** The index in `edges` of the child of `node` for the character `code`. It holds 0 if there is no such child. */
export function findEdgeIndex(edges: Int32Array, node: number, code: number): number {
  const key = (node << 16) | code;
  let index = (Math.imul(key, 0x9e3779b1) >>> (32 - SLOT_BITS)) * 2;
  while (edges[index] && edges[index + 1] !== key) index = (index + 2) & (edges.length - 1);
  return index;
}

function upsertWord({ edges, words }: Lexicon, phrase: string, language: Language): Word {
  let node = 0;
  for (let offset = 0; offset < phrase.length; offset++) {
    const code = phrase.charCodeAt(offset);
    const index = findEdgeIndex(edges, node, code);
    edges[index + 1] = (node << 16) | code;
    node = edges[index] ||= words.push(undefined) - 1;
  }
  const meanings = words[node] ?? [];
  words[node] = meanings;
  if (meanings.at(-1)?.language !== language) meanings.push(new Word(language));
  return meanings.at(-1) as Word;
}

function addLanguage(root: Lexicon, language: Language): void {
  const addPhrases = (phrases: Phrases, define: (word: Word, index: number) => unknown): void => {
    const normalized = normalizeForScan(phrases).replaceAll(TATWEEL, "");
    const accented = normalized.split(", ");
    // People also type without accents: "uc gun".
    stripAccents(normalized)
      .split(", ")
      .forEach((phrase, index) => {
        define(upsertWord(root, phrase, language), index);
        if (accented[index] !== phrase) define(upsertWord(root, accented[index] ?? phrase, language), index);
      });
  };
  const addValues = (key: keyof Word, values: Record<string, number> = {}): void => {
    const numbers = Object.values(values);
    if (numbers.length > 0)
      addPhrases(Object.keys(values).join(", "), (word, index) => Object.assign(word, { [key]: numbers[index] }));
  };
  addValues("number", language.listNumbers?.());
  addValues("scale", language.scales);
  addValues("ordinal", language.listOrdinals?.());
  addValues("mutatedMonth", language.mutatedMonths);
  addValues("daysFromToday", language.relativeDays);
  addValues("clockOffset", language.clockOffsets);
  const addUnits = (units: UnitPhrases = {}, properties: Partial<Word> = {}): void => {
    for (const [name, phrases] of Object.entries(units)) {
      const unit = getUnitByName(name as UnitName);
      addPhrases(phrases, (word) => Object.assign(word, properties).units.includes(unit) || word.units.push(unit));
    }
  };
  addUnits(language.units);
  addUnits(language.singulars, { count: 1, isSingular: true });
  for (const [count, units] of Object.entries(language.amounts ?? {})) addUnits(units, { count: Number(count) });
  for (const [name, phrases] of Object.entries(language.rates ?? {}))
    addPhrases(phrases, (word) => Object.assign(word, { rate: getUnitByName(name as UnitName) }));
  for (const [role, phrases] of Object.entries(language.roles))
    addPhrases(phrases, (word) => word.roles.push(role as Role));
  for (const [month, phrases] of (language.months ?? []).entries())
    addPhrases(phrases, (word, index) => Object.assign(word, { month: month + 1, isAbbreviation: index > 0 }));
  for (const [month, phrases] of (language.monthVariants ?? []).entries())
    addPhrases(phrases, (word) => Object.assign(word, { month: month + 1 }));
  for (const [day, phrases] of (language.weekdays ?? []).entries())
    addPhrases(phrases, (word, index) => Object.assign(word, { weekdayMask: 1 << day, isAbbreviation: index > 0 }));
  for (const [numbers, phrases] of Object.entries(language.dayGroups ?? {})) {
    const weekdayMask = [...numbers].reduce((bits, day) => bits | (1 << (Number(day) - 1)), 0);
    addPhrases(phrases, (word) => Object.assign(word, { weekdayMask }));
  }
}

const STARTING_ROLES: Role[] = ["article", "half", "quarter", "leads", "noon", "midnight", "always", "sevenDays"];

function buildLexicon(languages: Language[]): Lexicon {
  const root: Lexicon = { edges: new Int32Array(2 << SLOT_BITS), words: [undefined] };
  for (const language of languages) addLanguage(root, language);
  for (const word of root.words.flatMap((meanings) => meanings ?? [])) {
    const hasAnyRole = (roles: Role[]): boolean => word.roles.some((role) => roles.includes(role));
    const isNumber = (word.number ?? word.scale) !== undefined;
    const isValue = isNumber || (word.month ?? word.ordinal) !== undefined;
    const isNoun = word.units.length > 0 || (word.weekdayMask ?? word.daysFromToday) !== undefined;
    word.startsFact =
      isValue || Boolean(word.mutatedMonth ?? word.count ?? word.clockOffset) || hasAnyRole(STARTING_ROLES);
    // An optional language lists the forms of its numbers, as a stem with any ending is too often another word.
    const hasListedForms = word.number !== undefined && !getBaseLanguages().includes(word.language);
    word.inflects =
      !word.isAbbreviation && !hasListedForms && (isValue || isNoun || hasAnyRole(["andHalf", "quarter", "lookalike"]));
    word.joins = (isNumber && word.language.joinsNumbers) || hasAnyRole(["clitic"]);
  }
  return root;
}

const getBaseLexicon = memoizeThunk(() => buildLexicon([createSymbols(), ...getBaseLanguages()]));
const getOptionalLexicon = memoizeByKey((language: Language) => buildLexicon([language]));

/** The lexicons of `optionalLanguages`, each built on first use, and then that of the symbols and base languages. */
export const listLexicons = (optionalLanguages: Language[]): Lexicon[] => [
  ...optionalLanguages.map(getOptionalLexicon),
  getBaseLexicon(),
];
