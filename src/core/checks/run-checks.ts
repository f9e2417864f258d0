import { checkAgreesWith } from "./agrees-with.ts";
import { checkAction, checkCards, checkComplete } from "./behaviour.ts";
import type { Check, Exchange } from "./check.ts";
import { checkDate } from "./date.ts";
import { checkFacts } from "./facts.ts";
import { checkLanguage } from "./language.ts";
import { createPhraseFinder } from "./phrase-finder.ts";
import { checkReference } from "./reference.ts";
import { checkNotRepeated } from "./repetition.ts";
import type { CheckResult } from "./reply.ts";
import { checkMaxChars, checkMaxLatency, checkMinChars } from "./size.ts";
import { checkEvidence, checkFields, checkNotTools, checkTools } from "./structured.ts";
import { checkContains, checkContainsAny, checkMatches, checkNotContains, checkNotMatches } from "./wording.ts";

const CHECKS: Record<string, Check> = {
  complete: checkComplete,
  action: checkAction,
  contains: checkContains,
  containsAny: checkContainsAny,
  notContains: checkNotContains,
  matches: checkMatches,
  notMatches: checkNotMatches,
  cards: checkCards,
  tools: checkTools,
  notTools: checkNotTools,
  fields: checkFields,
  evidence: checkEvidence,
  language: checkLanguage,
  reference: checkReference,
  minChars: checkMinChars,
  maxChars: checkMaxChars,
  maxLatency: checkMaxLatency,
  notRepeated: checkNotRepeated,
  date: checkDate,
  agreesWith: checkAgreesWith,
  facts: checkFacts,
};

export function runChecks(exchange: Exchange): CheckResult[] {
  const finder = createPhraseFinder(exchange.reply.text, exchange.anchor.locale);
  return Object.entries(CHECKS).flatMap(([check, run]) => run(exchange, finder).map((found) => ({ check, ...found })));
}
