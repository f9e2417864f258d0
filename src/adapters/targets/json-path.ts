import { query } from "jsonpath-rfc9535";
import type { Json } from "../../core/json.ts";

/** All values that the JSONPath selects. */
export const queryJsonPath = (document: Json, path: string): Json[] => query(document, path) as Json[];

/** Returns the matches of the first path that selects a non-null value, or else any null matches. */
export function queryFirstMatchingPath(document: Json, paths: readonly string[] = []): Json[] {
  let nulls: Json[] = [];
  for (const path of paths) {
    const found = queryJsonPath(document, path);
    if (found.some((item) => item !== null)) return found;
    if (found.length > 0) nulls = found;
  }
  return nulls;
}

/** The path's last wildcard or filter, outside any quotes and other filters. */
function findLastListSelector(path: string): { start: number; end: number; isFilter: boolean } | undefined {
  const maskedPath = path.replace(/'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"/g, (quoted) => "_".repeat(quoted.length));
  const selectors = [...maskedPath.matchAll(/\[(?:[^[\]]|\[[^\]]*\])*\]|\.\*/g)];
  const selector = selectors.findLast(([text]) => /^(\[\s*[*?]|\.\*)/.test(text));
  return (
    selector && {
      start: selector.index,
      end: selector.index + selector[0].length,
      isFilter: /^\[\s*\?/.test(selector[0]),
    }
  );
}

/** Whether `path` has no matches because its array exists but is empty, or a filter excluded every item. */
export function isEmptyList(document: Json, path: string): boolean {
  const selector = findLastListSelector(path);
  if (!selector || path[selector.start - 1] === ".") return false;
  const listPath = path.slice(0, selector.start);
  const lists = queryJsonPath(document, listPath);
  if (lists.length === 0) return !findLastListSelector(listPath)?.isFilter && isEmptyList(document, listPath);
  if (selector.isFilter) return queryJsonPath(document, path.slice(0, selector.end)).length === 0;
  return lists.every((list) => list === null || (Array.isArray(list) && list.length === 0));
}

/** Whether a flag or error field is truthy. `{ "needed": false, "reason": null }` is not. */
export function isTruthyFlag(value: Json | undefined): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(isTruthyFlag);
  return Boolean(value) && !/^(false|no|none|null|0)$/i.test(String(value));
}

/** The last number or non-empty string at `source`, which is a JSONPath or `header:NAME`. */
export function findScalar(source: string, headers: Headers, document: Json): string | number | undefined {
  const found = source.startsWith("header:")
    ? [headers.get(source.slice("header:".length))]
    : queryJsonPath(document, source);
  return found.findLast(
    (value): value is string | number => typeof value === "number" || (typeof value === "string" && value !== ""),
  );
}
