import type { Comparison } from "./comparison.ts";
import { listWords } from "./evidence-item.ts";
import { shortenQuote } from "./source-rules.ts";
import { intersectValues, subtractValues } from "./stated-values.ts";

/** The share of its words that a passage keeps through an edit. */
const MIN_KEPT_WORDS = 0.5;

function findSuccessor(passage: string, candidates: string[]): string | undefined {
  const words = listWords(passage);
  const measureSimilarity = (other: string): number =>
    listWords(other).intersection(words).size / (listWords(other).union(words).size || 1);
  const [best] = candidates.toSorted((left, right) => measureSimilarity(right) - measureSimilarity(left));
  // An item's passage starts with its title, however its text was rewritten.
  const isSameItem = best?.split(": ")[0] === passage.split(": ")[0] && candidates.length === 1;
  return best !== undefined && (isSameItem || measureSimilarity(best) >= MIN_KEPT_WORDS) ? best : undefined;
}

/**
 * The turn fails `agreesWith`, and the page has lost a value that the last good reply stated. Any other difference
 * between the two copies, such as a footer's date, explains nothing.
 */
export function findChangedPage({ failing, passing, getValues }: Comparison): string | undefined {
  const [before, after] = [passing.source, failing.source];
  const isDisagreeing = failing.checks.some(({ check, outcome }) => check === "agreesWith" && outcome === "fail");
  if (!isDisagreeing || !before || before.url !== after?.url || before.hash === after.hash) return undefined;
  for (const passage of before.passages) {
    const successor = findSuccessor(passage, after.passages) ?? "";
    // A struck-out price is no longer offered.
    const [earlier, later] = [getValues(passage), getValues(successor.replace(/~~.*?~~/g, ""))];
    const [lost] = intersectValues(subtractValues(earlier, later), getValues(passing.reply.text));
    if (!lost || !successor) continue;
    const added = subtractValues(later, earlier).find(({ dimension }) => dimension === lost.dimension);
    const name = `"${shortenQuote(passage.split(": ")[0] ?? "")}"`;
    return added
      ? `${name} went from ${shortenQuote(lost.quote)} to ${shortenQuote(added.quote)}`
      : `${name} no longer has ${shortenQuote(lost.quote)}`;
  }
  return undefined;
}
