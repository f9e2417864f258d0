import { resolveLiteralDate } from "../../core/cases/shift.ts";
import { flag, isoDate } from "../../core/config/fields.ts";
import type { Path } from "../../core/config/problem.ts";
import { listStrings } from "../../core/json.ts";
import { toEpochDay } from "../../core/values/calendar.ts";
import { findDates } from "../../core/values/dates.ts";
import { findShortDates } from "../../core/values/short-dates.ts";
import { tokenizeText } from "../../core/values/tokens.ts";
import { createLintNote, getTurnPath, type LintContext, type LintNote } from "./note.ts";

/** An older date is more likely a birthday than a booking. */
const RECENT_DAYS = 365;

function listCaseTexts(subject: LintContext): { text: string; path: Path; isPattern?: boolean }[] {
  const { history, turns, adaptive } = subject.case.script;
  return [
    ...history.map(({ content }, index) => ({ text: content, path: ["history", index] })),
    ...(["user", "until"] as const).flatMap((key) =>
      listStrings(adaptive?.[key]).map((text) => ({ text, path: [key] })),
    ),
    ...turns.flatMap(({ ask, expect }, turn) => [
      { text: ask, path: [...getTurnPath(subject, turn), "ask"] },
      ...Object.entries({ ...expect, agreesWith: undefined }).flatMap(([key, value]) =>
        listStrings(value).map((text) => ({
          text,
          path: [...getTurnPath(subject, turn), "expect", key],
          isPattern: /matches/i.test(key),
        })),
      ),
    ]),
  ];
}

const unescapePattern = (pattern: string): string => pattern.replace(/\\s[*+?]?/g, " ").replace(/\\(?=\W)|\\b/g, "");

/** Reports literal dates that are never shifted, unless the case sets `shiftDates: false`. */
export function findStaleDates(subject: LintContext): LintNote[] {
  const { written, shiftDates } = subject.source.data as { written?: string; shiftDates?: string };
  if (shiftDates && !flag.parse(shiftDates)) return [];
  const { date, locale } = subject.anchor;
  const from = toEpochDay(written ? isoDate.parse(written) : date);
  const optOutHint = '"shiftDates: false" if it is meant to stay';
  const notes = listCaseTexts(subject).flatMap(({ text, path, isPattern }) => {
    const readable = isPattern ? unescapePattern(text) : text;
    return findDates(readable, locale).flatMap((found) => {
      const quote = readable.slice(found.start, found.end);
      const day = resolveLiteralDate(found, from);
      if (day === undefined || day < from - (written ? 0 : RECENT_DAYS)) return [];
      if (written) {
        const message = `"${quote}" will go stale, since escapes keep it from being shifted. Use a {{date}} placeholder, or ${optOutHint}`;
        return text.includes(quote) ? [] : [createLintNote(subject, path, "error", "stale-date", message)];
      }
      const remedy = `Set "written" to the day that the case was written, use {{date +3d}}, or set ${optOutHint}`;
      return day >= from
        ? [createLintNote(subject, path, "error", "stale-date", `"${quote}" will go stale. ${remedy}`)]
        : [createLintNote(subject, path, "advice", "stale-date", `"${quote}" has passed. ${remedy}`)];
    });
  });
  const ambiguousDateNotes = listCaseTexts(subject).flatMap(({ text, path }) =>
    findShortDates(tokenizeText(text), locale)
      .filter((found) => !found.isPlain && (resolveLiteralDate(found, from) ?? -Infinity) >= from)
      .map(({ start, end }) => {
        const message = `"${text.slice(start, end)}" may be a date, and is never shifted. If it is one, add its year or name its month`;
        return createLintNote(subject, path, "advice", "stale-date", message);
      }),
  );
  // One fix covers all dates, so report only the most severe.
  const mostSevere = notes.find(({ level }) => level === "error") ?? notes[0];
  return [...(mostSevere ? [mostSevere] : []), ...ambiguousDateNotes.slice(0, 1)];
}
