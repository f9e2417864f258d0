// Finds where in the files a loaded text was written. It marks each candidate position and loads the project again, so
// variables, defaults, includes, YAML aliases and CSV cells need no logic of their own here.
import type { Case } from "../../core/config/case.ts";
import type { Suite } from "../../core/config/suite.ts";
import { UsageError } from "../../core/errors.ts";
import { applyReplacements } from "./replace-values.ts";

export interface CaseFiles {
  /** By path. A workbook has no text. */
  texts: ReadonlyMap<string, string>;
  /** Loads the project with these texts in place of the files'. Throws `UsageError` if it does not load. */
  loadSuites(texts: ReadonlyMap<string, string>): Promise<Suite[]>;
}

export interface Position {
  file: string;
  offset: number;
}

/** A case as loaded from marked files. `testCase.id` is not marked. */
export interface MarkedCase {
  suite: string;
  testCase: Case;
}

/** Private-use characters, which need no quoting in YAML or CSV, around an index into the positions. */
const MARKER = /\ue000(\d+)\ue001/g;

export const removeMarkers = (text: string): string => text.replace(MARKER, "");

/** Each marker's index, with its offset in the text without markers. */
export const listMarkers = (text: string): { index: number; offset: number }[] =>
  Array.from(text.matchAll(MARKER), (match) => ({
    index: Number(match[1]),
    offset: removeMarkers(text.slice(0, match.index)).length,
  }));

/** The cases that hold a marker, for each marker's index into `positions`. */
export async function traceOrigins(
  files: CaseFiles,
  positions: readonly Position[],
  indexes = [...positions.keys()],
): Promise<Map<number, MarkedCase[]>> {
  const casesByIndex = new Map<number, MarkedCase[]>();
  if (indexes.length === 0) return casesByIndex;
  const texts = new Map(files.texts);
  for (const [file, group] of Map.groupBy(indexes, (index) => positions[index]?.file ?? "")) {
    const markers = group.map((index) => {
      const start = positions[index]?.offset ?? 0;
      return { start, end: start, text: `\ue000${index}\ue001` };
    });
    texts.set(file, applyReplacements(texts.get(file) ?? "", markers));
  }
  try {
    for (const { name, cases } of await files.loadSuites(texts)) {
      for (const testCase of cases) {
        const marked = { suite: name, testCase: { ...testCase, id: removeMarkers(testCase.id) } };
        const found = Array.from(JSON.stringify(testCase).matchAll(MARKER), ([, index]) => Number(index));
        for (const index of new Set(found)) casesByIndex.getOrInsert(index, []).push(marked);
      }
    }
    return casesByIndex;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // A position that is not free text, such as the 3 of `repeats: 3`, is isolated by bisection and left out.
    if (indexes.length === 1) return casesByIndex;
    const middle = indexes.length >> 1;
    const first = await traceOrigins(files, positions, indexes.slice(0, middle));
    return new Map([...first, ...(await traceOrigins(files, positions, indexes.slice(middle)))]);
  }
}
