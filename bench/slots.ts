// Measures parseIntent on labelled bot questions: node bench/slots.ts FILE.jsonl[.gz] [--holdout | --misses]
// A row is {group, source, language, utterance, slots}. A third of the groups is held out from tuning.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import type { UserField } from "../src/core/config/user.ts";
import { computeWilsonInterval } from "../src/core/stats/wilson.ts";
import { formatPercent } from "../src/core/text.ts";
import type { BotRequest } from "../src/core/user/intent.ts";
import { parseIntent } from "../src/core/user/parse-intent.ts";
import { printTable } from "./support/measure.ts";

interface Row {
  group: string;
  source: string;
  language: string;
  utterance: string;
  slots: string[];
}

interface Metric {
  name: string;
  isApplicable: (slots: string[]) => boolean;
  isCorrect: (requests: BotRequest[], slots: string[]) => boolean;
}

const SLOT_BY_FIELD: Record<UserField, string> = {
  name: "name",
  phone: "phone",
  email: "email",
  orderId: "order_id",
  date: "date",
  time: "time",
  partySize: "party_size",
  nights: "nights",
};

const hasOnlyFields = (slots: string[]): boolean =>
  slots.length > 0 && slots.every((slot) => Object.values(SLOT_BY_FIELD).includes(slot));

function hasExactFields(requests: BotRequest[], slots: string[]): boolean {
  const actual = new Set(requests.flatMap(({ fields }) => fields.map((field) => SLOT_BY_FIELD[field])));
  return actual.symmetricDifference(new Set(slots)).size === 0;
}

const METRICS: Metric[] = [
  { name: "known fields: exactly those (target 85%)", isApplicable: hasOnlyFields, isCorrect: hasExactFields },
  {
    name: "confirmation: recognized",
    isApplicable: (slots) => slots.includes("confirmation"),
    isCorrect: (requests) => requests.some(({ type }) => type === "confirmation"),
  },
  {
    name: "anything else: recognized",
    isApplicable: (slots) => slots.includes("anything_else"),
    isCorrect: (requests) => requests.some(({ type }) => type === "closing"),
  },
  {
    name: "other: hasUnknown set",
    isApplicable: (slots) => slots.includes("other"),
    isCorrect: (requests) => requests.some(({ hasUnknown }) => hasUnknown),
  },
  {
    name: "no request: none found",
    isApplicable: (slots) => slots.length === 0,
    isCorrect: (requests) => requests.length === 0,
  },
];

const isHoldout = ({ group }: Row): boolean =>
  Number.parseInt(createHash("sha256").update(`holdout:${group}`).digest("hex").slice(0, 8), 16) % 3 === 0;

function formatShare(count: number, total: number): string {
  const { low, high } = computeWilsonInterval(count, total);
  return `${count}/${total} = ${formatPercent(count / total)} (${formatPercent(low)} to ${formatPercent(high)})`;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { holdout: { type: "boolean", default: false }, misses: { type: "boolean", default: false } },
});
const [path] = positionals;
if (!path || (values.holdout && values.misses))
  throw new Error("Usage: node bench/slots.ts FILE.jsonl[.gz] [--holdout | --misses]");

const bytes = readFileSync(path);
const rows = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes)
  .toString()
  .split("\n")
  .filter(Boolean)
  .map((line) => JSON.parse(line) as Row)
  .filter((row) => isHoldout(row) === values.holdout)
  .map((row) => ({ ...row, requests: parseIntent(row.utterance).requests }));
const subsets = [
  ...Map.groupBy(rows, ({ language }) => `${language}, all sources`),
  ...Map.groupBy(rows, ({ language, source }) => `${language}, ${source}`),
].sort(([a], [b]) => a.localeCompare(b));

const table: string[][] = [];
for (const { name, isApplicable, isCorrect } of METRICS) {
  for (const [subset, subsetRows] of subsets) {
    const applicableRows = subsetRows.filter(({ slots }) => isApplicable(slots));
    const correctCount = applicableRows.filter(({ requests, slots }) => isCorrect(requests, slots)).length;
    if (applicableRows.length > 0) table.push([name, subset, formatShare(correctCount, applicableRows.length)]);
  }
  for (const { utterance, slots, requests } of values.misses ? rows : []) {
    if (!isApplicable(slots) || isCorrect(requests, slots)) continue;
    const actual = requests.map(({ type, fields, hasUnknown }) => `${type}(${fields}${hasUnknown ? "?" : ""})`);
    console.log(`expected [${slots}], actual [${actual}]: ${JSON.stringify(utterance)}`);
  }
}
printTable(["Metric", "Rows", "Correct (95% interval)"], table);
