// Extracts from failed trials what the monthly report lists, so that the report needs no transcript.
import * as z from "zod";
import type { Change } from "../diagnosis/classify-change.ts";
import type { Verdict } from "../judge/judgement.ts";
import type { Turn } from "../run/records.ts";
import { foldText, truncateText } from "../text.ts";

const SOURCE_KINDS = ["content-conflict", "source-changed", "source-missing"] as const;

export const defectSchema = z.object({
  kind: z.enum(["invented-value", ...SOURCE_KINDS, "stale-value", "page-mismatch", "labelled-content"]),
  case: z.string(),
  foundBy: z.enum(["check", "judge", "label"]),
  question: z.string(),
  value: z.string().optional().describe("What the reply stated"),
  excerpt: z.string().optional().describe("The part of the reply around an invented `value`"),
  expected: z.string().optional().describe("With `stale-value`: what the case expects, and the evidence no longer has"),
  sources: z
    .array(z.object({ name: z.string(), value: z.string().optional() }))
    .optional()
    .describe("The two sources that disagree, the one that is missing, one before and after its change, or the page"),
  note: z.string().optional().describe("With `labelled-content`: the label's note"),
});
export type Defect = z.infer<typeof defectSchema>;

type TurnDefect = Omit<Defect, "case" | "question">;

export const MAX_QUESTION_CHARS = 200;
const MAX_VALUE_CHARS = 160;
/** On each side of a value. */
const EXCERPT_CONTEXT_CHARS = 70;

const shortenValue = (value: string | undefined): string | undefined => value && truncateText(value, MAX_VALUE_CHARS);

function extractExcerpt(text: string, quote: string): string {
  const start = Math.max(0, text.indexOf(quote) - EXCERPT_CONTEXT_CHARS);
  // Starts at a word, and so never inside a surrogate pair.
  const rest = start === 0 ? text : `…${text.slice(start).replace(/^\S{0,30}\s|^[\udc00-\udfff]/, "")}`;
  return truncateText(rest, Math.min(quote.length, MAX_VALUE_CHARS) + 2 * EXCERPT_CONTEXT_CHARS);
}

/** The "no" verdicts with one of `errorTypes`, unless a second opinion contradicts them. */
const listObjections = ({ judgement }: Turn, ...errorTypes: Verdict["errorType"][]): Verdict[] =>
  judgement?.secondOpinion === "pass"
    ? []
    : (judgement?.verdicts ?? []).filter(({ pass, errorType }) => !pass && errorTypes.includes(errorType));

const listFailedQuotes = ({ checks }: Turn, checkName: "facts" | "agreesWith"): string[] =>
  checks.flatMap(({ check, outcome, quote }) => (check === checkName && outcome === "fail" && quote ? [quote] : []));

function listInventedValues(turn: Turn): TurnDefect[] {
  const checked = listFailedQuotes(turn, "facts");
  const judged = listObjections(turn, "invented-detail", "wrong-unit").flatMap(({ quote }) =>
    quote && !checked.some((value) => quote.includes(value)) ? [quote] : [],
  );
  return [...checked, ...judged].map((quote, index) => ({
    kind: "invented-value",
    foundBy: index < checked.length ? "check" : "judge",
    value: shortenValue(quote),
    excerpt: extractExcerpt(turn.reply?.text ?? "", quote),
  }));
}

/** A value that fails `agreesWith`. One that the facts check also fails is already an `invented-value`. */
function findPageMismatch(turn: Turn): TurnDefect | undefined {
  const value = listFailedQuotes(turn, "agreesWith").find((quote) => !listFailedQuotes(turn, "facts").includes(quote));
  if (!value || !turn.source) return undefined;
  const sources = [{ name: truncateText(turn.source.url, MAX_VALUE_CHARS) }];
  return { kind: "page-mismatch", foundBy: "check", value: shortenValue(value), sources };
}

function findContentDefect(turn: Turn): TurnDefect | undefined {
  const [conflict] = listObjections(turn, "content-conflict");
  if (conflict) return { kind: "content-conflict", foundBy: "judge", value: shortenValue(conflict.quote) };
  if (!turn.stale) return findPageMismatch(turn);
  // The check's text quotes each phrase, and its other words are English.
  const phrases = turn.checks.find(({ outcome }) => outcome === "fail")?.expected.match(/".*"/s)?.[0];
  const expected = phrases?.slice(1, -1).replaceAll('", "', " / ");
  return {
    kind: "stale-value",
    foundBy: "check",
    value: shortenValue(turn.currentValue),
    expected: shortenValue(expected),
  };
}

function toSourceDefect(change: Change | undefined): TurnDefect | undefined {
  const kind = SOURCE_KINDS.find((candidate) => candidate === change?.kind);
  return kind && change?.sources && { kind, foundBy: "check", sources: change.sources };
}

/** `change` is the case's diagnosis. It names the sources, so it replaces what the turn at `decisiveIndex` shows. */
export function listTrialDefects(
  trial: { case: string; turns: readonly Turn[]; decisiveIndex: number },
  change?: Change,
): Defect[] {
  return trial.turns.flatMap((turn, index) => {
    if (turn.overruled) return [];
    const content = (index === trial.decisiveIndex && toSourceDefect(change)) || findContentDefect(turn);
    const question = truncateText(turn.ask, MAX_QUESTION_CHARS);
    const defects = [...listInventedValues(turn), ...(content ? [content] : [])];
    return defects.map((defect) => ({ ...defect, case: trial.case, question }));
  });
}

/** Equal for the same defect of the same case, however the rest of the reply is worded. */
export const getDefectKey = ({ kind, case: caseId, value = "", sources = [] }: Defect): string =>
  JSON.stringify([kind, caseId, foldText(value), sources]);
