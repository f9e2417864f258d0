// Pairs a failing trial's decisive turn with the same turn of a passing trial, for the rules to read.
import type { Reply } from "../checks/reply.ts";
import { findDecisiveTurnIndex } from "../run/failure.ts";
import type { Turn } from "../run/records.ts";
import { diffEvidence, type EvidenceDiff } from "./evidence-diff.ts";
import { type EvidenceItem, listWords } from "./evidence-item.ts";
import { listStatedValues, type StatedValue } from "./stated-values.ts";
import { getToolResult } from "./tool-results.ts";

export interface ComparedTrial {
  turns: readonly Turn[];
  caseHash: string;
  /** Of its run. Null in a rules-only run. */
  judgeFingerprint: string | null;
  locale: string;
}

export type ComparedTurn = Omit<ComparedTrial, "turns"> & Turn & { reply: Reply };

export interface Comparison {
  failing: ComparedTurn;
  passing: ComparedTurn;
  /** If false, both differences are empty: evidence for different questions does not compare. */
  isSameQuestion: boolean;
  evidence: EvidenceDiff;
  toolResults: EvidenceDiff;
  /** The passages of each turn that are closest to its reply. Lower ranks vary in a healthy bot too. */
  passingSources: EvidenceItem[];
  failingSources: EvidenceItem[];
  getValues(text: string): StatedValue[];
}

/** A passage is a source of a reply if it shares this fraction of what the closest passage shares with it. */
const MIN_RELATIVE_OVERLAP = 0.8;
/** A shared number identifies a source better than a shared word. */
const NUMBER_WEIGHT = 3;

const listNumbers = (text: string): Set<string> =>
  new Set(text.match(/\d+(?:[.,:]\d+)*/g)?.map((digits) => digits.replace(/\D/g, "")));

function findSources(items: EvidenceItem[], { text }: Reply): EvidenceItem[] {
  const [words, numbers] = [listWords(text), listNumbers(text)];
  const overlaps = items.map(
    (item) => item.words.intersection(words).size + NUMBER_WEIGHT * listNumbers(item.text).intersection(numbers).size,
  );
  const maxOverlap = overlaps.reduce((max, overlap) => Math.max(max, overlap), 0);
  return items.filter((_, index) => (overlaps[index] ?? 0) >= MIN_RELATIVE_OVERLAP * maxOverlap);
}

const getQuestion = ({ written, ask }: Turn): string => written ?? ask;

/** Turns that a case's user wrote differ in order between trials, so those are matched by their question. */
export function findSameTurn(turn: Turn, index: number, others: readonly Turn[]): Turn | undefined {
  const candidates = turn.answers ? others : others.slice(index, index + 1);
  return candidates.find((other) => getQuestion(other) === getQuestion(turn));
}

const listToolResults = ({ tools }: Reply): unknown[] =>
  tools.map((call) => ({ title: call.name, content: getToolResult(call) }));

/** Undefined if either trial has no stored reply to compare. */
export function compareTrials(failingTrial: ComparedTrial, passingTrial: ComparedTrial): Comparison | undefined {
  const [{ turns: failingTurns, ...failingFields }, { turns: passingTurns, ...passingFields }] = [
    failingTrial,
    passingTrial,
  ];
  const index = findDecisiveTurnIndex(failingTurns);
  const failingTurn = failingTurns[index];
  const sameTurn = failingTurn && findSameTurn(failingTurn, index, passingTurns);
  const passingTurn = sameTurn ?? passingTurns.at(-1);
  if (!failingTurn?.reply || !passingTurn?.reply) return undefined;
  const [before, after] = [passingTurn.reply, failingTurn.reply];
  const diffReplies = (listItems: (reply: Reply) => unknown[]): EvidenceDiff =>
    sameTurn ? diffEvidence(listItems(before), listItems(after)) : diffEvidence([], []);
  const evidence = diffReplies((reply) => reply.evidence);
  const { unchanged, changed, removed, added } = evidence;
  const valuesByText = new Map<string, StatedValue[]>();
  return {
    failing: { ...failingFields, ...failingTurn, reply: after },
    passing: { ...passingFields, ...passingTurn, reply: before },
    isSameQuestion: sameTurn !== undefined,
    evidence,
    toolResults: diffReplies(listToolResults),
    passingSources: findSources([...unchanged, ...changed.map((pair) => pair.before), ...removed], before),
    failingSources: findSources([...unchanged, ...changed.map((pair) => pair.after), ...added], after),
    getValues: (text) => valuesByText.getOrInsertComputed(text, () => listStatedValues(text, failingTrial.locale)),
  };
}
