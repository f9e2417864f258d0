import type * as z from "zod";
import { UsageError } from "../errors.ts";
import { isRecord } from "../json.ts";
import { suggestName } from "../suggest.ts";
import { EMPTY_VALUE_MESSAGE } from "./fields.ts";
import type { Path, Problem } from "./problem.ts";

/** An unquoted scalar truncated by "#", which starts a YAML comment. */
export interface CommentTruncation {
  where: string;
  key: string;
  kept: string;
  comment: string;
}

/** Parsed file content, or a subtree of it, with source locations. */
export interface Source {
  data: unknown;
  /** "file:line" of the value at the path, or of its nearest parent. */
  locate(path: Path): string;
  findTruncations?(): CommentTruncation[];
}

export const MAX_FILE_BYTES = 16_000_000;

/** Maximum number of problems in one `UsageError`. */
export const MAX_REPORTED_ERRORS = 20;

export const createSubSource = (source: Source, basePath: Path, data: unknown): Source => ({
  data,
  locate: (path) => source.locate([...basePath, ...path]),
});

export function formatSourceProblem(source: Source, { path, message }: Problem): string {
  const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  return `${source.locate(path)}: ${name ? `${name.replace(/^\./, "")}: ` : ""}${message}`;
}

/** Throws a `UsageError` that lists `lines`, unless it is empty. */
export function throwIfErrors(lines: readonly string[]): void {
  if (lines.length === 0) return;
  const distinct = [...new Set(lines)];
  const more = distinct.length > MAX_REPORTED_ERRORS ? [`…and ${distinct.length - MAX_REPORTED_ERRORS} more`] : [];
  throw new UsageError([...distinct.slice(0, MAX_REPORTED_ERRORS), ...more].join("\n"));
}

/** Throws, with file and line, if there is any problem. */
export const throwValidationErrors = (source: Source, problems: readonly Problem[]): void =>
  throwIfErrors(problems.map((problem) => formatSourceProblem(source, problem)));

const TYPE_DESCRIPTIONS: Record<string, string> = {
  string: 'text. Put it in quotes if it starts with "{" or "[", or holds ": "',
  array: "a list",
  object: "a set of keys and values",
  record: "a set of keys and values",
};

const describeInvalidChoice = (input: unknown, values: readonly unknown[]): string =>
  input === undefined
    ? `is missing. Use one of: ${values.join(", ")}.`
    : `cannot be ${JSON.stringify(input)}. ${suggestName(String(input), values.map(String))}`;

function formatIssueMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return describeInvalidChoice(issue.input, issue.values);
  if (issue.input === undefined) return "is missing";
  if (issue.code === "invalid_union" && issue.discriminator && isRecord(issue.input) && Array.isArray(issue.options))
    return describeInvalidChoice(issue.input[issue.discriminator], issue.options);
  if (issue.code !== "invalid_type") return undefined;
  return issue.input === "" ? EMPTY_VALUE_MESSAGE : `must be ${TYPE_DESCRIPTIONS[issue.expected] ?? issue.expected}`;
}

/** Unknown keys come first, since a misspelt key also shows as a missing one. */
function toProblems(issues: readonly z.core.$ZodIssue[], outerKeys: readonly string[]): Problem[] {
  const unknown = issues.flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") return [];
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => ({
      path: [...issue.path, key],
      message: outerKeys.includes(key)
        ? `unknown key "${key}" at this level. It belongs at an outer level: check its indentation.`
        : (messages[index] ?? issue.message),
    }));
  });
  return [...unknown, ...issues.filter((issue) => issue.code !== "unrecognized_keys")];
}

/** `outerKeys` are valid at an outer level, so they are reported as misplaced instead of misspelt. */
export function checkSource<Schema extends z.ZodType>(
  schema: Schema,
  source: Source,
  outerKeys: readonly string[] = [],
): { value?: z.output<Schema>; problems: Problem[] } {
  // Compiling the schemas would triple the time that a small suite takes to load.
  const parsed = schema.safeParse(source.data, { error: formatIssueMessage, jitless: true });
  return { value: parsed.data, problems: parsed.error ? toProblems(parsed.error.issues, outerKeys) : [] };
}

export function parseSource<Schema extends z.ZodType>(
  schema: Schema,
  source: Source,
  outerKeys?: readonly string[],
): z.output<Schema> {
  const { value, problems } = checkSource(schema, source, outerKeys);
  throwValidationErrors(source, problems);
  return value as z.output<Schema>;
}
