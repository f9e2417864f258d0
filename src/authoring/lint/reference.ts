import { listClaimedValues } from "../../core/checks/reference.ts";
import { createLintNote, getTurnPath, type LintContext, type LintNote } from "./note.ts";
import { checkSyntheticReply } from "./synthetic-reply.ts";

/** Checks that hold for a right answer's text, whatever else the response carries. */
const NEGATIVE_CHECKS = ["notContains", "notMatches", "language"];

/** Reports a reference that checks nothing, or that the turn's own rules would fail. */
export const checkReferences = (subject: LintContext): LintNote[] =>
  subject.renderedScript.turns.flatMap(({ expect: { reference } }, turn) => {
    if (reference === undefined) return [];
    const path = [...getTurnPath(subject, turn), "expect", "reference"];
    const failure = checkSyntheticReply(subject, turn, { text: reference }).find(
      ({ check, outcome }) => outcome === "fail" && NEGATIVE_CHECKS.includes(check),
    );
    const isUnused = !subject.hasJudge && listClaimedValues(reference, subject.anchor.locale).length === 0;
    const message = failure
      ? `its reference would itself fail ${failure.check}: expected ${failure.expected}; ${failure.actual}`
      : isUnused && "its reference has no price, quantity, time, date or contact, so only a judge can use it";
    return message ? [createLintNote(subject, path, "advice", "reference", message)] : [];
  });
