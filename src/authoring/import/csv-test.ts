import type { Json } from "../../core/json.ts";
import { splitList } from "./assertions.ts";

/** A cell that starts with none of promptfoo's types is the whole expected reply, even if it holds a colon. */
const TYPES = `agent-rubric answer-relevance bleu classifier contains contains-all contains-any contains-html
  contains-json contains-sql contains-xml context-faithfulness context-recall context-relevance
  conversation-relevance cost equals factuality finish-reason g-eval gleu guardrails icontains
  icontains-all icontains-any is-html is-json is-refusal is-sql is-valid-function-call
  is-valid-openai-function-call is-valid-openai-tools-call is-xml javascript latency levenshtein
  llm-rubric meteor model-graded-closedqa model-graded-factuality moderation perplexity perplexity-score
  pi python regex rouge-l rouge-n rouge-s ruby search-rubric similar similar:cosine similar:dot
  similar:euclidean skill-used starts-with tool-call-f1 trace-error-spans trace-span-count
  trace-span-duration trajectory:goal-success trajectory:step-count trajectory:tool-args-match
  trajectory:tool-sequence trajectory:tool-used webhook word-count`.split(/\s+/);

const ALIASES = new Map([
  ["grade", "llm-rubric"],
  ["fn", "javascript"],
  ["eval", "javascript"],
]);

type Keys = Record<string, Json>;

export const isSpecialColumn = (name: string): boolean => /^\s*__\w+(:[\w :[\]-]+)?\s*$/.test(name);

function parseAssertionCell(cell: string): Keys {
  const [, not = "", name = "", threshold, value] =
    /^(not-)?([a-z][\w:-]*?)(?:\(([\d.]+)\))?(?::(.*))?$/s.exec(cell) ?? [];
  const type = (value !== undefined && ALIASES.get(name)) || name;
  if (!TYPES.some((known) => known === type || known.startsWith(`${type}:`))) return { type: "equals", value: cell };
  return {
    type: not + type,
    ...(value !== undefined && { value: /contains-a(ny|ll)$/.test(type) ? splitList(value) : value.trim() }),
    ...(threshold && { threshold: Number(threshold) }),
  };
}

/** A row of a promptfoo CSV file, as the test would be written in YAML. */
export function parseCsvTest(header: string[], cells: string[]): Keys {
  const [test, vars, options, metadata]: [Keys, Keys, Keys, Keys] = [{}, {}, {}, {}];
  const assert: Keys[] = [];
  const thresholds = new Map<number, number>();
  for (const [index, column] of header.entries()) {
    const cell = cells[index] ?? "";
    const name = column.toLowerCase();
    const configured = /^__config:__expected(\d*):threshold$/.exec(name);
    if (column && !name.startsWith("__")) vars[column] = cell;
    else if (cell === "") continue;
    else if (name.startsWith("__expected")) assert.push(parseAssertionCell(cell));
    else if (configured) thresholds.set(Number(configured[1] || 1) - 1, Number(cell));
    else if (name === "__prefix" || name === "__suffix") options[name.slice(2)] = cell;
    else if (name.startsWith("__metadata:"))
      metadata[column.replace(/^[^:]*:|\[\]$/g, "")] = name.endsWith("[]") ? splitList(cell) : cell;
    else test[name === "__description" || name === "__threshold" ? name.slice(2) : column] = cell;
  }
  for (const [index, threshold] of thresholds) Object.assign(assert[index] ?? {}, { threshold });
  return { ...test, vars, options, metadata, assert };
}
