import { z } from "@hono/zod-openapi";
import { nameInputSchema } from "../core/config/name-input.ts";
import { truncateText } from "../core/text.ts";

const MAX_LISTED_ISSUES = 5;
const MAX_ISSUE_CHARS = 280;

/** Zod validates every item before the length, so a longer list is replaced by one whose only fault is its length. */
export const createNameListSchema = (maxItems: number): z.ZodType<string[]> =>
  z.preprocess(
    (value) => (Array.isArray(value) && value.length > maxItems ? Array(maxItems + 1).fill("") : value),
    z.array(nameInputSchema).max(maxItems),
  );

/** The result has a bounded length, although an issue may quote the input. */
export function formatIssues(issues: readonly z.core.$ZodIssue[]): string {
  const lines = issues
    .slice(0, MAX_LISTED_ISSUES)
    .map(({ path, message }) => truncateText([path.join("."), message].filter(Boolean).join(": "), MAX_ISSUE_CHARS));
  const omittedCount = issues.length - lines.length;
  return [...lines, ...(omittedCount > 0 ? [`and ${omittedCount} more`] : [])].join("; ");
}
