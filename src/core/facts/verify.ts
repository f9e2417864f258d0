import { getWeekdayIndex, toEpochDay } from "../values/calendar.ts";
import type { Quoted } from "../values/fact.ts";
import { type Passage, parsePassage } from "../values/passage.ts";
import { findTokenIndex, getFirstUnit, type Span, type Token } from "../values/tokens.ts";
import { buildEvidenceIndex, type EvidenceIndex, type FactSources } from "./evidence-index.ts";
import { findHours } from "./hours.ts";
import { findNearest } from "./nearest.ts";
import { RULES } from "./rules/index.ts";
import type { Claim, Rule, RuleContext, Status } from "./rules/rule.ts";

/** `quote` is the claim's literal text, and `rule` the name of the rule that decided it. */
export type Finding = Span & { kind: Claim["kind"]; quote: string; status: Exclude<Status, "ignored">; rule: string };

/** `nearest` is the literal text of the most similar fact in the sources. */
export type UnsupportedFact = Finding & { nearest: string | undefined };

export interface Verification {
  claims: number;
  /** One for each claim, in the order written. Offsets are into the text in Unicode form NFC. */
  findings: Finding[];
  /** Up to `MAX_UNSUPPORTED`, with distinct quotes. */
  unsupported: UnsupportedFact[];
  /** True if the sources exceed `SIZE_LIMIT`, in which case nothing was verified. */
  isTooLarge?: boolean;
}

/** `findNearest` scans all the evidence, so this limit keeps the run time linear. */
const MAX_UNSUPPORTED = 10;
/** The most tokens of a sentence, and the most neighbouring facts, on each side of a claim. */
const WINDOW_SIZE = 40;
/** A reply may state a total before its steps, so a rejected claim is tried again if there are new operands. */
const MAX_PASSES = 3;
/** Capitals with at least two digits and two letters, and the rooms of a "3+1" flat. */
const CODE =
  /\b(?=[A-Z\d]{4,20}\b)(?=(?:\d*[A-Z]){2})(?=(?:[A-Z]*\d){2})(?!\d+[A-Z]+\b)\w+|(?<![\w.,:+])\d\+\d(?![\w+]|[.,]\d| ?=)/g;
const FALLBACK_RULE: Rule = { name: "not-found", status: "unsupported", test: () => true };

const isFact = ({ kind }: Claim): boolean => kind !== "code" && kind !== "hours";

function listClaims(reply: Passage, weekday: number): Claim[] {
  const [claims, isInCode]: [Claim[], Uint8Array] = [findHours(reply, weekday), new Uint8Array(reply.text.length)];
  for (const { 0: quote, index: start } of reply.original.matchAll(CODE)) {
    // Links are masked in `text`. "USD100", "1H30M" and "120X80X75" are amounts.
    const isAmount = getFirstUnit(reply.tokens[findTokenIndex(reply, start)])?.kind === "money";
    if (/[ |]/.test(reply.text[start] ?? "") || isAmount || /^\d+[HTX]\d/.test(quote)) continue;
    claims.push({ kind: "code", start, end: start + quote.length, quote });
    isInCode.fill(1, start, start + quote.length);
  }
  return [...reply.facts.filter(({ start }) => !isInCode[start]), ...claims].sort((a, b) => a.start - b.start);
}

function getSentence(reply: Passage, claim: Span): Token[] {
  const { tokens } = reply;
  let [first, end] = [findTokenIndex(reply, claim.start), findTokenIndex(reply, claim.end)];
  const [minFirst, maxEnd] = [Math.max(0, first - WINDOW_SIZE), Math.min(tokens.length, end + WINDOW_SIZE)];
  while (first > minFirst && tokens[first - 1]?.kind !== "stop") first--;
  while (end < maxEnd && tokens[end]?.kind !== "stop") end++;
  return tokens.slice(first, Math.min(end + 1, maxEnd));
}

function listInterpretations(claim: Claim, evidence: EvidenceIndex): Pick<RuleContext, "value" | "unit" | "date">[] {
  if (claim.kind === "quantity") return claim.interpretations;
  if (claim.kind === "time") return claim.minutes.map((value) => ({ value }));
  if (claim.kind !== "date") return [{ value: Number.NaN }];
  return claim.interpretations.map((date) => ({ date, value: evidence.resolveDay(date) }));
}

/** Decides each claim in `text` by the first of `rules` that applies. */
export function verifyFacts(text: string, sources: FactSources, rules = RULES): Verification {
  const reply = parsePassage(text.normalize(), sources.locale);
  const claims = listClaims(reply, getWeekdayIndex(toEpochDay(sources.today)));
  const result: Verification = { claims: 0, findings: [], unsupported: [] };
  if (claims.every((claim) => "isSupportOnly" in claim && claim.isSupportOnly)) return result;
  const [evidence, accepted] = [buildEvidenceIndex(sources), new Map<Claim, Status>()];
  if (!evidence) return { ...result, isTooLarge: true };
  const decisions = claims.map((claim, index) => {
    const around = claims.slice(Math.max(0, index - WINDOW_SIZE), index + WINDOW_SIZE);
    const neighbours = around.filter((other): other is Quoted => other !== claim && isFact(other));
    const sentence = getSentence(reply, claim);
    const base = { claim, reply, evidence, accepted, neighbours, sentence, value: 0, unit: undefined, date: undefined };
    const contexts = listInterpretations(claim, evidence).map((value): RuleContext => ({ ...base, ...value }));
    return { claim, contexts, rule: FALLBACK_RULE, operandCount: -1 };
  });
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    for (const decision of decisions) {
      const { claim, contexts, operandCount } = decision;
      if (accepted.has(claim) || operandCount === accepted.size) continue;
      decision.operandCount = accepted.size;
      decision.rule = rules.find(({ test }) => contexts.some(test)) ?? FALLBACK_RULE;
      if (decision.rule.status !== "unsupported") accepted.set(claim, decision.rule.status);
    }
  }
  for (const { claim, contexts, rule } of decisions) {
    const { quote, kind, start, end } = claim;
    // The times of opening hours have findings of their own, so only a conflict with their days is reported.
    if (rule.status === "ignored" || (kind === "hours" && rule === FALLBACK_RULE)) continue;
    const finding = { quote, kind, start, end, status: rule.status, rule: rule.name };
    result.claims = result.findings.push(finding);
    if (rule.status !== "unsupported" || result.unsupported.length === MAX_UNSUPPORTED) continue;
    if (!result.unsupported.some((other) => other.quote === quote))
      result.unsupported.push({ ...finding, nearest: findNearest(contexts[0] as RuleContext, rule.name) });
  }
  return result;
}
