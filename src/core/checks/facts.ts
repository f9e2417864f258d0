import { type FactSources, SIZE_LIMIT, type SourceCache } from "../facts/evidence-index.ts";
import { type Finding, type UnsupportedFact, verifyFacts } from "../facts/verify.ts";
import { formatCount, truncateText } from "../text.ts";
import { type Assertion, type Check, createAssertion, type Exchange } from "./check.ts";

export const MAX_QUOTE_LENGTH = 120;

/** The most findings that are stored with a turn. */
const MAX_FINDINGS = 50;

const UNSUPPORTED_CAUSES: Record<string, string> = {
  "wrong-days": "the evidence does not give these hours for all of these days",
  "wrong-weekday": "the day beside it does not match the calendar",
  "wrong-equation": "the calculation before it has another result",
  "mixed-currencies": "the reply's other prices are in another currency",
  "other-record": "the evidence gives it only for a record that the sentence does not name",
};

// Keyed by arrays that last as long as a target or a conversation, so that the parse results are freed with them.
const knowledgeCaches = new WeakMap<object, Map<string, SourceCache>>();
const conversationCaches = new WeakMap<object, Map<string, SourceCache>>();

/** The conversation's cache. It shares the entries for `knowledge` with the target's other conversations. */
function getSourceCache({ anchor, traits: { knowledge }, earlier, reply }: Exchange): SourceCache {
  const getCache = (caches: typeof knowledgeCaches, owner: object, createCache: () => SourceCache): SourceCache =>
    caches.getOrInsert(owner, new Map()).getOrInsertComputed(`${anchor.locale} ${anchor.timezone}`, createCache);
  const shared = getCache(knowledgeCaches, knowledge, () => new Map(knowledge.map((text) => [text, {}])));
  return getCache(conversationCaches, (earlier[0] ?? reply).evidence, () => new Map(shared));
}

/** The bot's inputs in this turn and the earlier ones. */
export function collectFactSources(exchange: Exchange): FactSources {
  const { anchor, traits, history, earlier, ask, reply } = exchange;
  const replies = [reply, ...earlier];
  return {
    evidence: [
      ...replies.flatMap(({ evidence, tools, cards }) => [...evidence, ...tools, ...(cards.length ? [cards] : [])]),
      ...traits.knowledge,
    ],
    conversation: [...history.map(({ content }) => content), ask],
    today: anchor.date,
    locale: anchor.locale,
    timezone: anchor.timezone,
    cache: getSourceCache(exchange),
  };
}

/** Keeps unsupported findings in preference to the others, and the order written. */
export const limitFindings = (findings: Finding[]): Finding[] =>
  findings
    .toSorted((a, b) => Number(b.status === "unsupported") - Number(a.status === "unsupported"))
    .slice(0, MAX_FINDINGS)
    .sort((a, b) => a.start - b.start)
    .map((finding) => ({ ...finding, quote: truncateText(finding.quote, MAX_QUOTE_LENGTH) }));

function toFailedAssertion({ nearest, ...finding }: UnsupportedFact): Assertion {
  const { quote, rule } = finding;
  const expected = `support for "${truncateText(quote, MAX_QUOTE_LENGTH)}"`;
  const hint = nearest ? `the nearest is "${truncateText(nearest, MAX_QUOTE_LENGTH)}"` : "it has nothing of the kind";
  const cause = UNSUPPORTED_CAUSES[rule];
  const actual = cause && !nearest ? cause : `${cause ?? "not in the evidence"}; ${hint}`;
  return { ...createAssertion(false, expected, actual), quote, facts: limitFindings([finding]) };
}

export const checkFacts: Check = (exchange) => {
  const { expect, traits, history, reply } = exchange;
  if (!(expect.facts ?? traits.evidence)) return [];
  const expected = "support for every fact";
  if (!(traits.evidence || traits.tools || traits.cards || traits.knowledge.length > 0 || history.length > 0)) {
    const actual =
      "the target maps neither reply.evidence nor reply.tools and has no knowledge, so this cannot be checked";
    return [{ outcome: "error", expected, actual }];
  }
  const { claims, findings, unsupported, isTooLarge } = verifyFacts(reply.text, collectFactSources(exchange));
  if (isTooLarge) {
    const limit = `${SIZE_LIMIT.characters} characters, where each number counts as ${SIZE_LIMIT.perNumber} more`;
    return [{ outcome: "error", expected, actual: `the conversation's evidence exceeds the limit of ${limit}` }];
  }
  if (claims === 0) return [createAssertion(true, expected, "the reply states none")];
  const [first = createAssertion(true, expected, `${formatCount(claims, "fact")}, supported`), ...others] =
    unsupported.map(toFailedAssertion);
  return [{ ...first, facts: limitFindings(findings) }, ...others];
};
