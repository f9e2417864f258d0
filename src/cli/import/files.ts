import { existsSync, globSync } from "node:fs";
import { relative, resolve } from "node:path";
import { CORE_SCHEMA, load, mergeTag } from "js-yaml";
import { isSpecialColumn, parseCsvTest } from "../../authoring/import/csv-test.ts";
import type { ImportFiles } from "../../authoring/import/files.ts";
import { MissingFileError } from "../../authoring/import/notes.ts";
import { readTable } from "../../authoring/load/csv-table.ts";
import type { Source } from "../../core/config/source.ts";
import { MAX_CASES } from "../../core/config/suite.ts";
import { readYaml } from "../../core/config/yaml.ts";
import { UsageError } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import { loadText } from "../project/load-text.ts";

const createLineSource = (file: string, items: { line: number; data: unknown }[]): Source => ({
  data: items.map(({ data }) => data),
  locate: ([index]) => `${file}:${items[Number(index)]?.line ?? 1}`,
});

function readCsv(file: string, text: string): Source {
  const [header, ...rows] = readTable(file, text, isSpecialColumn, MAX_CASES + 1);
  if (!header) throw new UsageError(`${file}:1: The file is empty.`);
  const tests = rows
    .filter(({ cells }) => cells.some((cell, index) => cell !== header.cells[index]))
    .map(({ line, cells }) => {
      if (cells.some((cell, index) => cell && !header.cells[index]))
        throw new UsageError(
          `${file}:${line}: A cell is in no named column. Put one that holds the separator in quotes.`,
        );
      return { line, data: parseCsvTest(header.cells, cells) };
    });
  return createLineSource(file, tests);
}

function readJsonLines(file: string, text: string): Source {
  const items = text.split("\n").flatMap((line, index) => {
    const data = parseJson(line);
    if (data === undefined && line.trim()) throw new UsageError(`${file}:${index + 1}: This line is not JSON.`);
    return data === undefined ? [] : { line: index + 1, data };
  });
  return createLineSource(file, items);
}

/** With numbers as promptfoo reads them: there, an unquoted 1.250 is 1.25. */
function readTyped(file: string, text: string): Source {
  try {
    const { locate } = readYaml(file, text, { typedBodies: true });
    return { data: load(text, { schema: CORE_SCHEMA.withTags(mergeTag) }), locate };
  } catch (error) {
    // Keep only the first line: the others quote the file, which may contain credentials.
    throw error instanceof UsageError ? new UsageError(error.message.split("\n")[0]) : error;
  }
}

export function createImportFiles(directory: string): ImportFiles {
  const texts = new Map<string, string>();
  const toRelativePath = (name: string): string => relative(".", resolve(directory, name));
  const createMissingFileError = (name: string): UsageError =>
    new MissingFileError(`There is no ${toRelativePath(name)}.`);
  function readText(name: string): string {
    if (!existsSync(toRelativePath(name))) throw createMissingFileError(name);
    if (!texts.has(name)) texts.set(name, loadText(toRelativePath(name)));
    return texts.get(name) ?? "";
  }
  const sources = new Map<string, Source>();
  return {
    text: readText,
    find(pattern) {
      const found = existsSync(toRelativePath(pattern)) ? [pattern] : globSync(pattern, { cwd: directory }).sort();
      if (found.length === 0) throw createMissingFileError(pattern);
      return found;
    },
    data(name) {
      const read = /\.[ct]sv$/i.test(name) ? readCsv : /\.jsonl$/i.test(name) ? readJsonLines : readTyped;
      const source = sources.get(name) ?? read(toRelativePath(name), readText(name));
      sources.set(name, source);
      return source;
    },
  };
}
