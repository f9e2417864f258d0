import { join } from "node:path";
import { findModelPrice } from "../../adapters/models/price.ts";
import { checkCapacity, type SuiteForecast } from "../../authoring/lint/capacity.ts";
import { computeForecast } from "../../authoring/lint/forecast.ts";
import { lintSuite } from "../../authoring/lint/lint-suite.ts";
import type { LintNote } from "../../authoring/lint/note.ts";
import { findCommentTruncations } from "../../authoring/lint/truncation.ts";
import { EXIT } from "../command.ts";
import { getCasesDirectory, type LocatedProject, listProjectSources, locateProject } from "../project/load.ts";
import { CASE_FILE_PATTERN, listFilesRecursively, SHARED_DIRECTORY } from "../project/load-files.ts";
import { normalizeSuiteNames } from "../run/choose.ts";
import { formatLintText, type LintReport } from "./text.ts";

export interface LintOptions {
  config: string;
  format: "text" | "json";
  strict?: boolean;
}

function findUnusedFiles(configFile: string, { shared }: LocatedProject): LintNote[] {
  const directory = join(getCasesDirectory(configFile), SHARED_DIRECTORY);
  return listFilesRecursively(directory)
    .map((name) => join(directory, name))
    .filter((file) => CASE_FILE_PATTERN.test(file) && !shared.has(file))
    .map((file) => ({ level: "advice", rule: "unused", where: `${file}:1`, message: "No suite includes this file" }));
}

/** Sorts by file and line, and deduplicates: several suites can report the same note for a shared file. */
function sortUniqueNotes(notes: LintNote[]): LintNote[] {
  const getSortKey = (note: LintNote): string =>
    note.where.replace(/\d+$/, (line) => line.padStart(9, "0")) + note.message;
  return [...new Map(notes.map((note) => [getSortKey(note), note]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, note]) => note);
}

export async function lintProject(configFile: string, names: string[], now: number): Promise<LintReport> {
  const project = await locateProject(configFile, names);
  const { config, configSource } = project;
  const judgePrice = config.judge && (await findModelPrice(config.judge, now));
  const suites = project.suites.map(({ suite }): SuiteForecast => {
    const { name, target, timezone, cases } = suite;
    return { suite: name, target, timezone, cases: cases.length, ...computeForecast(suite, config, judgePrice, now) };
  });
  const notes = sortUniqueNotes([
    ...project.suites.flatMap((located) => lintSuite(located, config, now)),
    ...listProjectSources(project).flatMap(findCommentTruncations),
    ...checkCapacity(config, configSource, suites),
    // A suite that was not loaded may include any file.
    ...(names.length === 0 ? findUnusedFiles(configFile, project) : []),
  ]);
  const monthUsd = suites.reduce((sum, forecast) => sum + forecast.monthUsd, 0);
  return { notes, suites, monthUsd, budgetUsd: config.budget.month };
}

export async function executeLintCommand(names: string[], options: LintOptions): Promise<number> {
  const report = await lintProject(options.config, normalizeSuiteNames(names), Date.now());
  console.log(options.format === "json" ? JSON.stringify(report, null, 2) : formatLintText(report));
  return report.notes.some(({ level }) => options.strict || level === "error") ? EXIT.failed : EXIT.passed;
}
