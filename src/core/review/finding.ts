// A finding identifies the failure that a label applies to: one reply, with its case and evidence.
import { hashContent } from "../hash.ts";
import { isRecord } from "../json.ts";
import { findDecisiveTurnIndex } from "../run/failure.ts";
import type { Turn } from "../run/records.ts";
import { foldText } from "../text.ts";
import type { LabelOutcome } from "./label.ts";

interface Objection {
  /** The check with what it expected, or the judge's question with its error type. */
  kind: string;
  quote?: string;
}

/** Why a trial failed. All its text is folded. */
export interface Finding {
  /** Hash of the case, the target's traits, and the evidence and tool results of each turn up to the failed one. */
  grounds: string;
  judgeOnly: boolean;
  reply: string;
  objections: Objection[];
}

/** A labelled finding. */
export type LabelledFinding = Finding & { outcome: LabelOutcome };

/** Ranking fields, which vary between retrieval calls for the same passage. */
const RANKING_KEY = /(score|similarity|relevance|rank)$/i;

const serializeWithoutRanking = (passage: unknown): string =>
  JSON.stringify(passage, (_, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).filter(([key]) => !RANKING_KEY.test(key))) : value,
  );

export interface FindingContext {
  scriptHash: string;
  traitsHash: string;
}

const hashContext = (turns: readonly Turn[], { scriptHash, traitsHash }: FindingContext): Promise<string> =>
  hashContent([
    scriptHash,
    traitsHash,
    turns.map(({ reply }) => [reply?.evidence.map(serializeWithoutRanking).sort(), reply?.tools]),
  ]);

/** Undefined for a trial that did not fail. */
export async function buildFinding(allTurns: readonly Turn[], context: FindingContext): Promise<Finding | undefined> {
  const turns = allTurns.slice(0, findDecisiveTurnIndex(allTurns) + 1);
  const turn = turns.at(-1);
  const checks = turn?.checks.filter((check) => check.outcome === "fail") ?? [];
  const verdicts = turn?.judgement?.verdicts.filter((verdict) => !verdict.pass) ?? [];
  if (!turn?.reply || checks.length + verdicts.length === 0) return undefined;
  return {
    grounds: await hashContext(turns, context),
    judgeOnly: checks.length === 0,
    reply: serializeReply(turn),
    objections: [
      ...checks.map(({ check, expected, quote }) => ({
        kind: `${check}: ${expected}`,
        quote: quote && foldText(quote),
      })),
      ...verdicts.map(({ question, errorType, quote }) => ({
        kind: `${question}: ${errorType}`,
        quote: quote && foldText(quote),
      })),
    ],
  };
}

/** Returns the reply's text and cards, folded. It keeps its markup, as in the labels that version 0.1 stored. */
const serializeReply = ({ reply }: Turn): string =>
  foldText([reply?.markup ?? reply?.text, reply?.cards.length ? JSON.stringify(reply.cards) : ""].join(" "));

/** The same text can also fail a rule that the labelled reply passed, such as `maxLatency` or `tools`. */
const isCoveredBy = (finding: Finding, labelledFinding: LabelledFinding): boolean =>
  labelledFinding.grounds === finding.grounds &&
  labelledFinding.reply === finding.reply &&
  (finding.judgeOnly ||
    finding.objections.every(({ kind }) => labelledFinding.objections.some((labelled) => labelled.kind === kind)));

/** Returns the outcome of the newest label that covers `finding`, or undefined if none does. */
export const findLabelledOutcome = (
  finding: Finding | undefined,
  labelledFindings: readonly LabelledFinding[] = [],
): LabelOutcome | undefined =>
  finding && labelledFindings.find((labelledFinding) => isCoveredBy(finding, labelledFinding))?.outcome;

/** Equal for findings with the same `grounds` and `reply`. */
export const hashReply = ({ grounds, reply }: Finding): Promise<string> => hashContent([grounds, reply]);
