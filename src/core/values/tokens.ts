import { electLanguage, identifyLanguage, type Votes } from "./detect-language.ts";
import { findLanguage, getBaseLanguages, getOtherLanguage } from "./languages/index.ts";
import type { Language, Role } from "./languages/language.ts";
import { findEdgeIndex, type Lexicon, listLexicons, type Word } from "./lexicon.ts";
import { ARABIC, normalizeForScan, TATWEEL } from "./normalize.ts";
import type { Unit } from "./units.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  /** `digits` includes separators, as in 1.250,50, 14:30 and 05.01.2027. `stop` ends a sentence or a line. */
  kind: "digits" | "letters" | "sign" | "stop";
  /** The offset at which its suffix ends; equal to `end` if it has none. */
  suffixEnd: number;
  word: Word | undefined;
}

/** A text with its tokens. `text` is `original` after `normalizeForScan`. */
export interface TokenizedText {
  original: string;
  text: string;
  tokens: Token[];
  /** Undefined if no language has twice as many words as the next. */
  language: Language | undefined;
  localeLanguage: Language;
}

/** `ambiguousTokens` have several meanings or are homographs. */
type Scan = { tokens: Token[]; votes: Votes; ambiguousTokens: [Token, Word[]][] };

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 0xdf && code < 0x2000 && code !== 0xf7);
const MAX_SUFFIX_LENGTH = 14;
const MAX_COMPOUND_LENGTH = 40;
const MAX_CHARACTERS_PER_MARKER = 2000;
const TATWEEL_CODE = TATWEEL.charCodeAt(0);
/** Under a locale with no lexicon, the weight of an unknown word as a vote for that locale's language. */
const UNKNOWN_WORD_VOTE = 0.25;

function findLettersEnd(text: string, from: number): number {
  let offset = from;
  while (isLetter(text.charCodeAt(offset))) offset++;
  return offset;
}

function findDigitsEnd(text: string, from: number): number {
  let offset = from;
  while (
    isDigit(text.charCodeAt(offset)) ||
    (".,:".includes(text[offset] ?? " ") && isDigit(text.charCodeAt(offset + 1)))
  )
    offset++;
  return offset;
}

const isInflectable = (word: Word): boolean => word.inflects;
const isJoinable = (word: Word): boolean => word.joins;

/** Whether `words` end at `start` inside a compound: a number word joins another, and a clitic joins any word. */
function isCompoundBoundary(text: string, start: number, words: Word[], lexicon: Lexicon): boolean {
  if (!words.some(isJoinable) || findLettersEnd(text, start) - start >= MAX_COMPOUND_LENGTH) return false;
  const rest = matchPhrase(text, readToken(text, start), false, [lexicon]);
  return rest !== undefined && (rest.some(isJoinable) || words.some(({ roles }) => roles.includes("clitic")));
}

/** Returns the meanings of the longest phrase at `token.start`, and updates `token.end` and `token.suffixEnd`. */
function matchPhrase(text: string, token: Token, afterNumber: boolean, lexicons: Lexicon[]): Word[] | undefined {
  let found: Word[] | undefined;
  for (const lexicon of lexicons) {
    let node: number | undefined = 0;
    for (let offset = token.start; offset < text.length;) {
      const lastCode = text.charCodeAt(offset++);
      node = lexicon.edges[findEdgeIndex(lexicon.edges, node, lastCode)];
      if (!node) break;
      while (text.charCodeAt(offset) === TATWEEL_CODE) offset++;
      let words = lexicon.words[node];
      if (!words || (found && offset < token.end)) continue;
      // "2 hafta içinde" is two weeks, although "hafta içi" is weekdays.
      if (afterNumber && found?.[0]?.units.length && words[0]?.weekdayMask) continue;
      if (isDigit(lastCode) && findDigitsEnd(text, offset) > offset) continue;
      let after = offset;
      if (
        isLetter(lastCode) &&
        isLetter(text.charCodeAt(offset)) &&
        !isCompoundBoundary(text, offset, words, lexicon)
      ) {
        if (offset - token.start < 2 || !words.some(isInflectable)) continue;
        after = findLettersEnd(text, offset);
        if (after - offset > MAX_SUFFIX_LENGTH) continue;
        const suffix = text.slice(offset, after).replaceAll(TATWEEL, "");
        words = words.filter((word) => word.inflects && word.language.suffix?.test(suffix));
        if (words.length === 0) continue;
      }
      found = found && offset === token.end ? [...found, ...words] : words;
      token.end = offset;
      token.suffixEnd = after;
    }
  }
  return found;
}

/** The point of ".5". In Arabic text, a full stop is often stored before a number. */
const isLeadingPoint = (text: string, offset: number): boolean =>
  isDigit(text.charCodeAt(offset + 1)) &&
  /^[ ($]?$/.test(text[offset - 1] ?? "") &&
  !ARABIC.test(text.slice(Math.max(0, offset - 20), offset + 20));

function readToken(text: string, start: number): Token {
  const code = text.charCodeAt(start);
  let kind: Token["kind"] = "sign";
  let end = start + 1;
  if (isLetter(code)) {
    kind = "letters";
    end = findLettersEnd(text, end);
  } else if (isDigit(code) || (code === 46 && isLeadingPoint(text, start)))
    [kind, end] = ["digits", findDigitsEnd(text, start)];
  else if (code === 10 || ((code === 46 || code === 33 || code === 63) && (text[end] ?? " ") <= " ")) kind = "stop";
  return { kind, start, end, suffixEnd: end, word: undefined };
}

/** Tokenizes normalized `text` in the base and `optional` languages. Adds to `optional` those that its words identify. */
function scanTokens(text: string, optional: Set<Language>, localeLanguage: Language): Scan {
  const lexicons = listLexicons([...optional]);
  const tokens: Token[] = [];
  const votes: Votes = new Map();
  const addVote = (language: Language, weight = 1): Votes => votes.set(language, (votes.get(language) ?? 0) + weight);
  const ambiguousTokens: Scan["ambiguousTokens"] = [];
  let previous: Token | undefined;
  for (let offset = 0; offset < text.length; offset++) {
    if (text.charCodeAt(offset) === 32) continue;
    const token = readToken(text, offset);
    // "passage 2:12 am" holds no 2:12.
    if (token.kind === "digits" && hasRole(previous, "reference") && text[offset + 1] === ":")
      token.end = token.suffixEnd = offset + 1;
    const afterNumber = previous?.word
      ? previous.word.number !== undefined
      : previous?.kind === "digits" && previous.end - previous.start < 4;
    const words = matchPhrase(text, token, afterNumber, lexicons);
    token.word = words?.[0];
    if (words && (words.length > 1 || (lexicons.length > 1 && hasRole(token, "homograph"))))
      ambiguousTokens.push([token, words]);
    else if (token.word) addVote(token.word.language);
    else if (token.kind === "letters" || text.charCodeAt(offset) > 0x2fff) {
      const language = identifyLanguage(text, offset, token.end);
      if (language) addVote(language);
      else if (localeLanguage.hasNoLexicon) addVote(localeLanguage, UNKNOWN_WORD_VOTE);
      // A few foreign names in a long text are not worth a second scan.
      const isFrequent = language && (votes.get(language) ?? 0) * MAX_CHARACTERS_PER_MARKER >= text.length;
      if (language && (isFrequent || /\d/.test(text.slice(Math.max(0, offset - 6), offset)))) optional.add(language);
    }
    if (token.word && token.kind === "digits") token.kind = "letters";
    if (text[token.suffixEnd] === "'" && isLetter(text.charCodeAt(token.suffixEnd + 1)) && token.kind !== "stop")
      token.suffixEnd = findLettersEnd(text, token.suffixEnd + 1);
    tokens.push(token);
    previous = token;
    offset = token.suffixEnd - 1;
  }
  return { tokens, votes, ambiguousTokens };
}

/** Tokenizes with the base languages and that of `locale`, and again if the text's words identify any others. */
export function tokenizeText(original: string, locale = "en"): TokenizedText {
  const text = normalizeForScan(original);
  const localeLanguage = findLanguage(locale) ?? getOtherLanguage();
  const optional = new Set(getBaseLanguages().includes(localeLanguage) ? [] : [localeLanguage]);
  const initialCount = optional.size;
  const scan = scanTokens(text, optional, localeLanguage);
  const { tokens, votes, ambiguousTokens } =
    optional.size > initialCount ? scanTokens(text, optional, localeLanguage) : scan;
  const language = electLanguage(votes);
  for (const [token, words] of language ? ambiguousTokens : [])
    token.word =
      words.find((word) => word.language === language) ??
      words.findLast(({ roles }) => optional.size === 0 || !roles.includes("homograph"));
  return { original, text, tokens, language, localeLanguage };
}

/** The words of a key such as "durationMinutes". */
export const tokenizeKey = (key: string): TokenizedText => tokenizeText(key.replace(/(?<=[a-z])(?=[A-Z])/g, " "));

export const hasRole = (token: Token | undefined, role: Role): boolean => token?.word?.roles.includes(role) === true;

export const getFirstUnit = (token: Token | undefined): Unit | undefined => token?.word?.units[0];

/** The index of the first of `items`, which are sorted by `key`, that has at least `value`. */
export function findLowerBound<Key extends string>(items: Record<Key, number>[], key: Key, value: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle] as Record<Key, number>)[key] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of the first token that starts at or after `offset`. */
export const findTokenIndex = (text: TokenizedText, offset: number) => findLowerBound(text.tokens, "start", offset);

/** The tokens of a span, plus `before` preceding and `after` following tokens. */
export const getTokensAround = (source: TokenizedText, { start, end }: Span, before: number, after: number): Token[] =>
  source.tokens.slice(Math.max(0, findTokenIndex(source, start) - before), findTokenIndex(source, end) + after);

export const getTokenText = ({ text }: TokenizedText, token: Span | undefined): string =>
  token ? text.slice(token.start, token.end) : "";

/** Whether no whitespace separates the token at `index` from the previous one. */
export const isAdjacentToPrevious = ({ tokens }: TokenizedText, index: number): boolean =>
  tokens[index] !== undefined && tokens[index - 1]?.suffixEnd === tokens[index].start;

type SuffixKind = Extract<keyof Language, `${string}Suffix`>;

export function hasSuffix({ text }: TokenizedText, token: Token | undefined, kind: SuffixKind): boolean {
  const suffix = token && text.slice(token.end, token.suffixEnd).replace("'", "");
  return Boolean(suffix && getBaseLanguages().some((language) => language[kind]?.test(suffix)));
}
