import type { FactSources } from "../facts/evidence-index.ts";
import { flattenEvidence } from "../facts/flatten.ts";
import { verifyFacts } from "../facts/verify.ts";
import type { Exchange } from "./check.ts";
import { collectFactSources } from "./facts.ts";
import { createPhraseFinder } from "./phrase-finder.ts";
import { compareWithReference } from "./reference.ts";
import type { CheckResult } from "./reply.ts";
import { collectPageSources, getSourcePage } from "./source-page.ts";

/** What shows the current values: the page of `agreesWith`, or else the bot's own inputs. */
export function collectCurrentSources(exchange: Exchange): FactSources {
  const page = getSourcePage(exchange);
  return page ? collectPageSources(page, exchange) : collectFactSources(exchange);
}

/** The phrases of `contains` that the reply lacks, and those of `containsAny` if it lacks them all. */
export function listMissingPhrases({ expect, reply, anchor }: Exchange): string[] {
  const { contains = [], containsAny = [] } = expect;
  const { hasPhrase } = createPhraseFinder(reply.text, anchor.locale);
  return [...contains.filter((phrase) => !hasPhrase(phrase)), ...(containsAny.some(hasPhrase) ? [] : containsAny)];
}

/**
 * The expected phrases and reference values that have left the evidence. Empty if the evidence still holds one that the
 * reply should have given.
 */
export function listOutdatedPhrases(exchange: Exchange): string[] {
  const sources = collectCurrentSources(exchange);
  const evidence = createPhraseFinder(
    sources.evidence.map((item) => flattenEvidence(item).text).join("\n"),
    sources.locale,
  );
  const isInEvidence = (phrase: string): boolean => {
    const { claims, unsupported } = verifyFacts(phrase, { ...sources, conversation: [] });
    return evidence.hasPhrase(phrase) || (claims > 0 && unsupported.length === 0);
  };
  const missing = listMissingPhrases(exchange);
  if (missing.some(isInEvidence)) return [];
  const replaced = compareWithReference(exchange)?.replaced.map(({ expected }) => expected) ?? [];
  const gone = replaced.filter((phrase) => !isInEvidence(phrase));
  // Where `contains` names the asked value, the reference's other values may merely be omitted.
  const isExplained = gone.length === replaced.length || (missing.length > 0 && gone.length > 0);
  return isExplained ? [...missing, ...gone] : [];
}

const isMissingValue = ({ check, quote }: CheckResult): boolean =>
  check === "contains" || check === "containsAny" || (check === "reference" && quote !== undefined);

/**
 * Whether the case may be outdated: the turn failed only on expected values that are absent from the evidence, and that
 * evidence supports the reply. False for empty evidence or an evasive reply.
 */
export function isPossiblyStale(exchange: Exchange, { checks }: { checks: readonly CheckResult[] }): boolean {
  const { reply, anchor } = exchange;
  const failed = checks.filter(({ outcome }) => outcome !== "pass");
  if (failed.length === 0 || !failed.every(isMissingValue)) return false;
  const hasEvidence = reply.evidence.length + reply.tools.length > 0 && !reply.isEvidencePartial;
  if (!hasEvidence && !getSourcePage(exchange)) return false;
  if (listOutdatedPhrases(exchange).length === 0) return false;
  const sources = collectCurrentSources(exchange);
  const { claims, unsupported } = verifyFacts(reply.text, sources);
  if (claims > 0) return unsupported.length === 0;
  // A reply with no claims counts as grounded only if the evidence contains it verbatim.
  const evidence = sources.evidence.map((item) => flattenEvidence(item).text).join("\n");
  return createPhraseFinder(evidence, anchor.locale).folded.includes(
    createPhraseFinder(reply.text, anchor.locale).folded,
  );
}

/** The reply's value that is nearest to the first expected value that it lacks. */
export function findCurrentValue(exchange: Exchange): string | undefined {
  const [missing = ""] = listOutdatedPhrases(exchange);
  return verifyFacts(missing, { ...collectFactSources(exchange), evidence: [exchange.reply.text], conversation: [] })
    .unsupported[0]?.nearest;
}
