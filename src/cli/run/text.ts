import {
  listRunCaveats,
  listRunFigures,
  listRunProblems,
  type Problem,
  type RunReport,
} from "../../core/report/report.ts";
import { applyStyle, formatDetailBlock, stripControlCharacters } from "../terminal.ts";

const MARKS = { fail: ["red", "FAIL "], error: ["yellow", "ERROR"], flaky: ["yellow", "FLAKY"] } as const;

function formatProblem({ kind, title, details }: Problem): string[] {
  const [colour, mark] = MARKS[kind];
  return formatDetailBlock(applyStyle(colour, mark), title, details);
}

function formatRun(run: RunReport): string[] {
  const { planned, pass, fail } = run.counts;
  const colour = pass === planned ? "green" : fail > 0 ? "red" : "yellow";
  const [headline, passRate, ...figures] = listRunFigures(run);
  return [
    ...listRunProblems(run).flatMap(formatProblem),
    applyStyle([colour, "bold"], `${run.suite}: ${headline}`),
    `  ${passRate}`,
    `  ${figures.join(" · ")}`,
    ...listRunCaveats(run).map((caveat) => applyStyle("yellow", `  ${stripControlCharacters(caveat)}`)),
  ];
}

/** A final summary line, so that a passing last suite does not hide earlier failures. */
function formatTotal(runs: RunReport[]): string {
  const failingSuites = runs.filter(({ counts }) => counts.pass < counts.planned).map((run) => run.suite);
  return failingSuites.length === 0
    ? applyStyle(["green", "bold"], `All ${runs.length} suites passed.`)
    : applyStyle(
        ["red", "bold"],
        `${failingSuites.length} of ${runs.length} suites have failures or errors: ${failingSuites.join(", ")}`,
      );
}

export const formatTextReport = (runs: RunReport[]): string =>
  [...runs.map((run) => formatRun(run).join("\n")), ...(runs.length > 1 ? [formatTotal(runs)] : [])].join("\n\n");
