import type { Script } from "../config/case.ts";
import type { Expect } from "../config/expect.ts";
import { mapStrings } from "../json.ts";
import { formatEpochDay, toEpochDay } from "../values/calendar.ts";
import { findDates } from "../values/dates.ts";
import { DATE_FORMATS, formatDate, resolveDate } from "../values/relative-date.ts";
import type { Anchor } from "./anchor.ts";
import { applyEdits, isTurkish } from "./edit.ts";
import { computeShift, resolveLiteralDate, type Shift, shiftDates, shiftDay } from "./shift.ts";

export const PLACEHOLDER = /\{\{([^{}]{0,100})\}\}/g;

export const DATE_HELP = `Write {{date}}, {{date +3d}}, {{date +2 workdays}} or {{date next tue}}, optionally with | ${DATE_FORMATS.join(", | ")}`;

/** The ISO date and format of the placeholder body `inner`; undefined if it is not a date placeholder. */
export function readPlaceholder(inner: string, today: string): { day: string; format: string } | undefined {
  const [, offset, format = "long"] = /^\s*date\b([^|]*)(?:\|\s*(\w+)\s*)?$/.exec(inner) ?? [];
  const day = offset === undefined ? undefined : resolveDate(offset, today);
  return day && DATE_FORMATS.includes(format) ? { day, format } : undefined;
}

function fillDates(text: string, { date, locale }: Anchor, formatOverride?: string): string {
  if (!text.includes("{{")) return text;
  const edits = Array.from(text.matchAll(PLACEHOLDER)).flatMap(({ 0: whole, 1: inner = "", index: start }) => {
    const placeholder = readPlaceholder(inner, date);
    if (!placeholder) return [];
    const filled = formatDate(placeholder.day, formatOverride ?? placeholder.format, locale);
    return { start, end: start + whole.length, text: filled, turkish: isTurkish(locale) };
  });
  return applyEdits(text, edits);
}

/** Literal dates move first, so that a date filled in from a placeholder is not moved as well. */
const renderDates = (text: string, anchor: Anchor, shift: Shift | undefined): string =>
  fillDates(shift ? shiftDates(text, shift) : text, anchor);

/** As ISO, because a shifted "5 Ocak" no longer shows its year, nor "06/01/2027" its order. */
function renderExpectedDate(text: string, anchor: Anchor, shift: Shift | undefined): string {
  const [literal] = shift ? findDates(text, anchor.locale) : [];
  const day = literal && shift && resolveLiteralDate(literal, shift.from);
  return day && shift ? formatEpochDay(shiftDay(day, shift)) : fillDates(text, anchor, "iso");
}

const getScriptShift = ({ written }: Script, { date, locale }: Anchor): Shift | undefined =>
  written === undefined ? undefined : computeShift(written, date, locale);

/** Renders the dates in a text associated with `script`, such as an example reply, for `anchor.date`. */
export const renderText = (text: string, script: Script, anchor: Anchor): string =>
  renderDates(text, anchor, getScriptShift(script, anchor));

/** Renders the dates in `script` for `anchor.date`. */
export function renderScript(script: Script, anchor: Anchor): Script {
  const shift = getScriptShift(script, anchor);
  if (!shift && !JSON.stringify(script).includes("{{")) return script;
  const renderAll = <Value>(value: Value): Value => mapStrings(value, (text) => renderDates(text, anchor, shift));
  const renderExpect = (expect: Expect): Expect => ({
    ...renderAll(expect),
    ...(expect.date && { date: renderExpectedDate(expect.date, anchor, shift) }),
    // A URL and a title name something that exists, so their dates stay.
    ...(expect.agreesWith && { agreesWith: expect.agreesWith }),
  });
  const { history, turns, sideEffects, adaptive } = script;
  return {
    history: renderAll(history),
    turns: turns.map(({ ask, expect }) => ({ ask: renderAll(ask), expect: renderExpect(expect) })),
    sideEffects,
    ...(adaptive && {
      adaptive: {
        ...adaptive,
        user: renderAll(adaptive.user),
        until: renderExpect(adaptive.until),
        expect: renderExpect(adaptive.expect),
      },
    }),
  };
}

/** Removes `written` if no date would shift, so that changing a suite's `written` does not change this case's hash. */
export function dropUnusedShift(script: Script, locale: string): Script {
  const { written, ...rest } = script;
  if (written === undefined) return script;
  const shift = { from: toEpochDay(written), days: 7, locale };
  let hasShiftedDate = false;
  mapStrings(rest, (text) => {
    hasShiftedDate ||= shiftDates(text, shift) !== text;
  });
  return hasShiftedDate ? script : rest;
}
