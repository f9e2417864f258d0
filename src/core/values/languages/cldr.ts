import type { UnitName } from "../units.ts";
import cldr from "./cldr.json" with { type: "json" };
import type { Language, Phrases } from "./language.ts";

type PhraseTable = Partial<Record<string, Phrases>>;

/** Appends the phrases of `added` to those of `table` under each key, unless the key is in `excludedKeys`. */
function mergePhrases(table: PhraseTable = {}, added: PhraseTable, excludedKeys: string[] = []): PhraseTable {
  const merged = { ...table };
  for (const key in added)
    if (!excludedKeys.includes(key)) merged[key] = key in table ? `${table[key]}, ${added[key]}` : added[key];
  return merged;
}

/**
 * Adds the words that `scripts/generate-cldr.mjs` took from Intl to the hand-written `language`. `excludedUnits` are
 * those whose name in Intl more often means something else.
 */
export function addCldrData(
  language: Language & { code: keyof typeof cldr.languages },
  excludedUnits: UnitName[] = [],
): Language {
  const data = cldr.languages[language.code];
  return {
    ...language,
    months: Object.values(data.months),
    monthVariants: Object.values(data.monthVariants).map((names, index) =>
      [names, language.monthVariants?.[index] ?? []].flat().join(", "),
    ),
    weekdays: Object.values(data.weekdays),
    relativeDays: { ...data.relativeDays, ...language.relativeDays },
    scales: { ...data.scales, ...language.scales },
    // The hand-written units come first, as they order the meanings of an ambiguous word.
    units: mergePhrases(language.units, data.units, excludedUnits),
    amounts: { ...language.amounts, 2: mergePhrases(language.amounts?.[2], data.duals) },
    roles: mergePhrases(language.roles, data.dayPeriods),
  };
}

/** The digit zero of each numbering system, which its other digits follow in Unicode. */
export const ZERO_DIGITS: string = cldr.zeroDigits;

export const OTHER_SCALES: Record<string, number> = cldr.otherScales;
