import { findDecisiveTurnIndex } from "../run/failure.ts";
import type { Label, LabelOutcome } from "./label.ts";
import type { Transcript } from "./transcript.ts";

/** A conversation with a known expected outcome. */
export interface Example extends Transcript {
  /** `FILE/ID` for one from a file; the label's id for one from review. */
  id: string;
  label: LabelOutcome;
  labelledBy: string;
  note?: string;
  /** The index of the first turn that the label is about; the turns before it are only history. */
  from: number;
}

/**
 * For a failed trial, the label applies to the failed turn. Otherwise it applies to `label.turn`, or to every turn if
 * that is unset.
 */
export function buildLabelExample(label: Label, { turns, ...context }: Transcript): Example {
  const failedTurn = label.original === "fail" ? findDecisiveTurnIndex(turns) + 1 : 0;
  const includedTurns = turns.slice(0, label.turn ?? (failedTurn || undefined));
  const failedRules = new Set(
    includedTurns.at(-1)?.checks.flatMap(({ check, outcome }) => (outcome === "fail" ? [check] : [])),
  );
  // The judge does not see rule checks, which explains some of its disagreements.
  const failedRulesNote = failedRules.size > 0 ? ` (failed the rules: ${[...failedRules].join(", ")})` : "";
  return {
    ...context,
    id: label.id,
    label: label.outcome,
    labelledBy: label.author,
    note: [`${label.suite}/${label.case}${failedRulesNote}`, label.note].filter(Boolean).join(": "),
    from: label.original === "fail" || label.turn ? includedTurns.length - 1 : 0,
    turns: includedTurns.map(({ history, ask, reply, expect }) => ({ history, ask, reply, expect, checks: [] })),
  };
}
