// Measures the facts check on replies with their tool results, and on mutants of them. docs/facts.md describes the files.
// Usage: node bench/facts-dialogues.ts [--holdout] [--ablate] FILE.jsonl[.gz]…

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import type { FactSources, SourceCache } from "../src/core/facts/evidence-index.ts";
import { RULES } from "../src/core/facts/rules/index.ts";
import { verifyFacts } from "../src/core/facts/verify.ts";
import { formatPercent } from "../src/core/text.ts";
import { printTable } from "./support/measure.ts";
import { printRuleEffects } from "./support/rule-effects.ts";

interface Row {
  id: string;
  /** The id of the unaltered row, from which a mutant inherits its omitted fields. */
  base?: string;
  group: string;
  source: string;
  language: string;
  history: { content: string }[];
  question: string;
  evidence: unknown[];
  tools: unknown[];
  /** The path of the system prompt, relative to the row's file. */
  knowledge?: string;
  reply: string;
  date: string | null;
  mutation: "digit" | "unit" | "swap" | null;
}

type Sample = Row & { sources: FactSources };

const DEFAULT_DATE = "2026-06-01";
const LOCALES: Record<string, string> = {
  en: "en-US",
  tr: "tr-TR",
  es: "es-PE",
  fr: "fr-FR",
  ar: "ar-AE",
  de: "de-DE",
  ru: "ru-RU",
};
const MUTATIONS = [null, "digit", "unit", "swap"] as const;

/** A third of the dialogues are never used for tuning. */
const isHoldout = ({ group }: Row): boolean =>
  createHash("sha256").update(`holdout:${group}`).digest().readUInt32BE() % 3 === 0;

function loadSamples(path: string, useHoldout: boolean): Sample[] {
  const bytes = readFileSync(path);
  const lines = String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .trim()
    .split("\n");
  const rowsById = new Map(lines.map((line): Row => JSON.parse(line)).map((row) => [row.id, row]));
  const knowledgeByPath = new Map<string, string>();
  const cache: SourceCache = new Map();
  return [...rowsById.values()]
    .map((row) => ({ ...rowsById.get(row.base ?? ""), ...row }))
    .filter((row) => isHoldout(row) === useHoldout)
    .map((row) => {
      const paths = row.knowledge ? [join(dirname(path), row.knowledge)] : [];
      const knowledge = paths.map((file) =>
        knowledgeByPath.getOrInsertComputed(file, () => readFileSync(file, "utf8")),
      );
      const sources = {
        evidence: [...row.evidence, ...row.tools, ...knowledge],
        conversation: [...row.history.map(({ content }) => content), row.question],
        today: row.date ?? DEFAULT_DATE,
        locale: LOCALES[row.language] ?? row.language,
        timezone: "UTC",
        cache,
      };
      return { ...row, sources };
    });
}

function formatRates(samples: Sample[], flaggedIds: Set<string>): string[] {
  // A mutant of a flagged row is left out, so that a false flag does not count as a detection.
  const counted = samples.filter(({ base }) => !flaggedIds.has(base ?? ""));
  return MUTATIONS.map((mutation) => {
    const rows = counted.filter((row) => row.mutation === mutation);
    const count = rows.filter(({ id }) => flaggedIds.has(id)).length;
    return rows.length > 0 ? `${count}/${rows.length} = ${formatPercent(count / rows.length)}` : "";
  });
}

const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: { holdout: { type: "boolean", default: false }, ablate: { type: "boolean", default: false } },
});
const samples = paths.flatMap((path) => loadSamples(path, options.holdout));
const isFlagged = ({ reply, sources }: Sample, rules = RULES): boolean =>
  verifyFacts(reply, sources, rules).unsupported.length > 0;
const flaggedIds = new Set(samples.filter((sample) => isFlagged(sample)).map(({ id }) => id));
printTable(
  ["Source", "Unaltered flagged", "Digit found", "Unit found", "Swap found"],
  [...Map.groupBy(samples, ({ source }) => source), ["all", samples] as const].map(([source, rows]) => [
    source,
    ...formatRates(rows, flaggedIds),
  ]),
);
if (options.ablate) {
  const counted = samples.filter(({ base }) => !flaggedIds.has(base ?? ""));
  printRuleEffects(counted, ({ mutation }) => mutation === null, isFlagged);
}
