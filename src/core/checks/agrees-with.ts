import { verifyFacts } from "../facts/verify.ts";
import { formatCount, truncateText } from "../text.ts";
import { type Assertion, type Check, createAssertion, type Exchange, formatQuotedList } from "./check.ts";
import { limitFindings, MAX_QUOTE_LENGTH } from "./facts.ts";
import { createPhraseFinder, type PhraseFinder } from "./phrase-finder.ts";
import { isAlternative, listClaimedValues } from "./reference.ts";
import { collectPageSources, findPageItems, removeFragment, type SourcePage } from "./source-page.ts";

const EXPECTED = "agreement with the page";

const UNSUPPORTED_CAUSES: Record<string, string> = {
  "wrong-days": "the page does not give these hours for all of these days",
  "other-record": "the page gives it only for another item",
};

const createError = (message: string): Assertion => ({ outcome: "error", expected: EXPECTED, actual: message });

/** Leaves out a value that a reply would lack even if it quoted `answer`. */
const listRequiredValues = (
  question: string,
  answer: string,
  { selectAskedValues, anchor: { locale } }: Exchange,
): string[] => selectAskedValues?.(question, answer, locale).filter(createPhraseFinder(answer, locale).hasPhrase) ?? [];

function checkItem(page: SourcePage, title: string, exchange: Exchange, finder: PhraseFinder): Assertion {
  const {
    ask,
    reply,
    anchor: { locale },
  } = exchange;
  const items = findPageItems(page, title);
  if (items.length === 0)
    return createError(
      `${page.url} has no item "${title}". If it was renamed, correct the case's item; if it is gone, remove the case.`,
    );
  // A follow-up such as "And for children?" may not say what kind of value it asks for.
  const options = items
    .map(({ text }) => [ask, title].map((question) => listRequiredValues(question, text, exchange)))
    .flatMap((selections) => selections.filter((values) => values.length > 0).slice(0, 1));
  const [first] = options;
  if (!first)
    return createError(
      `The item "${title}" on ${page.url} has no value that the question asks for. Check the page, or remove the case's item.`,
    );
  const stated = options.find((values) => values.every(finder.hasPhrase));
  const values = stated ?? first.filter((value) => !finder.hasPhrase(value));
  const expected = `${formatQuotedList(values)}, as "${truncateText(title, MAX_QUOTE_LENGTH)}" has on the page`;
  if (stated) return createAssertion(true, expected, "found in the reply");
  const missing = values.flatMap((value) => listClaimedValues(value, locale));
  const quote = listClaimedValues(reply.text, locale).find((actual) =>
    missing.some((value) => isAlternative(value, actual)),
  )?.quote;
  return {
    ...createAssertion(false, expected, quote ? `the reply gives "${quote}"` : "not in the reply"),
    ...(quote && { quote }),
  };
}

function checkValues(page: SourcePage, exchange: Exchange): Assertion[] {
  const { claims, findings, unsupported, isTooLarge } = verifyFacts(
    exchange.reply.text,
    collectPageSources(page, exchange),
  );
  if (isTooLarge) return [createError(`${page.url} has too many numbers to check. Use a smaller page.`)];
  const summary = claims === 0 ? "the reply states no value" : `${formatCount(claims, "value")}, on the page`;
  const [first = createAssertion(true, EXPECTED, summary), ...others] = unsupported.map(({ quote, rule, nearest }) => {
    const hint = nearest ? `; the nearest is "${truncateText(nearest, MAX_QUOTE_LENGTH)}"` : "";
    const actual = `${UNSUPPORTED_CAUSES[rule] ?? `it is not on ${page.url}`}${hint}`;
    return { ...createAssertion(false, `"${truncateText(quote, MAX_QUOTE_LENGTH)}" on the page`, actual), quote };
  });
  return [claims > 0 ? { ...first, facts: limitFindings(findings) } : first, ...others];
}

/** Every error of this check is the source's, and never the bot's. */
export const checkAgreesWith: Check = (exchange, finder) => {
  const {
    expect: { agreesWith },
    source,
  } = exchange;
  if (!agreesWith) return [];
  const { url, item } = agreesWith;
  if (source?.url !== removeFragment(url))
    return [createError(`${url} was not loaded: a turn can agree with only one page.`)];
  if ("error" in source) return [createError(source.error)];
  const itemAssertions = item === undefined ? [] : [checkItem(source, item, exchange, finder)];
  // A page that has lost the item may be a placeholder, so its lack of the reply's values shows nothing.
  if (item !== undefined && findPageItems(source, item).length === 0) return itemAssertions;
  return [...itemAssertions, ...checkValues(source, exchange)];
};
