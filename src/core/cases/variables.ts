import type { Path } from "../config/problem.ts";
import { formatSourceProblem, MAX_REPORTED_ERRORS, type Source, throwValidationErrors } from "../config/source.ts";
import { isRecord } from "../json.ts";
import { suggestName } from "../suggest.ts";
import { DATE_HELP, PLACEHOLDER, readPlaceholder } from "./render.ts";

/** Limit after defaults and variables are applied, because a case is stored in one D1 row. */
const MAX_CASE_CHARS = 200_000;

export const assertCaseSize = (source: Source, charCount: number): void =>
  throwValidationErrors(
    source,
    charCount > MAX_CASE_CHARS ? [{ path: [], message: `This is over ${MAX_CASE_CHARS} characters.` }] : [],
  );

export type Variables = ReadonlyMap<string, string>;

function findPlaceholderProblem(name: string, variables: Variables | undefined, isShown: boolean): string | undefined {
  if (/^date(?![a-z_])/i.test(name))
    return readPlaceholder(name, "2000-01-01") ? undefined : `is not a date. ${DATE_HELP}`;
  // Any other text in braces, such as {{7*7}}, is literal.
  if (!/^\p{L}/u.test(name)) return undefined;
  if (!variables) return `is not a date, and an inline case has no "vars"`;
  // `suggest` scans every variable, so skip it for errors that are not printed.
  const suggestion = isShown ? suggestName(name.split(" ")[0] ?? "", ["date", ...variables.keys()]) : "";
  return `is neither a date nor one of the suite's "vars". ${suggestion}`;
}

/**
 * Substitutes variables in `source.data`. An unknown name is appended to `errors`, so that it is never sent.
 * `variables` is undefined for an inline case.
 */
export function fillVariables(source: Source, variables: Variables | undefined, errors: string[]): unknown {
  let addedChars = 0;
  const fillValue = (value: unknown, path: Path): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => fillValue(item, [...path, index]));
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillValue(item, [...path, key])]));
    if (typeof value !== "string") return value;
    return value.replace(PLACEHOLDER, (match, inner: string) => {
      const filled = variables?.get(inner.trim());
      const problem =
        filled === undefined && findPlaceholderProblem(inner.trim(), variables, errors.length < MAX_REPORTED_ERRORS);
      if (problem) errors.push(formatSourceProblem(source, { path, message: `${match} ${problem}` }));
      addedChars += filled?.length ?? 0;
      assertCaseSize(source, addedChars);
      return filled ?? match;
    });
  };
  return JSON.stringify(source.data)?.includes("{{") ? fillValue(source.data, []) : source.data;
}
