import type { Source } from "../../core/config/source.ts";
import { MAX_CASES } from "../../core/config/suite.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord, type Json } from "../../core/json.ts";
import { DATA_FILE, type ImportFiles, isFileReference, resolveFileReference, resolveRefs } from "./files.ts";
import {
  getChildSource,
  getItemSources,
  getSourceFields,
  type ImportNote,
  tryConvert,
  UnsupportedError,
  withLocation,
} from "./notes.ts";
import { resolveVars, type Vars } from "./template.ts";

const MAX_NESTING = 5;

export function assertCaseLimit(source: Source, caseCount: number): void {
  if (caseCount > MAX_CASES)
    throw new UsageError(`${source.locate([])}: This makes over ${MAX_CASES} cases: split it.`);
}

/** Returns the items of `list`, with each file reference replaced by that file's items. */
export function expandFileReferences(
  list: Source,
  subject: string,
  files: ImportFiles,
  notes: ImportNote[],
  nesting = 0,
): Source[] {
  let count = 0;
  return getItemSources(list).flatMap((item) => {
    const reference = getSourceFields(item).path ?? item.data;
    if (typeof reference !== "string") return item;
    const readItems = (name: string): Source[] => {
      if (!DATA_FILE.test(name)) throw new UnsupportedError(`${name} is not YAML, JSON or CSV`);
      if (nesting > MAX_NESTING) throw new UsageError(`${item.locate([])}: ${name} includes itself.`);
      const items = expandFileReferences(resolveRefs(files.data(name), files), subject, files, notes, nesting + 1);
      count += items.length;
      assertCaseLimit(item, count);
      return items;
    };
    return tryConvert(item, notes, subject, () => resolveFileReference(reference, files).flatMap(readItems)) ?? [];
  });
}

/** Each test, located by its file, line and number. */
const readTests = (tests: Source, files: ImportFiles, notes: ImportNote[]): Source[] =>
  expandFileReferences(tests, "tests", files, notes).map((test, index) => ({
    data: test.data,
    locate: (path) => `${test.locate(path)} (test ${index + 1})`,
  }));

function readVars(test: Source, files: ImportFiles): Vars {
  const parts = getItemSources(getChildSource(test, "vars")).flatMap((item) => {
    const { data } = item;
    if (typeof data !== "string") return [data];
    return withLocation(item, () => resolveFileReference(data, files).map((name) => files.data(name).data));
  });
  if (!parts.every(isRecord)) throw new UnsupportedError("its vars are not names with values");
  return Object.assign({}, ...parts);
}

function expandValue(value: Json | undefined, expands: boolean, files: ImportFiles): (Json | undefined)[] {
  if (typeof value === "string" && value.startsWith("package:"))
    throw new UnsupportedError("a variable comes from code");
  if (isFileReference(value))
    return resolveFileReference(value, files).map((name) =>
      /\.ya?ml$/i.test(name) ? JSON.stringify(files.data(name).data) : files.text(name).trim(),
    );
  if (expands && Array.isArray(value) && typeof value[0] === "string")
    return value.flatMap((item) => expandValue(item, false, files));
  return [typeof value === "string" ? value.replace(/\n$/, "") : value];
}

/** Returns the Cartesian product of the array-valued variables. */
function expandVars(test: Source, defaults: Source, expands: boolean, files: ImportFiles): Vars[] {
  let combinations: Vars[] = [{}];
  const testVars = readVars(test, files);
  for (const [name, value] of Object.entries({ ...readVars(defaults, files), ...testVars })) {
    const owner = name in testVars ? test : defaults;
    const location = getChildSource(getChildSource(owner, "vars"), name);
    const values = withLocation(location, () => expandValue(value, expands, files));
    assertCaseLimit(test, combinations.length * values.length);
    combinations = combinations.flatMap((vars) => values.map((expandedValue) => ({ ...vars, [name]: expandedValue })));
  }
  return combinations.map(resolveVars);
}

export const mergeTestOptions = (test: Source, defaults: Source): Vars => ({
  ...getSourceFields(getChildSource(defaults, "options")),
  ...getSourceFields(getChildSource(test, "options")),
});

/** A test with one combination of its variables. */
export interface TestRow {
  test: Source;
  vars: Vars;
}

export function readRows(tests: Source, defaults: Source, files: ImportFiles, notes: ImportNote[]): TestRow[] {
  const rows: TestRow[] = [];
  for (const test of readTests(tests, files, notes)) {
    const expands = !mergeTestOptions(test, defaults).disableVarExpansion;
    const combinations =
      tryConvert(test, notes, "a whole test", () => expandVars(test, defaults, expands, files)) ?? [];
    assertCaseLimit(test, rows.push(...combinations.map((vars) => ({ test, vars }))));
  }
  return rows;
}
