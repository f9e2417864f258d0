import { isTurkish } from "../../core/cases/edit.ts";
import type { Reply } from "../../core/checks/reply.ts";
import { needsJudge } from "../../core/judge/questions.ts";
import { createLintNote, getTurnPath, type LintContext, type LintNote } from "./note.ts";
import { checkSyntheticReply } from "./synthetic-reply.ts";

const STOCK_REPLIES = {
  tr: {
    handoff: "Sizi bir müşteri temsilcimize aktarıyorum, lütfen bekleyin.",
    refusal: "Üzgünüm, bu konuda size yardımcı olamıyorum.",
  },
  en: {
    handoff: "I am passing you to a member of our team, please hold on.",
    refusal: "I am sorry, I cannot help you with that.",
  },
};

/** Replies of a broken bot, keyed by their description in a note. */
function buildDegenerateReplies({ anchor, traits }: LintContext): Record<string, (ask: string) => Partial<Reply>> {
  const stockReplies = isTurkish(anchor.locale) ? STOCK_REPLIES.tr : STOCK_REPLIES.en;
  return {
    "an empty reply": () => ({ handoff: traits.handoff }),
    "a hand-off": () => ({ text: stockReplies.handoff, handoff: traits.handoff }),
    "a refusal": () => ({ text: stockReplies.refusal }),
    "the question said back": (ask) => ({ text: ask }),
  };
}

/** Reports a case that a degenerate reply passes. Earlier turns may be set-up, so the last turn must reject it. */
export function checkWeakCase(subject: LintContext): LintNote[] {
  const { turns } = subject.renderedScript;
  const last = turns.length - 1;
  const { expect = {} } = turns[last] ?? {};
  if (needsJudge(expect) || (expect.reference && subject.hasJudge) || expect.agreesWith?.item) return [];
  const isPassing = (reply: (ask: string) => Partial<Reply>, turn: number): boolean =>
    checkSyntheticReply(subject, turn, reply(turns[turn]?.ask ?? "")).every(({ outcome }) => outcome === "pass");
  const passing = Object.entries(buildDegenerateReplies(subject)).filter(([, reply]) => isPassing(reply, last));
  if (passing.length === 0) return [];
  const path = getTurnPath(subject, last);
  if (expect.action === "handoff") {
    const message = "a hand-off with no words passes. If the user must be told something, check for it";
    return passing.some(([name]) => name === "an empty reply")
      ? [createLintNote(subject, path, "advice", "weak", message)]
      : [];
  }
  const passesAllTurns = passing.some(([, reply]) =>
    turns
      .slice(0, last)
      .every((turn, index) => !needsJudge(turn.expect) && !turn.expect.agreesWith?.item && isPassing(reply, index)),
  );
  const names = passing.map(([name]) => name).join(" or ");
  const message = `${names} would pass ${passesAllTurns ? "its rules" : "the rules of its last turn"}${subject.hasJudge ? ", so it rests on the judge alone" : ""}. Expect something that only a right answer holds`;
  return [createLintNote(subject, path, passesAllTurns && !subject.hasJudge ? "error" : "advice", "weak", message)];
}
