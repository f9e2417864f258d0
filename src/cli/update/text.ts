import type { SkippedCase } from "../../authoring/update/plan-case.ts";
import type { FilePlan, LocatedUpdate } from "../../authoring/update/plan-files.ts";
import { createLineLookup } from "../../core/config/yaml-lines.ts";
import { truncateText } from "../../core/text.ts";
import { applyStyle, stripControlCharacters } from "../terminal.ts";

const MAX_NAMED_CASES = 5;
const MAX_REASON_CHARS = 500;
const LINE_BREAK = /\r\n?|\n/;

export const formatCaseName = ({ suite, caseId }: Pick<SkippedCase, "suite" | "caseId">): string =>
  `${suite}/${caseId}`;

export const formatNames = (names: string[]): string =>
  names.slice(0, MAX_NAMED_CASES).join(", ") +
  (names.length > MAX_NAMED_CASES ? ` and ${names.length - MAX_NAMED_CASES} more` : "");

/** Keeps tabs, which separate the cells of a TSV file. */
const formatLine = (line = ""): string => line.split("\t").map(stripControlCharacters).join("\t");

/** One block for each set of changed lines: its cases, each change with its passage, and the lines before and after. */
export function formatUpdates({ updates, texts }: FilePlan, originals: ReadonlyMap<string, string>): string[] {
  // No edit adds or removes a line.
  const files = new Map(
    Array.from(texts, ([file, text]) => {
      const original = originals.get(file) ?? "";
      return [
        file,
        { getLine: createLineLookup(original), before: original.split(LINE_BREAK), after: text.split(LINE_BREAK) },
      ];
    }),
  );
  function formatDiff({ fileEdits }: LocatedUpdate): string {
    const hunks = fileEdits
      .toSorted((left, right) => left.file.localeCompare(right.file) || left.start - right.start)
      .map(({ file, start }) => {
        const { getLine, before, after } = files.get(file) as NonNullable<ReturnType<typeof files.get>>;
        const line = getLine(start);
        return [
          applyStyle("cyan", `${file}:${line}`),
          applyStyle("red", `-${formatLine(before[line - 1])}`),
          applyStyle("green", `+${formatLine(after[line - 1])}`),
        ].join("\n");
      });
    return [...new Set(hunks)].join("\n");
  }
  return [...Map.groupBy(updates, formatDiff)].map(([diff, group]) =>
    [
      applyStyle("bold", formatLine(formatNames(group.map(formatCaseName)))),
      ...(group[0]?.changes ?? []).flatMap(({ before, after, passage }) => [
        `  ${formatLine(`${before} → ${after}`)}`,
        `    ${applyStyle("dim", "passage")} ${formatLine(passage)}`,
      ]),
      diff,
    ].join("\n"),
  );
}

export const formatSkippedCase = (skipped: SkippedCase, location: string): string =>
  formatLine(`Skipped ${formatCaseName(skipped)} (${location}): ${truncateText(skipped.reason, MAX_REASON_CHARS)}`);
