import { mergeDefaults, withDefaults } from "../../core/cases/defaults.ts";
import { assertCaseSize, fillVariables, type Variables } from "../../core/cases/variables.ts";
import { defaultsSchema } from "../../core/config/case.ts";
import {
  createSubSource,
  formatSourceProblem,
  parseSource,
  type Source,
  throwIfErrors,
  throwValidationErrors,
} from "../../core/config/source.ts";
import { type CaseFile, caseFileSchema, includeSchema, MAX_CASES } from "../../core/config/suite.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { suggestName } from "../../core/suggest.ts";

/** Reads a file under cases/shared/, or returns an error message. */
export type OpenShared = (name: string, encoding: string | undefined) => Promise<Source | string>;

/** Limit after defaults and variables are applied, because the Worker keeps each suite in memory. */
const MAX_SUITE_CHARS = 16_000_000;

/** Wraps a top-level array, such as a CSV file's rows, as `{ cases }`. */
export const toCaseFile = (source: Source): Source =>
  Array.isArray(source.data)
    ? { data: { cases: source.data }, locate: ([key, ...path]) => source.locate(key === "cases" ? path : []) }
    : source;

interface File {
  source: Source;
  content: CaseFile;
}

const isInclude = (item: unknown): boolean => isRecord(item) && "include" in item && !("id" in item);

/** Merges `declared` over `outer`. Values in `declared` may reference `outer`. */
function resolveVariables(source: Source, declared: CaseFile["vars"], outer: Variables): Variables {
  const errors: string[] = [];
  const filled = fillVariables(createSubSource(source, ["vars"], declared ?? {}), outer, errors) as Record<
    string,
    string
  >;
  if ("date" in filled)
    errors.push(formatSourceProblem(source, { path: ["vars", "date"], message: "is taken: rename it" }));
  throwIfErrors(errors);
  return new Map([...outer, ...Object.entries(filled)]);
}

function resolveDefaults({ source, content }: File, variables: Variables): Record<string, unknown> {
  const errors: string[] = [];
  const filled = fillVariables(createSubSource(source, ["defaults"], content.defaults ?? {}), variables, errors);
  throwIfErrors(errors);
  // Checked here, so that a mistake is reported once and on its own line.
  parseSource(defaultsSchema, createSubSource(source, ["defaults"], filled));
  return { ...(content.written && { written: content.written }), ...(filled as object) };
}

const getCaseSources = ({ source, content }: File): Source[] =>
  content.cases.map((item, index) => createSubSource(source, ["cases", index], item));

async function loadInclude(
  item: Source,
  openShared: OpenShared,
): Promise<{ file: File; kept: Source[]; vars: CaseFile["vars"] }> {
  const { include, vars, skip, encoding } = parseSource(includeSchema, item);
  const opened = await openShared(include, encoding);
  if (typeof opened === "string") throw new UsageError(`${item.locate(["include"])}: ${opened}`);
  const source = toCaseFile(opened);
  const file = { source, content: parseSource(caseFileSchema, source) };
  const items = getCaseSources(file);
  const nested = items.find(({ data }) => isInclude(data));
  if (nested)
    throwValidationErrors(nested, [{ path: ["include"], message: "only works in a suite: include both files there" }]);
  const ids = items.map(({ data }) => String(isRecord(data) && data.id));
  const [known, skipped] = [new Set(ids), new Set(skip)];
  const unknown = skip.find((id) => !known.has(id));
  if (unknown)
    throwValidationErrors(item, [
      { path: ["skip"], message: `${include} has no case "${unknown}". ${suggestName(unknown, ids)}` },
    ]);
  return { file, vars, kept: items.filter((_, index) => !skipped.has(ids[index] ?? "")) };
}

/** Expands includes, variables and defaults. Each returned source locates its case in the original file. */
export async function collectCaseSources(source: Source, content: CaseFile, openShared: OpenShared): Promise<Source[]> {
  const suite = { source, content };
  const variables = resolveVariables(source, content.vars, new Map());
  const defaults = resolveDefaults(suite, variables);
  const caseSources: Source[] = [];
  const errors: string[] = [];
  let charCount = 0;

  const throwCasesError = (message: string): void => throwValidationErrors(source, [{ path: ["cases"], message }]);
  function addCase(item: Source, caseVariables: Variables, caseDefaults: Record<string, unknown>): void {
    const data = withDefaults(fillVariables(item, caseVariables, errors), caseDefaults);
    const size = JSON.stringify(data).length;
    assertCaseSize(item, size);
    charCount += size;
    if (charCount > MAX_SUITE_CHARS) throwCasesError(`holds over ${MAX_SUITE_CHARS} characters: split the suite`);
    if (caseSources.push({ ...item, data }) > MAX_CASES)
      throwCasesError(`has more than ${MAX_CASES} cases: split the suite`);
  }

  for (const item of getCaseSources(suite)) {
    if (!isInclude(item.data)) {
      addCase(item, variables, defaults);
      continue;
    }
    const { file, vars, kept } = await loadInclude(item, openShared);
    const fallbacks = resolveVariables(file.source, file.content.vars, variables);
    const includeVariables = new Map([...fallbacks, ...resolveVariables(item, vars, variables)]);
    const includeDefaults = mergeDefaults(defaults, resolveDefaults(file, includeVariables));
    const includeSuffix = ` (included at ${item.locate(["include"])})`;
    const previousErrorCount = errors.length;
    for (const caseSource of kept) addCase(caseSource, includeVariables, includeDefaults);
    for (let index = previousErrorCount; index < errors.length; index += 1) errors[index] += includeSuffix;
  }
  throwIfErrors(errors);
  if (caseSources.length === 0) throwCasesError("is empty after skipping: a suite with no cases can never fail");
  return caseSources;
}
