// What changed between an alert's failures and their last passing trials, as it is stored and served.
import * as z from "zod";
import { formatCount } from "../text.ts";

/** Most specific first, which is the order of entries with equal counts. */
export const CHANGE_KINDS = [
  "case-edited",
  "page-changed",
  "tool-error",
  "retrieval-empty",
  "source-changed",
  "content-conflict",
  "source-missing",
  "judge-changed",
  "version-changed",
  "reply-changed",
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export const diagnosisSchema = z.array(
  z.object({
    kind: z.enum(CHANGE_KINDS),
    caseCount: z.number(),
    detail: z.string().describe("What was observed, in one sentence. It may quote the bot's evidence"),
  }),
);
export type Diagnosis = z.infer<typeof diagnosisSchema>;

/** Each completes "3 of 5 failures …", and contains no text from a bot. */
export const PREDICATES: Record<ChangeKind, string> = {
  "case-edited": "followed an edit of the case",
  "page-changed": "followed a change of the page",
  "tool-error": "had a tool error",
  "retrieval-empty": "retrieved nothing",
  "source-changed": "retrieved a changed source",
  "content-conflict": "retrieved sources that disagree",
  "source-missing": "no longer retrieved a source",
  "judge-changed": "came from a different judge",
  "version-changed": "began with another version",
  "reply-changed": "gave a different reply",
};

/** Keeps each entry's kind and count, for a notifier that must not get the bot's text. */
export const omitObservations = (diagnosis: Diagnosis): Diagnosis =>
  diagnosis.map((entry) => ({
    ...entry,
    detail: `${formatCount(entry.caseCount, "failure")} ${PREDICATES[entry.kind]}.`,
  }));

const MAX_FORMATTED_ENTRIES = 3;

/** The largest entries as one paragraph. A version that is as frequent as the first entry leads, as it dates the rest. */
export function formatDiagnosis(diagnosis: Diagnosis): string {
  const isLeading = ({ kind, caseCount }: Diagnosis[number]): boolean =>
    kind === "version-changed" && caseCount === diagnosis[0]?.caseCount;
  return diagnosis
    .toSorted((left, right) => Number(isLeading(right)) - Number(isLeading(left)))
    .slice(0, MAX_FORMATTED_ENTRIES)
    .map(({ detail }) => detail)
    .join(" ");
}
