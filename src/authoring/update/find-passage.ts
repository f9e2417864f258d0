import type { Exchange } from "../../core/checks/check.ts";
import { createPhraseFinder } from "../../core/checks/phrase-finder.ts";
import { collectCurrentSources } from "../../core/checks/stale.ts";
import { getItemLabel, listWords, parseEvidenceItem } from "../../core/diagnosis/evidence-item.ts";
import { verifyFacts } from "../../core/facts/verify.ts";
import { truncateText } from "../../core/text.ts";

const MAX_PASSAGE_CHARS = 300;
const LEAD_IN_CHARS = 150;

/** The evidence that holds `value` and has the most words of the question, cut to the part around the value. */
export function findPassage(exchange: Exchange, value: string): string | undefined {
  const sources = { ...collectCurrentSources(exchange), conversation: [] };
  const askedWords = listWords(exchange.ask);
  const [item] = sources.evidence
    .filter((candidate) =>
      verifyFacts(value, { ...sources, evidence: [candidate] }).findings.every(({ status }) => status === "supported"),
    )
    .map(parseEvidenceItem)
    .sort((left, right) => right.words.intersection(askedWords).size - left.words.intersection(askedWords).size);
  if (!item) return undefined;
  const text = item.text.replace(/\s*\n\s*/g, " · ");
  // A number in JSON has no unit beside it.
  const quote = createPhraseFinder(text, sources.locale).findQuote(value) ?? /\d+/.exec(value)?.[0] ?? "";
  const start = text.length > MAX_PASSAGE_CHARS ? Math.max(0, text.indexOf(quote) - LEAD_IN_CHARS) : 0;
  const excerpt = truncateText(`${start > 0 ? "…" : ""}${text.slice(start).toWellFormed()}`, MAX_PASSAGE_CHARS);
  const label = getItemLabel(item);
  return label && label !== text ? `${label}: ${excerpt}` : excerpt;
}
