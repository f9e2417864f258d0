// Cases that are sent with a request. Unlike a suite they pass no review, so they can name no URL, file or secret.
import { CASE_KEYS, type Case } from "../config/case.ts";
import type { Config } from "../config/config.ts";
import type { Path, Problem } from "../config/problem.ts";
import { createSubSource, type Source, throwIfErrors, throwValidationErrors } from "../config/source.ts";
import type { Suite } from "../config/suite.ts";
import { readYaml } from "../config/yaml.ts";
import { listNumberTruncationErrors } from "../config/yaml-truncation.ts";
import { UsageError } from "../errors.ts";
import { isRecord, listStrings } from "../json.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { withDefaults } from "./defaults.ts";
import { parseCases } from "./parse-cases.ts";
import { toSlug } from "./slug.ts";
import { assertCaseSize, fillVariables } from "./variables.ts";

export const MAX_INLINE_CASES = 100;
const MAX_DEPTH = 20;
/** Per case. Bounds the time that validation takes, and the number of its errors. */
const MAX_VALUES = 5000;

/** Refused at any depth, so that no new position of a key needs a new check. */
const FORBIDDEN_KEYS = new Map([
  ["agreesWith", "is not allowed in an inline case, which cannot name a URL to fetch. Put the case in a suite"],
]);
const INCLUDE_MESSAGE = "is not allowed in an inline case, which cannot name a file. Send the file's cases instead";
const SECRET_MESSAGE = 'holds "${", but an inline case cannot name a secret';

/** Returns the case with every scalar as text, as a suite is read. Throws at the first value that is not allowed. */
function normalizeValues(source: Source): unknown {
  const reject = (path: Path, message: string): void => throwValidationErrors(source, [{ path, message }]);
  let valueCount = 0;
  function normalizeValue(value: unknown, path: Path): unknown {
    if (path.length > MAX_DEPTH) reject([], `The case is nested over ${MAX_DEPTH} levels deep.`);
    if (++valueCount > MAX_VALUES) reject([], `The case has over ${MAX_VALUES} values: split it.`);
    if (value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => normalizeValue(item, [...path, index]));
    if (!isRecord(value)) return String(value).includes("${") ? reject(path, SECRET_MESSAGE) : String(value);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        const message = key.includes("${") ? SECRET_MESSAGE : FORBIDDEN_KEYS.get(key);
        return message ? [key, reject([...path, key], message)] : [key, normalizeValue(item, [...path, key])];
      }),
    );
  }
  if (isRecord(source.data) && "include" in source.data) reject(["include"], INCLUDE_MESSAGE);
  return normalizeValue(typeof source.data === "string" ? { ask: source.data } : source.data, []);
}

/** Gives each case without an `id` a unique one, derived from its first question. */
function addMissingIds(sources: Source[]): Source[] {
  const usedIds = new Set(sources.map(({ data }) => isRecord(data) && data.id));
  return sources.map((source) => {
    if (!isRecord(source.data) || (source.data.id ?? null) !== null) return source;
    const { ask, turns } = source.data;
    const [firstTurn] = [turns].flat();
    const [question = ""] = listStrings(isRecord(firstTurn) ? firstTurn.ask : ask);
    const stem = toSlug(question.slice(0, 200)) || "case";
    let id = stem;
    for (let count = 2; usedIds.has(id); count += 1) id = `${stem}-${count}`;
    usedIds.add(id);
    return { ...source, data: { ...source.data, id } };
  });
}

/** Loads inline cases as `suite` would load them with no `vars` or `defaults`. The value of a secret is redacted. */
export function parseInlineCases(sources: Source[], suite: Suite, config: Config, secrets: Secrets): Case[] {
  if (sources.length === 0) throw new UsageError("Zero cases: send at least one question.");
  if (sources.length > MAX_INLINE_CASES)
    throw new UsageError(`That is ${sources.length} inline cases, and a run takes ${MAX_INLINE_CASES}.`);
  const errors: string[] = [];
  const normalized = sources.map((source) => {
    const data = normalizeValues(source);
    assertCaseSize(source, JSON.stringify(data).length);
    const filled = fillVariables({ ...source, data: secrets.redact(data) }, undefined, errors);
    return { ...source, data: withDefaults(filled, {}) };
  });
  throwIfErrors(errors);
  return parseCases(addMissingIds(normalized), suite, config);
}

export const readInlineJson = (items: unknown[]): Source[] =>
  items.map((data, index) => ({ data, locate: () => `inline[${index}]` }));

/** A line that starts with a key of a case or a suite, or a list item that starts with any key. */
const YAML_LINE = new RegExp(
  String.raw`^[ \t[{"-]*(?:${[...CASE_KEYS, "cases", "include"].join("|")})"? *:|^[ \t]*- +[a-z]\w*:\s`,
  "m",
);

function readYamlCases(text: string): Source[] {
  const root = readYaml("line", text);
  const source = { data: root.data, locate: (path: Path): string => root.locate(path).replace(":", " ") };
  const { data } = source;
  const isWrapped = isRecord(data) && "cases" in data;
  const problems: Problem[] = Object.keys(isWrapped ? data : {})
    .filter((key) => key !== "cases")
    .map((key) => ({ path: [key], message: 'is not read here. Keep only "cases"' }));
  if (isWrapped && typeof data.cases === "string") problems.push({ path: ["cases"], message: INCLUDE_MESSAGE });
  throwValidationErrors(source, problems);
  throwIfErrors(listNumberTruncationErrors(root));
  const list = isWrapped ? createSubSource(source, ["cases"], data.cases) : source;
  return Array.isArray(list.data) ? list.data.map((item, index) => createSubSource(list, [index], item)) : [list];
}

/** Reads one question per line, or YAML: a case, a list of cases, or `cases` with a list. */
export function readInlineText(text: string): Source[] {
  if (!YAML_LINE.test(text))
    return text
      .split(/\r\n?|\n/)
      .flatMap((line, index) => (line.trim() ? { data: line.trim(), locate: () => `line ${index + 1}` } : []));
  try {
    return readYamlCases(text);
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(error.message.replace(/^line:/gm, "line ")) : error;
  }
}
