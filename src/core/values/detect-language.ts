import { getLatinLanguages, getNonLatinLanguages, getOtherLanguage } from "./languages/index.ts";
import type { Language } from "./languages/language.ts";
import { memoizeThunk } from "./memoize.ts";
import { stripAccents } from "./normalize.ts";

export type Votes = Map<Language, number>;

/** The first code unit after the Latin letters. */
const LATIN_END = 0x250;

/** The words that identify `language`. Much cheaper to collect than its lexicon is to build. */
function listMarkers({ roles, units, scales = {}, months = [], weekdays = [] }: Language): string[] {
  const homographs = new Set(roles.homograph?.split(", "));
  const names = [
    ...Object.values(units),
    ...Object.keys(scales),
    ...months,
    ...weekdays,
    roles.priceKey,
    roles.unitKey,
  ];
  const longNames = names.join(", ").match(/(?<=^|, )[^ ,]{4,}(?=,|$)/g) ?? [];
  return [...(roles.common?.split(", ") ?? []), ...longNames, ...longNames.map(stripAccents)].filter(
    (word) => !homographs.has(word),
  );
}

/** Most unknown words are no markers, and this rejects them at a fraction of the cost of slicing and hashing. */
const computeFingerprint = (text: string, start: number, end: number): number =>
  (text.charCodeAt(start) * 997 +
    text.charCodeAt((start + end) >> 1) * 89 +
    text.charCodeAt(end - 1) * 31 +
    end -
    start) &
  0xffff;

const getMarkerIndex = memoizeThunk(() => {
  const languageByMarker = new Map<string, Language>();
  const fingerprints = new Uint8Array(0x10000);
  for (const language of [getOtherLanguage(), ...getLatinLanguages()])
    for (const word of listMarkers(language)) {
      languageByMarker.set(word, language);
      fingerprints[computeFingerprint(word, 0, word.length)] = 1;
    }
  return { languageByMarker, fingerprints };
});

/** The optional language that the word from `start` to `end` of normalized `text` identifies, by spelling or script. */
export function identifyLanguage(text: string, start: number, end: number): Language | undefined {
  const { languageByMarker, fingerprints } = getMarkerIndex();
  const isLatin = text.charCodeAt(start) < LATIN_END;
  if (isLatin && !fingerprints[computeFingerprint(text, start, end)]) return undefined;
  const word = text.slice(start, end);
  const language = languageByMarker.get(word);
  return language || isLatin
    ? language
    : [...getNonLatinLanguages(), getOtherLanguage()].find(({ script }) => script?.test(word));
}

/** The language with twice the votes of the next. A close vote that involves a language with no lexicon goes to that. */
export function electLanguage(votes: Votes): Language | undefined {
  const [first, second] = [...votes].filter(([{ code }]) => code).sort((a, b) => b[1] - a[1]);
  if (!first || !second || first[1] >= 2 * second[1]) return first?.[0];
  return [first, second].find(([language, voteCount]) => language.hasNoLexicon && voteCount > 1)?.[0];
}
