// Measures the facts check: node bench/facts.ts [--ablate] [FILE.jsonl…]. docs/facts.md describes the files.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import type { FactSources, SourceCache } from "../src/core/facts/evidence-index.ts";
import { RULES } from "../src/core/facts/rules/index.ts";
import { verifyFacts } from "../src/core/facts/verify.ts";
import { computeWilsonInterval } from "../src/core/stats/wilson.ts";
import { formatPercent } from "../src/core/text.ts";
import type { Fact } from "../src/core/values/fact.ts";
import { parsePassage } from "../src/core/values/passage.ts";
import { measureCpuMs, printTable } from "./support/measure.ts";
import { printRuleEffects } from "./support/rule-effects.ts";

interface Answer {
  source: string;
  question: string;
  evidence: string[];
  history?: { text: string }[];
  answer: string;
  label: "faithful" | "unfaithful";
  has_numeric_span: boolean;
  group: string;
}

interface Sentence {
  lang: string;
  kind: string;
  text: string;
  expected: { value: number | string; unit: string | null }[];
}

const FACT_CONTEXT = { today: "2027-01-04", locale: "en-US", timezone: "UTC" };

function formatShare<Row>(rows: Row[], predicate: (row: Row) => boolean): string {
  const count = rows.filter(predicate).length;
  if (rows.length === 0) return "";
  const { low, high } = computeWilsonInterval(count, rows.length);
  return `${count}/${rows.length} = ${formatPercent(count / rows.length)} (${formatPercent(low)} to ${formatPercent(high)})`;
}

function buildSources({ source, question, evidence, history = [], answer }: Answer): FactSources {
  // The summary rows lack their prompt's word limit, which some answers repeat.
  const [, limit] = (source.endsWith("summary") && /(\d+)[ -]words?\b/.exec(answer)) || [];
  const prompt = limit ? `${question} Use at most ${limit} words.` : question;
  return { ...FACT_CONTEXT, evidence, conversation: [...history.map(({ text }) => text), prompt] };
}

const isFlagged = (row: Answer, rules = RULES): boolean =>
  verifyFacts(row.answer, buildSources(row), rules).unsupported.length > 0;

function measureAnswers(rows: Answer[]): void {
  const flagged = new Set(rows.filter((row) => isFlagged(row)));
  const getPartition = ({ group }: Answer): string =>
    createHash("sha256").update(group).digest().readUInt8() % 3 ? "part A" : "part B";
  const parts = { all: rows, ...Object.groupBy(rows, getPartition), ...Object.groupBy(rows, ({ source }) => source) };
  console.table(
    Object.entries(parts).map(([name, part]) => ({
      rows: name,
      "false flags": formatShare(
        part.filter(({ label }) => label === "faithful"),
        (row) => flagged.has(row),
      ),
      "recall, numeric span": formatShare(
        part.filter((row) => row.has_numeric_span),
        (row) => flagged.has(row),
      ),
    })),
  );
}

/** The set's names for the units that the check knows. */
const UNITS: Record<string, string> = Object.fromEntries(
  (
    "Dollar:USD,United States dollar:USD,Cent:cent,Euro:EUR,Pound:GBP lb,British pound:GBP,Penny:penny,Pence:penny," +
    "Turkish lira:TRY,Japanese yen:JPY,Chinese yuan:CNY,Franc:CHF,Swiss franc:CHF,Canadian dollar:CAD,Australian dollar:AUD," +
    "New Zealand dollar:NZD,Hong Kong dollar:HKD,Mexican peso:MXN,Rupee:INR,Bitcoin:BTC,Millimeter:mm,Centimeter:cm,Meter:m," +
    "Kilometer:km,Inch:inch,Foot:foot,Yard:yard,Mile:mile,Square meter:m2,Square kilometer:km2,Acre:acre,Microgram:mcg,Gram:g," +
    "Kilogram:kg,Ton:ton,Metric ton:ton,Ounce:ounce,Milliliter:ml,Liter:l,Gallon:gallon,Teaspoon:teaspoon,Megabyte:mb," +
    "Kilometer per hour:kph,%:percent,Second:second"
  )
    .split(",")
    .map((pair) => pair.split(":")),
);

/** The values and units that the check reads, for one kind. The set counts a month as 30 days and a year as 365. */
function listValues(fact: Fact, kind: string): { value: number | string; unit?: string }[] {
  if (fact.kind === "phone") return kind === "phone" ? [{ value: fact.value }] : [];
  if (fact.kind !== "quantity") return [];
  return fact.interpretations.flatMap(({ value, unit }) => {
    if (kind === "number") return [{ value }];
    if (!unit) return [];
    const days =
      unit.dimension === "workdays"
        ? 1
        : unit.dimension === "months"
          ? unit.factor * (unit.factor > 1 ? 365 / 12 : 30)
          : 0;
    const seconds = unit.dimension === "duration" ? unit.factor : days * 86_400;
    if (seconds) return kind === "duration" ? [{ value: value * seconds, unit: "second" }] : [];
    const factKind =
      unit.kind === "money" ? "currency" : unit.name === "percent" ? "percent" : unit.kind === "measure" && "dimension";
    return factKind === kind ? [{ value, unit: unit.name }] : [];
  });
}

/** True if every expected value is parsed with its unit and in order, and no other value of that kind is. */
function isParsedCorrectly({ lang, kind, text, expected }: Sentence): boolean {
  const found = parsePassage(text, lang)
    .facts.filter((fact) => kind !== "number" || !/^an?$/i.test(fact.quote))
    .map((fact) => listValues(fact, kind))
    .filter((values) => values.length > 0);
  return (
    found.length === expected.length &&
    expected.every(({ value, unit }, index) =>
      found[index]?.some((parsed) =>
        typeof value === "string"
          ? parsed.value === value.replace("(0)", "").replace(/\D/g, "").replace(/^0+/, "")
          : Math.abs(Number(parsed.value) - value) <= Math.abs(value) * 1e-9 &&
            (!unit || UNITS[unit]?.split(" ").includes(parsed.unit ?? "")),
      ),
    )
  );
}

function measureSentences(rows: Sentence[]): void {
  const parts = { all: rows, ...Object.groupBy(rows, ({ lang, kind }) => `${lang} ${kind}`) };
  console.table(
    Object.entries(parts).map(([name, part]) => ({
      rows: name,
      "right, all rows": formatShare(part, isParsedCorrectly),
      "right, known units": formatShare(
        part.filter(({ expected }) => expected.every(({ unit }) => !unit || UNITS[unit])),
        isParsedCorrectly,
      ),
    })),
  );
}

async function measureSpeed(prose: string | undefined): Promise<void> {
  const reply =
    "Beyazlatma 850 TL'dir ve 45 dakika sürer. Hafta içi 09:00-18:00 arası 0850 123 45 67'yi arayın; 7 Ocak'ta 50 km.";
  const repeatNumbered = (formatItem: (n: number) => string): string =>
    Array.from({ length: 12_000 }, (_, n) => formatItem(n)).join("");
  const clinic = repeatNumbered(
    (n) =>
      `Kliniğimizde uygulanan tedavi, hekiminizin muayenesinden sonra planlanır ve ${30 + n} dakika kadar sürer. Ücreti ${850 + n} TL'dir. ` +
      "İşlemden sonra sıcak içeceklerden kaçınmanızı ve dişlerinizi yumuşak bir fırçayla fırçalamanızı öneririz. Hafta içi 09:00-18:00 arasında açığız. ",
  );
  const inputs: [name: string, evidence: string, alsoAsReply?: boolean][] = [
    ...(prose ? [["the files' own evidence", prose] as [string, string]] : []),
    ["a clinic's pages", clinic],
    [
      "tool results",
      repeatNumbered(
        (n) =>
          `${n ? "," : "["}{"id":"${48_000 + n}","name":"Tedavi ${n}","price":${850 + n},"minutes":45,"available":true}`,
      ),
    ],
    ["only prices, reply as long", repeatNumbered((n) => `${n * 7} TL, `), true],
    ["only hours, reply as long", repeatNumbered((n) => `Salı ${n % 24}:00-18:00, `), true],
    ["one run of digits, reply as long", "1".repeat(60_000), true],
    ["spaced digits, reply as long", "1 ".repeat(30_000), true],
    ["dotted letters, reply as long", "a.".repeat(30_000), true],
  ];
  const rows = [];
  for (const [name, text, alsoAsReply] of inputs) {
    const measureCpuTime = async (length: number, repeatCount: number): Promise<string> => {
      const evidence = text.slice(0, length).replace(/^(\[.*\}).*$/, "$1]");
      const sources = { ...FACT_CONTEXT, evidence: [evidence], conversation: [] };
      return (
        await measureCpuMs(() => verifyFacts(alsoAsReply ? `5 km ${evidence}` : reply, sources), repeatCount)
      ).toFixed(2);
    };
    rows.push([
      name,
      await measureCpuTime(6000, alsoAsReply ? 50 : 1000),
      await measureCpuTime(60_000, alsoAsReply ? 5 : 100),
    ]);
  }
  printTable(["Evidence", "ms at 6,000 characters", "ms at 60,000"], rows);

  // Each turn brings 30 kB of new evidence, and is checked against that of all turns so far.
  const checkConversation = (turnCount: number): void => {
    const [evidence, cache]: [string[], SourceCache] = [[], new Map()];
    for (let turn = 0; turn < turnCount; turn++) {
      evidence.push(clinic.slice(turn * 30_000, (turn + 1) * 30_000));
      verifyFacts(reply, { ...FACT_CONTEXT, evidence, conversation: [], cache });
    }
  };
  const turnRows = [];
  for (const turnCount of [10, 50])
    turnRows.push([turnCount, (await measureCpuMs(() => checkConversation(turnCount), 3)).toFixed(0)]);
  printTable(["Turns of 30 kB", "ms for the conversation"], turnRows);
}

let prose: string | undefined;
const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: { ablate: { type: "boolean" } },
});
for (const path of paths) {
  const rows = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  console.log(basename(path));
  if ("answer" in rows[0]) {
    measureAnswers(rows);
    if (options.ablate) printRuleEffects<Answer>(rows, ({ label }) => label === "faithful", isFlagged);
    prose ??= [...new Set(rows.flatMap((row: Answer) => row.evidence))].join("\n");
  } else measureSentences(rows);
}
if (!options.ablate) await measureSpeed(prose);
