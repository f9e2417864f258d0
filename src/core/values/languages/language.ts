import type { UnitName } from "../units.ts";

/** Phrases in lower case, separated by a comma and a space. */
export type Phrases = string;

export type UnitPhrases = Partial<Record<UnitName, Phrases>>;

export type Role =
  /** Frequent words, used for language detection. */
  | "common"
  /** Also a word of another language, so it does not identify this one, and has no meaning in that language's text. */
  | "homograph"
  /** May be written as one word with the next: the "und" of "hundertundeins", the Arabic "و" and "ب". */
  | "clitic"
  /** A unit that follows a year to mark it as one: "1961 г". */
  | "era"
  /** Words that would be misparsed as a lexicon word plus a suffix: "yeni" is not an amount in yen. */
  | "lookalike"
  | "sevenDays"
  /** Means 1 before a unit, but is mostly no claim: "a day", "bir dakika". */
  | "article"
  /** Beside an article and a unit, shows that 1 is meant: "within a week". */
  | "span"
  /** Shows the same after a week or more: "bir hafta sonra". */
  | "offset"
  /** Beside a period, counts it from today. */
  | "later"
  | "half"
  | "quarter"
  /** Adds a half to the number before it. */
  | "andHalf"
  | "point"
  | "minus"
  /** Between the parts of a fraction. */
  | "over"
  /** Before digits that are a phone number whatever their shape. */
  | "phone"
  /** Multiplies the preceding number only if adjacent to it, or in a price: "5k", "$5 m". */
  | "shortScale"
  /** A unit that may stand before its number. */
  | "leads"
  /** A unit that is also a common word or sign, so no space may separate it from its number. */
  | "touches"
  /** Means hours only before minutes: "2s 30dk". */
  | "beforeMinutes"
  /** A currency code that is also a word, so before a number it must be in capitals. */
  | "capitals"
  /** May stand between a number and its unit: "5 more minutes". */
  | "filler"
  /** Joins the ends of a range. */
  | "to"
  | "between"
  /** Joins the parts of one amount. */
  | "plus"
  /** Joins the sides of a size. */
  | "by"
  /** Joins the items of a list. */
  | "and"
  /** Follows each of two choices: "12 mi 13 mü". */
  | "whether"
  /** Starts a new clause. */
  | "but"
  | "of"
  /** Between a month and its day. */
  | "beforeDay"
  /** Beside digits such as 12.11, says that they are a date; `onDate` only suggests it. */
  | "date"
  | "onDate"
  | "ordinal"
  | "about"
  /** Precedes an inexact number word, as in "a few hundred". Also marks units that make no claim after "one". */
  | "vague"
  /** Precedes a number that refers to a part of the reply or its sources, and so is not a fact. */
  | "reference"
  /** Precedes an identifier, such as a room number. Also matches keys that hold one. */
  | "label"
  /** Beside the top of a rating scale. */
  | "outOf"
  | "ofScale"
  /** Cues for how a nearby amount was derived: sum, difference, remainder, percentage, division. */
  | "total"
  | "difference"
  | "left"
  | "share"
  | "each"
  /** Near a time that lies some period before another. */
  | "early"
  /** Beside the last day for something. */
  | "deadline"
  /** Tells the user to pause. */
  | "wait"
  | "free"
  /** Asks the user to type something. */
  | "request"
  | "example"
  | "not"
  /** Before an hour, and after one. */
  | "at"
  | "oclock"
  /** Before an hour, but too frequent to make a bare number one: "à 9h", "afternoon 3:30". */
  | "beforeHour"
  /** Between an hour and the minutes after or before it: "las tres y diez", "trois heures moins dix". */
  | "pastHour"
  | "toHour"
  | "am"
  | "pm"
  | "night"
  | "noon"
  | "midnight"
  | "always"
  | "open"
  | "closed"
  | "except"
  /** Says that there are two: "round trip". */
  | "pair"
  /** Hedges the amount before it. */
  | "orSo"
  /** After the number of digits in a code. */
  | "digitCount"
  /** Near a number to call for help. */
  | "emergency"
  /** Follows a "100%" that is only emphasis. */
  | "stressed"
  /** The day after another date. */
  | "nextDay"
  /** Marks a number as a lower bound. */
  | "above"
  /** Keys of structured evidence. */
  | "priceKey"
  | "unitKey"
  | "opensKey"
  | "closesKey";

/** The lexicon and grammar settings of one language. */
export interface Language {
  /** The first part of its locales. */
  code: string;
  /** True for the entry that stands for every language with no lexicon. */
  hasNoLexicon?: boolean;
  decimalMark?: "." | ",";
  /** Whether a space between digits separates thousands even where no unit follows: "1 442". */
  groupsBySpace?: boolean;
  /** Matches a word in the language's script, unless that is Latin. */
  script?: RegExp;
  /** Whether a day always precedes its month. */
  dayFirst?: boolean;
  /** Whether a point after a day marks it as an ordinal: "7. Januar". */
  ordinalPoint?: boolean;
  /** Whether words such as "except" follow what they govern, and "in the evening" leads its hour, as in Turkish. */
  headFinal?: boolean;
  /** Whether 9:00 is always in the morning. */
  clock24?: boolean;
  /** Whether "14h" or "14 heures" with no cue is a time rather than a duration. */
  hourLetter?: boolean;
  /** Whether 14.30 with no unit is always a time. */
  dotsTimes?: boolean;
  /** Whether number words may be written as one: "ikiyüzelli". */
  joinsNumbers?: boolean;
  /** What may follow a unit, number, month or weekday within the same word. */
  suffix?: RegExp;
  /** After an apostrophe, makes a number a pack size: "10'lu". */
  packSuffix?: RegExp;
  /** A distributive suffix, after which a unit may still follow: "15'er gün". */
  eachSuffix?: RegExp;
  /** After an apostrophe, may make a number an hour: "9'da". */
  hourSuffix?: RegExp;
  /** May make a number a day of the month: "15'i". With a case ending, as in "15'inde", it nearly always does. */
  daySuffix?: RegExp;
  dayCaseSuffix?: RegExp;
  /** Marks the start of a range: "9'dan", "pazartesiden". */
  fromSuffix?: RegExp;
  /** Makes an article with a unit an amount: "bir saatlik". */
  spanSuffix?: RegExp;
  /** A key of structured evidence that holds a day of the month. */
  dayKey?: RegExp;
  /** Well-known emergency phone numbers. */
  emergency?: number[];
  /** This and `ordinals` are functions, as they are large and language detection does not need them. */
  listNumbers?: () => Record<string, number>;
  scales?: Record<string, number>;
  /** Up to the days of a month. */
  listOrdinals?: () => Record<string, number>;
  units: UnitPhrases;
  /** Words that are a number and a unit at once, by their number: "полчаса", and the Arabic dual "يومين". */
  amounts?: Record<number, UnitPhrases>;
  /** The same, for words that may mean one of the unit and are too often no amount to be a claim: "неделя". */
  singulars?: UnitPhrases;
  /** Minutes added to the adjacent hour: "quarter past", "halb", "menos cuarto". */
  clockOffsets?: Record<string, number>;
  /** Words for "by this unit" that are not its name with a suffix. */
  rates?: UnitPhrases;
  /** From January. The full name comes first, then the usual short one. */
  months?: Phrases[];
  /** From January: other full names, such as a regional one or another grammatical case. */
  monthVariants?: Phrases[];
  /** Month stems after consonant mutation, such as "ocağ", with the month's number. */
  mutatedMonths?: Record<string, number>;
  /** From Monday, in the same form. */
  weekdays?: Phrases[];
  /** Names for several weekdays, by their numbers from 1 for Monday. */
  dayGroups?: Record<string, Phrases>;
  /** Days from today. */
  relativeDays?: Record<string, number>;
  roles: Partial<Record<Role, Phrases>>;
}

/** Maps the space-separated `words` to `first`, `first + step` and so on. A slash separates the forms of one word. */
export const enumerateWords = (words: string, first: number, step = 1): Record<string, number> =>
  Object.fromEntries(
    words.split(" ").flatMap((forms, index) => forms.split("/").map((word) => [word, first + index * step])),
  );

/** Maps every word of `first`, then `separator`, then every word of `second` to the sum of their values. */
export const combineWords = (
  first: Record<string, number>,
  separator: string,
  second: Record<string, number>,
): Record<string, number> =>
  Object.fromEntries(
    Object.entries(first).flatMap(([firstWord, firstValue]) =>
      Object.entries(second).map(([word, value]) => [firstWord + separator + word, firstValue + value]),
    ),
  );
