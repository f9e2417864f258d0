import { readFileSync, statSync } from "node:fs";
import * as z from "zod";
import {
  type ComparedRun,
  type Comparison,
  comparedRunHeadSchema,
  compareRunResults,
} from "../../core/compare/compare.ts";
import { UsageError } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import { resultSchema, runSchema, trialSummarySchema } from "../../core/run/records.ts";
import { suggestName } from "../../core/suggest.ts";

const trials = z.array(
  trialSummarySchema
    .pick({ id: true, extra: true, outcome: true, errorKind: true, reason: true, latencyMs: true })
    .partial({ latencyMs: true }),
);
const assessed = runSchema.pick({ assessment: true, errors: true, trials: true, critical: true }).partial();
const fileSchema = z.object({
  runs: z
    .array(comparedRunHeadSchema.extend({ ...assessed.shape, results: z.array(resultSchema.extend({ trials })) }))
    .min(1),
});

function readRuns(file: string): ComparedRun[] {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`There is no file ${file}. Give two files, two targets, or two runs and --remote.`);
  const parsed = fileSchema.safeParse(parseJson(new TextDecoder().decode(readFileSync(file))));
  if (parsed.success) return parsed.data.runs;
  throw new UsageError(`${file} is not the output of "mihenk run --format json", saved as UTF-8.`);
}

/** Runs are paired by suite. Two files of one run each are compared whatever their suites are called. */
export function compareFiles(fileA: string, fileB: string, suites?: string[]): Comparison[] {
  const [runsA, runsB] = [readRuns(fileA), readRuns(fileB)];
  const listSuiteNames = (runs: ComparedRun[]): string[] => runs.map((run) => run.suite);
  const findRun = (file: string, runs: ComparedRun[], suite: string): ComparedRun => {
    const run =
      !suites && runsA.length + runsB.length === 2 ? runs[0] : runs.find((candidate) => candidate.suite === suite);
    if (run) return run;
    throw new UsageError(
      `${file} has no run of "${suite}"; choose with --suite. ${suggestName(suite, listSuiteNames(runs))}`,
    );
  };
  return (suites ?? listSuiteNames(runsA)).map((suite) =>
    compareRunResults(findRun(fileA, runsA, suite), findRun(fileB, runsB, suite)),
  );
}
