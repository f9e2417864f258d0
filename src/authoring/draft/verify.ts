// Sorts the results of repeated trials into the bot's disagreements with the source and with itself.
import { createPhraseFinder } from "../../core/checks/phrase-finder.ts";
import type { Result, Trial } from "../../core/run/records.ts";
import { selectAskedValues } from "../../core/source/asked-values.ts";

export const VERIFY_REPEATS = 3;

export interface Disagreement {
  /** `source`: no reply passes. `itself`: the replies differ in outcome or in a value. `error`: one gave no outcome. */
  kind: "source" | "itself" | "error";
  caseId: string;
  ask: string;
  reason: string;
  /** Without repeats. */
  replies: string[];
}

const getReplyText = ({ turns }: Trial): string => turns.at(-1)?.reply?.text ?? "";

/** Two replies conflict if each states an asked value that the other lacks. */
function findValueConflict(ask: string, replies: string[], locale: string): string | undefined {
  const statements = replies.map((text) => ({
    values: selectAskedValues(ask, text, locale),
    finder: createPhraseFinder(text, locale),
  }));
  for (const left of statements)
    for (const right of statements) {
      const leftValue = left.values.find((value) => !right.finder.hasPhrase(value));
      const rightValue = right.values.find((value) => !left.finder.hasPhrase(value));
      if (left !== right && leftValue && rightValue)
        return `one reply gives "${leftValue}", and another "${rightValue}"`;
    }
  return undefined;
}

export const findDisagreements = (results: Result[], locale: string): Disagreement[] =>
  results.flatMap(({ case: caseId, trials }): Disagreement[] => {
    const { pass = [], fail = [], error = [] } = Object.groupBy(trials, ({ outcome }) => outcome ?? "error");
    const answered = [...fail, ...pass];
    const ask = (answered[0] ?? trials[0])?.turns.at(-1)?.ask ?? "";
    const replies = [...new Set(answered.map(getReplyText))];
    const conflict = findValueConflict(ask, replies, locale);
    const failure = fail[0]?.reason ?? "";
    const reasons: [Disagreement["kind"], string | false | null | undefined][] = [
      ["source", fail.length > 0 && pass.length === 0 && failure],
      [
        "itself",
        fail.length > 0 && pass.length > 0 ? `${fail.length} of ${answered.length} replies fail: ${failure}` : conflict,
      ],
      ["error", error[0]?.reason],
    ];
    return reasons.flatMap(([kind, reason]) => (reason ? { kind, caseId, ask, reason, replies } : []));
  });
