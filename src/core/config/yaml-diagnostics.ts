// Diagnostics for valid YAML that yields an unintended check, and hints for syntax errors.
import { EVENT_ID, type Event, type YAMLException } from "js-yaml";
import { iterateUnquotedValues } from "./yaml-lines.ts";

export interface YamlDiagnostic {
  offset: number;
  message: string;
}

/** An unquoted value, with a little of the text on either side. */
interface Value {
  before: string;
  rawText: string;
  after: string;
  key: string;
  inFlow: boolean;
}

interface Rule {
  /** Matches every file in which `matchesValue` can be true, so that most files skip the per-value scan. */
  prefilter: RegExp;
  matchesValue(value: Value): boolean;
  message: string;
}

const LIST_KEY = /^(contains|containsAny|notContains|tools|notTools)$/;

const RULES: Rule[] = [
  {
    // [12,50 TL] is "12" and "50 TL".
    prefilter: /\d,\d/,
    matchesValue: ({ rawText, after, inFlow }) => inFlow && /\d$/.test(rawText) && /^,\d/.test(after),
    message: "this comma splits a number in two. Put the text in quotes, or a space after the comma",
  },
  {
    prefilter: /[“‘]/,
    matchesValue: ({ rawText, key }) => LIST_KEY.test(key) && /^[“‘]/.test(rawText),
    message: 'curly quotes would be part of the text. Use straight ones ("), around them if they are meant',
  },
  {
    // An item with no space after its dash, or indented further than the one above.
    prefilter: /\n +-/,
    matchesValue: ({ before, rawText, key }) =>
      (LIST_KEY.test(key) || /matches$/i.test(key)) &&
      (/\n *-/.test(rawText) || (/^-\p{L}/u.test(rawText) && /\n *$/.test(before))),
    message: 'this is read as one text, dashes and all. Line up the items, each after "- ", or put the text in quotes',
  },
];

/** YAML parses {{name}} as a mapping key, which js-yaml rejects without a position. */
export function findUnquotedPlaceholder(text: string, events: Event[]): YamlDiagnostic | undefined {
  for (const event of events) {
    if (event.type === EVENT_ID.MAPPING && text.startsWith("{{", event.start))
      return { offset: event.start, message: "text that starts with {{ must be in quotes" };
  }
  return undefined;
}

export function findCaseFileDiagnostic(text: string, events: Event[]): YamlDiagnostic | undefined {
  const rules = RULES.filter(({ prefilter }) => prefilter.test(text));
  for (const { value, key, inFlow } of rules.length > 0 ? iterateUnquotedValues(text, events) : []) {
    const { valueStart: start, valueEnd: end } = value;
    const [before, rawText, after] = [
      text.slice(Math.max(0, start - 40), start),
      text.slice(start, end),
      text.slice(end, end + 2),
    ];
    const rule = rules.find(({ matchesValue }) => matchesValue({ before, rawText, after, key, inFlow }));
    if (rule) return { offset: start, message: rule.message };
  }
  return undefined;
}

export function getSyntaxHint({ reason, mark }: YAMLException, text: string): string {
  if (reason.includes("maxDepth")) return "";
  if (/^```/m.test(text)) return " Remove the ``` lines around it.";
  if (/(^ *-?|:)\u00a0/m.test(text)) return " The file has no-break spaces, as pasted text does: use plain ones.";
  if (reason.includes("duplicated")) return " Keep one of the two: a key takes a list where it takes several values.";
  if (reason.includes("escape")) return " Put text that holds a backslash in single quotes.";
  if (/\btab/.test(reason)) return " Indent with spaces.";
  const [before, current] = [mark?.buffer[mark.position - 1], mark?.buffer[mark.position]];
  if (before === "$" && current === "{")
    return ' Between { } or [ ], put a secret in quotes, as in "Bearer ${BOT_TOKEN}".';
  if (current === "[" && /\S/.test(before ?? ""))
    return ' Between { } or [ ], put a path in quotes, as in "$.sources[*]".';
  return ' Check the indentation, and put text in quotes if it holds ": " or starts with a sign such as "{" or "*".';
}
