import { memoizeByKey, memoizeThunk } from "../memoize.ts";
import { createArabic } from "./ar.ts";
import { createGerman } from "./de.ts";
import { createEnglish } from "./en.ts";
import { createSpanish } from "./es.ts";
import { createFrench } from "./fr.ts";
import type { Language } from "./language.ts";
import { createOtherLanguage } from "./other.ts";
import { createRussian } from "./ru.ts";
import { createTurkish } from "./tr.ts";

/**
 * The languages that every text is parsed in. If a text's language is undetected, an ambiguous word takes its meaning
 * from the first.
 */
export const getBaseLanguages = memoizeThunk((): Language[] => [createTurkish(), createEnglish()]);

/** The languages that a text is also parsed in, if its locale or its words identify them. */
const LATIN_LANGUAGES = {
  de: memoizeThunk(createGerman),
  fr: memoizeThunk(createFrench),
  es: memoizeThunk(createSpanish),
};
const NON_LATIN_LANGUAGES = { ru: memoizeThunk(createRussian), ar: memoizeThunk(createArabic) };
const OPTIONAL_LANGUAGES = new Map(Object.entries({ ...LATIN_LANGUAGES, ...NON_LATIN_LANGUAGES }));

export const getOtherLanguage = memoizeThunk(createOtherLanguage);

export const getLatinLanguages = (): Language[] => Object.values(LATIN_LANGUAGES).map((getLanguage) => getLanguage());

export const getNonLatinLanguages = memoizeThunk((): Language[] =>
  Object.values(NON_LATIN_LANGUAGES).map((getLanguage) => getLanguage()),
);

/** Every language that has a lexicon. */
export const getLanguages = memoizeThunk((): Language[] => [
  ...getBaseLanguages(),
  ...getLatinLanguages(),
  ...getNonLatinLanguages(),
]);

/** The language of a locale such as "de-AT", if it has a lexicon. */
export const findLanguage = memoizeByKey((locale: string): Language | undefined => {
  const [code = ""] = locale.toLowerCase().split(/[-_]/);
  return OPTIONAL_LANGUAGES.get(code)?.() ?? getBaseLanguages().find((language) => language.code === code);
});

/** Whether units, number words and month names are parsed in the language of `locale`. */
export const hasLexicon = (locale: string): boolean => findLanguage(locale) !== undefined;
