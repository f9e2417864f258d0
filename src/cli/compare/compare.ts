import { existsSync, statSync } from "node:fs";
import type { Comparison } from "../../core/compare/compare.ts";
import { UsageError } from "../../core/errors.ts";
import { createApiClient } from "../api-client.ts";
import { EXIT } from "../command.ts";
import { readVariables } from "../project/env.ts";
import { normalizeSuiteNames } from "../run/choose.ts";
import { compareFiles } from "./files.ts";
import { compareTargets } from "./targets.ts";
import { formatComparisonsText } from "./text.ts";

export interface CompareOptions {
  config: string;
  suite?: string[];
  case?: string[];
  tag?: string[];
  repeat?: number;
  remote?: string;
  format: "text" | "json";
}

const isFile = (name: string): boolean => /\.json$/i.test(name) || (existsSync(name) && !statSync(name).isDirectory());

async function loadComparisons(a: string, b: string, options: CompareOptions): Promise<Comparison[]> {
  const { remote } = options;
  const suite = options.suite && normalizeSuiteNames(options.suite);
  if (!remote && !isFile(a) && !isFile(b)) return compareTargets(a, b, { ...options, suite });
  if (options.case || options.tag || options.repeat) {
    throw new UsageError(
      "--case, --tag and --repeat choose what two targets are asked. Stored runs are compared whole.",
    );
  }
  if (!remote) return compareFiles(a, b, suite);
  const api = createApiClient(remote, readVariables(options.config));
  return [await api.get<Comparison>(`/api/compare?${new URLSearchParams({ a, b })}`)];
}

const VERDICTS = ["worse", "unknown", "better", "same"];

const hasCriticalRegression = ({ changes }: Comparison): boolean =>
  changes.some(({ critical, change }) => critical && change === "broke");

export async function executeCompareCommand(a: string, b: string, options: CompareOptions): Promise<number> {
  const comparisons = (await loadComparisons(a, b, options)).sort(
    (x, y) =>
      Number(hasCriticalRegression(y)) - Number(hasCriticalRegression(x)) ||
      VERDICTS.indexOf(x.verdict) - VERDICTS.indexOf(y.verdict),
  );
  console.log(
    options.format === "json" ? JSON.stringify({ comparisons }, null, 2) : formatComparisonsText(comparisons),
  );
  const worst = comparisons[0]?.verdict;
  return worst === "worse" ? EXIT.failed : worst === "unknown" ? EXIT.errors : EXIT.passed;
}
