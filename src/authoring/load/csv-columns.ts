import { CASE_KEYS } from "../../core/config/case.ts";
import { expectSchema } from "../../core/config/expect.ts";
import { isAmbiguous } from "../../core/config/fields.ts";
import { readYaml } from "../../core/config/yaml.ts";
import { UsageError } from "../../core/errors.ts";
import { normalizeKeyName, suggestName } from "../../core/suggest.ts";
import { truncateText } from "../../core/text.ts";
import { findDates } from "../../core/values/dates.ts";

const MAX_HEADER_CHARS = 100;

export const EXPECT_KEYS = Object.keys(expectSchema.shape);
const KEYS = [
  ...CASE_KEYS.filter((key) => key !== "expect" && key !== "turns"),
  ...EXPECT_KEYS,
  ...["turn", "minCards", "maxCards", "agreesWithItem", "notes"],
];
const BY_NAME = new Map<string, string>([
  ...KEYS.map((key) => [normalizeKeyName(key), key] as const),
  ...["note", "comment", "comments", "remarks", "description"].map((name) => [name, "notes"] as const),
  ["question", "ask"],
]);

/** Maps a header cell to its key, ignoring case and spacing. "Contains 2" is a second `contains`. */
export const resolveColumnKey = (header: string): string | undefined =>
  BY_NAME.get(
    normalizeKeyName(truncateText(header.trim(), MAX_HEADER_CHARS).replace(/[\s_.]*\d+$/, "")).replaceAll("ı", "i"),
  );

export const isCaseColumn = (header: string): boolean => resolveColumnKey(header) !== undefined;

export const describeUnknownColumn = (header: string): string =>
  `unknown column "${truncateText(header, MAX_HEADER_CHARS)}". ${suggestName(header, KEYS)} To keep a column of your own, start its name with "#".`;

const NAME_LIST_KEYS = ["tags", "tools", "notTools"];
const PATTERN_KEYS = ["matches", "notMatches"];
export const LIST_KEYS = [
  ...NAME_LIST_KEYS,
  ...PATTERN_KEYS,
  "contains",
  "containsAny",
  "notContains",
  "evidence",
  "rubric",
  "accepts",
  "rejects",
];

/** A comma never splits a list, since "12,50 TL" is one phrase. In a pattern, "|" means "or". */
export const splitListCell = (key: string, cell: string): string[] =>
  cell
    .split(PATTERN_KEYS.includes(key) ? "\n" : /[|\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** Whether the cell is written in YAML or JSON, which a table has no other way to nest. */
export const isStructuredCell = (key: string, cell: string): boolean =>
  ["fields", "user", "until"].includes(key) ||
  (key === "agreesWith" && /^(?:\{(?!\{)|(?:url|item) *:)/.test(cell)) ||
  (key === "tools" && /^(?:\[|\{(?!\{)|- |name *:)/.test(cell));

/** As in any list cell, "|" may separate the items. */
export function parseStructuredCell(cell: string): { value?: unknown; problem?: string } {
  try {
    return { value: readYaml("", cell.replace(/\s*\|\s*(?="?\$[.[])/g, "\n")).data };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { problem: error.message.replace(/^:\d+: /, "") };
  }
}

const FORMULA_ERROR =
  /^#(NAME\?|AD\?|ERROR!|VALUE!|DEĞER!|REF!|BAŞV!|N\/A|YOK|DIV\/0!|SAYI\/0!|NUM!|SAYI!|NULL!|SPILL!|CALC!|#{3,})$/;
const ROUNDED_NUMBER = /^\d(?:[.,]\d+)?E\+\d\d$/;
const YAML_LIST = /^\[(?=\s*["']|[^\]]*,)[^\]]*\]$/;

/** Describes a cell that would load but check something unintended, such as a formula error. */
export function findCellProblem(key: string, cell: string): string | undefined {
  if (FORMULA_ERROR.test(cell) || ROUNDED_NUMBER.test(cell))
    return `the spreadsheet turned this cell into ${cell}. Format the column as text and type it again`;
  // A spreadsheet writes dates in its own order, which the suite's locale does not tell.
  if (key === "date" && findDates(cell, "en").some(isAmbiguous))
    return `${cell} could have its day or its month first. Write the year first, as in 2027-01-05`;
  if (key === "tools" && /(?<!\{)\{(?!\{)/.test(cell))
    return `write a tool with inputs as YAML, such as [{ name: book, input: { time: "14:30" } }, cancel]`;
  if (NAME_LIST_KEYS.includes(key) && /[,;]/.test(cell)) return `separate the names in "${cell}" with "|"`;
  if (LIST_KEYS.includes(key) && !PATTERN_KEYS.includes(key) && YAML_LIST.test(cell))
    return `${cell} would be one text, brackets and all. Separate the items with "|"`;
  return undefined;
}

/** Parses lines that start with "user:" or "assistant:". Any other line continues the previous message. */
export const parseHistoryCell = (cell: string): Record<string, string>[] | undefined =>
  /^(user|assistant) *:/i.test(cell)
    ? cell.split(/[|\n] *(?=(?:user|assistant) *:)/i).map((message) => {
        const colon = message.indexOf(":");
        return { [message.slice(0, colon).trim().toLowerCase()]: message.slice(colon + 1).trim() };
      })
    : undefined;
