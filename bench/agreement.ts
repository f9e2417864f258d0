// Computes the calibration metrics of every judge in a file of human labels, for comparison with published values.
// node bench/agreement.ts PATH/judge-vs-human.jsonl

import { readFileSync } from "node:fs";
import { computeAgreement, type LabelVerdictPair } from "../src/core/review/agreement.ts";
import { printTable } from "./support/measure.ts";

interface Row {
  source: string;
  human: 0 | 1;
  judges: Record<string, 0 | 1 | null>;
}

const [file] = process.argv.slice(2);
if (!file) throw new Error("Usage: node bench/agreement.ts PATH/judge-vs-human.jsonl");

const rows = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line): Row => JSON.parse(line));
const pairs = rows.flatMap(({ source, human, judges }) =>
  Object.entries(judges).map(([judge, verdict]): LabelVerdictPair & { name: string } => ({
    name: `${source}, ${judge}`,
    label: human ? "pass" : "fail",
    outcome: verdict === null ? "error" : verdict ? "pass" : "fail",
  })),
);

const table = Array.from(
  Map.groupBy(pairs, (pair) => pair.name),
  ([name, judgePairs]) => {
    const { matrix, errors, agreement, kappa, truePassRate, trueFailRate } = computeAgreement(judgePairs);
    const counts = [matrix.truePass, matrix.falseFail, matrix.falsePass, matrix.trueFail].join("/");
    const figures = [agreement?.rate, kappa, truePassRate?.rate, trueFailRate?.rate].map(
      (figure) => figure?.toFixed(4) ?? "",
    );
    return [name, judgePairs.length - errors, errors, counts, ...figures];
  },
);
printTable(["source and judge", "n", "null", "TP/FN/FP/TN", "agreement", "kappa", "TPR", "TNR"], table);
