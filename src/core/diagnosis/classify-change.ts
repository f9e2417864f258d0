import type { Reply } from "../checks/reply.ts";
import { getCheckSignature } from "../run/failure.ts";
import { type ComparedTrial, type ComparedTurn, type Comparison, compareTrials } from "./comparison.ts";
import type { ChangeKind } from "./diagnosis.ts";
import { hasDifference } from "./evidence-diff.ts";
import { findChangedPage } from "./page-rule.ts";
import {
  findChangedSource,
  findChangedToolResult,
  findConflictingSource,
  findMissingSource,
  type SourceObservation,
  shortenQuote,
} from "./source-rules.ts";
import { findToolError } from "./tool-results.ts";

export interface Change {
  kind: ChangeKind;
  /** The name of the rule that matched. */
  rule: string;
  /** May quote the bot. Absent where the kind says it all. */
  observation?: string;
  /** The sources that `observation` names. */
  sources?: SourceObservation["sources"];
  /** The failing reply's version, if the passing reply reported a different one. Set with any kind. */
  newVersion?: string;
}

interface ChangeRule {
  name: string;
  kind: ChangeKind;
  /** Returns the observation, or `true` for a match with none. */
  match(comparison: Comparison): SourceObservation | string | boolean | undefined;
}

export const SAME_EVIDENCE_RULE = "same-evidence";

const isEdited = ({ failing, passing }: Comparison): boolean => failing.caseHash !== passing.caseHash;

const isVerdictFailure = ({ failing }: Comparison): boolean =>
  failing.checks.every(({ outcome }) => outcome !== "fail");

/** Whether the turn fails a check or a judge's question that the passing turn met, which no edit explains. */
function failsEarlierExpectation({ failing, passing }: Comparison): boolean {
  const listExpectations = ({ checks, judgement }: ComparedTurn, isMet: boolean): string[] => [
    ...checks.filter(({ outcome }) => outcome === (isMet ? "pass" : "fail")).map(getCheckSignature),
    ...(judgement?.verdicts ?? []).filter(({ pass }) => pass === isMet).map(({ question }) => question),
  ];
  return !new Set(listExpectations(failing, false)).isDisjointFrom(new Set(listExpectations(passing, true)));
}

function isSameReply({ failing, passing }: Comparison): boolean {
  const serializeReply = ({ text, handoff, cards, tools }: Reply): string =>
    JSON.stringify([text, handoff, cards, tools.map(({ name }) => name)]);
  return serializeReply(failing.reply) === serializeReply(passing.reply);
}

function findJudgeChange(comparison: Comparison): string | undefined {
  const { failing, passing } = comparison;
  if (!isVerdictFailure(comparison)) return undefined;
  const [before, after] = [passing.judgement?.model, failing.judgement?.model];
  if (before && after && before !== after) return `${shortenQuote(after)} replaced ${shortenQuote(before)}`;
  if (failing.judgeFingerprint === passing.judgeFingerprint) return undefined;
  return passing.judgeFingerprint === null ? "the last passing trial had none" : "its prompt or settings changed";
}

function findNewToolError({ failing, passing }: Comparison): string | undefined {
  const knownFailures = new Set(passing.reply.tools.filter(findToolError).map(({ name }) => name));
  for (const call of failing.reply.tools) {
    const error = knownFailures.has(call.name) ? undefined : findToolError(call);
    if (error) return `${shortenQuote(call.name)} returned "${shortenQuote(error)}"`;
  }
  return undefined;
}

function findNewVersion({ failing, passing }: Comparison): string | undefined {
  const [before, after] = [passing.reply.version, failing.reply.version];
  return before !== undefined && before !== after ? after : undefined;
}

/** The first rule that matches decides. */
const CHANGE_RULES: ChangeRule[] = [
  {
    name: "new-question-or-expectation",
    kind: "case-edited",
    match: (comparison) => isEdited(comparison) && !(comparison.isSameQuestion && failsEarlierExpectation(comparison)),
  },
  { name: "changed-page", kind: "page-changed", match: findChangedPage },
  { name: "new-tool-error", kind: "tool-error", match: findNewToolError },
  {
    name: "no-passages",
    kind: "retrieval-empty",
    match: ({ isSameQuestion, failing: { reply }, passing }) =>
      isSameQuestion && reply.evidence.length === 0 && !reply.isEvidencePartial && passing.reply.evidence.length > 0,
  },
  { name: "changed-passage", kind: "source-changed", match: findChangedSource },
  { name: "changed-tool-result", kind: "source-changed", match: findChangedToolResult },
  { name: "competing-value", kind: "content-conflict", match: findConflictingSource },
  {
    name: "conflict-verdict",
    kind: "content-conflict",
    match: ({ failing, evidence }) =>
      evidence.added.length + evidence.changed.length > 0 &&
      failing.judgement?.verdicts.some(({ pass, errorType }) => !pass && errorType === "content-conflict") &&
      "according to the judge",
  },
  { name: "missing-passage", kind: "source-missing", match: findMissingSource },
  { name: "other-judge", kind: "judge-changed", match: findJudgeChange },
  {
    // The judge reads parts of a case, such as its reference answer, that no question's name shows.
    name: "verdict-after-edit",
    kind: "case-edited",
    match: (comparison) => isEdited(comparison) && (isVerdictFailure(comparison) || isSameReply(comparison)),
  },
  { name: "other-version", kind: "version-changed", match: (comparison) => findNewVersion(comparison) !== undefined },
  {
    name: SAME_EVIDENCE_RULE,
    kind: "reply-changed",
    match: (comparison) =>
      comparison.evidence.unchanged.length > 0 &&
      ![comparison.evidence, comparison.toolResults].some(hasDifference) &&
      !isSameReply(comparison),
  },
  { name: "other-reply", kind: "reply-changed", match: (comparison) => !isSameReply(comparison) },
];

/**
 * Compares the decisive turn of `failing` with the same turn of `lastPassing`. Undefined if a transcript is missing, or
 * no difference was observed.
 */
export function classifyChange(failing: ComparedTrial, lastPassing: ComparedTrial): Change | undefined {
  const comparison = compareTrials(failing, lastPassing);
  if (!comparison) return undefined;
  for (const { name, kind, match } of CHANGE_RULES) {
    const result = match(comparison);
    if (!result) continue;
    return {
      kind,
      rule: name,
      ...(typeof result === "object" ? result : { observation: result === true ? undefined : result }),
      newVersion: findNewVersion(comparison),
    };
  }
  return undefined;
}
