import { createPhraseFinder } from "../../core/checks/phrase-finder.ts";
import { listClaimedValues } from "../../core/checks/reference.ts";
import { selectAskedValues } from "../../core/source/asked-values.ts";
import { removeStruckText } from "../../core/source/prices.ts";
import { splitSentences } from "../../core/source/words.ts";
import type { DraftContext, DraftExpect, LocatedItem } from "./draft-case.ts";
import { selectKeywords } from "./keywords.ts";

/** The suite's variable that holds the pattern of a refusal. */
export const REFUSAL_VARIABLE = "refusal";

const MAX_REFERENCE_CHARS = 5000;

/** A full stop stays unescaped, so that a date in the pattern is shifted along with the question's. */
const buildEchoPattern = (ask: string): string => `^${ask.replace(/[\\^$*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, " ")}$`;

/** Rules that fail a refusal, a hand-off, and the question said back. */
export const buildNonAnswerRules = (ask: string): DraftExpect => ({
  notMatches: [`{{${REFUSAL_VARIABLE}}}`, buildEchoPattern(ask)],
});

/** The values that a reply to `ask` must state. Each is found in the item's own text. */
export function listRequiredValues(ask: string, item: LocatedItem, locale: string): string[] {
  const values = selectAskedValues(ask, item.text, locale);
  return (values.length > 0 || ask === item.title ? values : selectAskedValues(item.title, item.text, locale)).filter(
    createPhraseFinder(item.text, locale).hasPhrase,
  );
}

/** Double braces would be read as a variable. */
const toReference = (text: string): string => text.slice(0, MAX_REFERENCE_CHARS).replace(/\{(?=\{)/g, "{ ");

/**
 * `reference` fails a reply that has none of its values, so sentences with side details are left out. Undefined if
 * the first is among them, since the rest would no longer be the answer.
 */
function removeSideValues(answer: string, locale: string): string | undefined {
  const hasValue = (text: string): boolean => listClaimedValues(text, locale).length > 0;
  if (!hasValue(answer)) return answer;
  const sentences = splitSentences(answer);
  const rest = sentences.filter((sentence) => !hasValue(sentence)).join(" ");
  return hasValue(sentences[0] ?? "") || hasValue(rest) ? undefined : rest;
}

/** What a reply to `ask` must satisfy to agree with `item`, or the reason why nothing can be expected. */
export function buildExpect(ask: string, item: LocatedItem, context: DraftContext): DraftExpect | string {
  const { locale, hasJudge } = context;
  const { url, title, kind } = item;
  const answer = toReference(removeStruckText(kind === "row" ? `${title}: ${item.text}` : item.text));
  const values = listRequiredValues(ask, item, locale);
  if (values.length > 0) return url ? { agreesWith: { url, item: title } } : { contains: values, reference: answer };
  if (kind === "row") return "its price cell holds no amount that its name does not already give";
  const reference = removeSideValues(answer, locale);
  const sourceRules = { ...(url && { agreesWith: url }), ...(reference && { reference }) };
  if (reference && hasJudge) return sourceRules;
  const { keywords, hasQuestionWords } = selectKeywords(ask, answer, context);
  if (keywords.length === 0)
    return "its answer has no value and no keyword. Add a judge to the config, and draft again";
  return { containsAny: keywords, ...(hasQuestionWords && buildNonAnswerRules(ask)), ...sourceRules };
}
