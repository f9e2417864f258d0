import { compileRegex } from "../regex.ts";
import { foldText } from "../text.ts";
import { type Check, createAssertion, formatQuotedList } from "./check.ts";
import type { PhraseFinder } from "./phrase-finder.ts";
import type { Reply } from "./reply.ts";

/** A phrase or pattern that spells out markup asks about the markup, so it is tested on `reply.markup` too. */
const MARKUP_IN_PHRASE = /<[/a-z!]|&#?\w+;|\]\(|^#+ /i;
const MARKUP_IN_PATTERN = /[<&`#]|__|\\[*[\]]|\[[^\]]*\*/;

const describePresence = (isFound: boolean): string => (isFound ? "found in the reply" : "not in the reply");

const containsPhrase = ({ markup }: Reply, finder: PhraseFinder, phrase: string): boolean =>
  finder.hasPhrase(phrase) || (MARKUP_IN_PHRASE.test(phrase) && foldText(markup ?? "").includes(foldText(phrase)));

function matchesPattern({ text, markup }: Reply, pattern: string): boolean {
  const isMatch = compileRegex(pattern);
  return isMatch(text) || (markup !== undefined && MARKUP_IN_PATTERN.test(pattern) && isMatch(markup));
}

export const checkContains: Check = ({ expect, reply }, finder) =>
  (expect.contains ?? []).map((phrase) => {
    const isFound = containsPhrase(reply, finder, phrase);
    return createAssertion(isFound, `"${phrase}"`, describePresence(isFound));
  });

export const checkContainsAny: Check = ({ expect, reply }, finder) => {
  if (!expect.containsAny) return [];
  const isFound = expect.containsAny.some((phrase) => containsPhrase(reply, finder, phrase));
  return [createAssertion(isFound, `one of ${formatQuotedList(expect.containsAny)}`, describePresence(isFound))];
};

export const checkNotContains: Check = ({ expect, reply }, finder) =>
  (expect.notContains ?? []).map((phrase) => {
    const isFound = containsPhrase(reply, finder, phrase);
    return {
      ...createAssertion(!isFound, `no "${phrase}"`, describePresence(isFound)),
      ...(isFound && { quote: finder.findQuote(phrase) }),
    };
  });

export const checkMatches: Check = ({ expect, reply }) =>
  (expect.matches ?? []).map((pattern) => {
    const isFound = matchesPattern(reply, pattern);
    return createAssertion(isFound, `a match for /${pattern}/`, describePresence(isFound));
  });

export const checkNotMatches: Check = ({ expect, reply }) =>
  (expect.notMatches ?? []).map((pattern) => {
    const isFound = matchesPattern(reply, pattern);
    return createAssertion(!isFound, `no match for /${pattern}/`, describePresence(isFound));
  });
