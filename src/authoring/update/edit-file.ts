// Applies edits to a case file's text, and adds the quotes that a new value needs.
import { parseEvents } from "js-yaml";
import { iterateUnquotedValues } from "../../core/config/yaml-lines.ts";
import type { Span } from "../../core/values/tokens.ts";
import { resolveColumnKey } from "../load/csv-columns.ts";
import { detectHeader } from "../load/csv-table.ts";
import { applyReplacements, type Replacement } from "./replace-values.ts";

/** An unquoted scalar or cell. */
interface PlainValue extends Span {
  isCommaSpecial: boolean;
}

const CSV_CELL = /[ \t]*(?:"(?:[^"]|"")*"|([^,\r\n]+))/dg;

/** Whether `text` means the same in every kind of YAML scalar and CSV cell, once a comma is quoted. */
export const isWritable = (text: string): boolean => !/['"\\|;{}[\]\p{Cc}]|: | #/u.test(text);

function listPlainCells(text: string): PlainValue[] {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const { line, delimiter } = detectHeader(lines, (name) => resolveColumnKey(name) !== undefined);
  if (delimiter !== ",") return [];
  const offset = lines.slice(0, line).join("").length;
  return Array.from(text.slice(offset).matchAll(CSV_CELL)).flatMap(({ indices }) => {
    const [start, end] = indices?.[1] ?? [];
    return start === undefined || end === undefined
      ? []
      : { start: offset + start, end: offset + end, isCommaSpecial: true };
  });
}

const listPlainScalars = (text: string): PlainValue[] =>
  Array.from(iterateUnquotedValues(text, parseEvents(text, {})), ({ value, inFlow }) => ({
    start: value.valueStart,
    end: value.valueEnd,
    isCommaSpecial: inFlow,
  }));

export function editCaseFile(file: string, text: string, edits: readonly Replacement[]): string {
  const isYaml = /\.ya?ml$/i.test(file);
  const riskyEdits = edits.filter((edit) => /,|^[%@]/.test(edit.text));
  const plainValues = riskyEdits.length === 0 ? [] : isYaml ? listPlainScalars(text) : listPlainCells(text);
  const quotes = plainValues.flatMap(({ start, end, isCommaSpecial }) => {
    const needsQuotes = riskyEdits.some(
      (edit) =>
        edit.start >= start &&
        edit.end <= end &&
        ((isCommaSpecial && edit.text.includes(",")) || (isYaml && edit.start === start && /^[%@]/.test(edit.text))),
    );
    if (!needsQuotes) return [];
    const value = text.slice(start, end);
    const quote = isYaml && /["\\]/.test(value) ? "'" : '"';
    // Both formats escape a quote by doubling it.
    const innerOffsets = Array.from(value.matchAll(new RegExp(quote, "g")), ({ index }) => start + index);
    return [start, ...innerOffsets, end].map((offset) => ({ start: offset, end: offset, text: quote }));
  });
  return applyReplacements(text, [...edits, ...quotes]);
}
