// A run as the dashboard exports it. The command line's reports have none of the optional fields.
import type { Diagnosis } from "../diagnosis/diagnosis.ts";
import type { Label } from "../review/label.ts";
import type { Result, Run, Trial, Turn } from "../run/records.ts";

export type ExportedTrial = Trial & { label?: Label; isOverruled?: boolean; isDiagnosed?: boolean };
export type ExportedResult = Result<ExportedTrial>;
export type ExportedRun = Run & { diagnosis?: Diagnosis };

/** A canary tests the target, and a superseded trial has a replacement, so neither counts towards its case. */
export const isCountedForCase = ({ role }: { role?: string | null }): boolean =>
  role !== "canary" && role !== "superseded";

/** One line for each check and verdict of `turn` that did not pass. */
export const listTurnObjections = ({ checks, judgement }: Turn): string[] => [
  ...checks.flatMap(({ check, outcome, expected, actual }) =>
    outcome === "pass" ? [] : `${check}: expected ${expected}; ${actual}`,
  ),
  ...(judgement?.verdicts ?? []).flatMap(({ pass, question, errorType, reason }) =>
    pass ? [] : `judge: no to "${question}" (${errorType}): ${reason}`,
  ),
  ...(judgement?.error ? [`judge: ${judgement.error.message}`] : []),
];
