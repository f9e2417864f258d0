// Lint rules for a case with a `user`.
import { estimateTurnCount } from "../../core/cases/script.ts";
import { findJsonMismatch } from "../../core/checks/json-match.ts";
import { parseSingleValue } from "../../core/checks/same-value.ts";
import { USER_FIELDS, type UserScript } from "../../core/config/user.ts";
import { listStrings } from "../../core/json.ts";
import { isAnyValue } from "../../core/user/summary.ts";
import { createLintNote, type LintContext, type LintNote } from "./note.ts";

/** Reports a day, time or phone in `until` that the user will never give. */
function findInputConflicts(subject: LintContext, { user, until }: UserScript): LintNote[] {
  const { anchor } = subject;
  const inputs = listStrings(until.tools?.map((tool) => (typeof tool === "string" ? [] : tool.input)));
  const otherTexts = [...subject.renderedScript.turns.map(({ ask }) => ask), ...listStrings(user.answers)].join("\n");
  return (["date", "time", "phone"] as const).flatMap((field) => {
    const value = user[field];
    const expected = inputs.filter((input) => parseSingleValue(input, anchor.locale)?.kind === field);
    if (value === undefined || expected.length === 0 || expected.some((input) => otherTexts.includes(input))) return [];
    const isComparable = parseSingleValue(value, anchor.locale)?.kind === field;
    const isConflict =
      isAnyValue(value) || (isComparable && expected.every((input) => findJsonMismatch(input, value, anchor)));
    const message = `until expects the input "${expected[0]}", but the user's ${field} is "${value}". Make them agree`;
    return isConflict ? [createLintNote(subject, ["user", field], "error", "user", message)] : [];
  });
}

export function checkUser(subject: LintContext): LintNote[] {
  const { script } = subject.case;
  const { adaptive } = subject.renderedScript;
  if (!adaptive) return [];
  const { user, until, maxTurns } = adaptive;
  const neededTurns = estimateTurnCount({ turns: script.turns, adaptive: { ...adaptive, maxTurns: Infinity } });
  const createAdvice = (path: string[], message: string): LintNote =>
    createLintNote(subject, path, "advice", "user", message);
  const personalFields = USER_FIELDS.filter(
    (field) => field !== "date" && field !== "time" && isAnyValue(user[field] ?? ""),
  );
  return [
    ...findInputConflicts(subject, adaptive),
    ...personalFields.map((field) =>
      createAdvice(["user", field], `${field}: any has an answer only where the bot offers a list`),
    ),
    ...(neededTurns > maxTurns
      ? [
          createAdvice(
            ["maxTurns"],
            `one question a turn takes ${neededTurns} turns, and maxTurns is ${maxTurns}. Raise it`,
          ),
        ]
      : []),
    ...(until.tools?.every((tool) => typeof tool === "string")
      ? [createAdvice(["until", "tools"], "a call with any input meets until. Give the input that the tool must get")]
      : []),
  ];
}
