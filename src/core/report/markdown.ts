import { listRunCaveats, listRunFigures, listRunProblems, type Problem, type RunReport } from "./report.ts";

/** Keeps the report readable and within the size limit of a CI summary. */
const MAX_PROBLEMS = 50;

/** As a code span, in which no link, image, HTML or mention takes effect. */
function formatCodeSpan(text: string): string {
  const line = text.replace(/\s+/g, " ");
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return `${fence} ${line} ${fence}`;
}

const formatProblemLines = ({ kind, title, details }: Problem): string[] => [
  `- **${kind}** ${formatCodeSpan(title)}`,
  ...details.map(([label, text]) => `  - ${label}: ${formatCodeSpan(text)}`),
];

function formatRunSection(run: RunReport): string {
  const [headline, ...figures] = listRunFigures(run);
  const problems = listRunProblems(run);
  return [
    `## ${formatCodeSpan(run.suite)}: ${headline}`,
    figures.join(" · "),
    ...listRunCaveats(run).map((caveat) => `> ${formatCodeSpan(caveat)}`),
    problems.slice(0, MAX_PROBLEMS).flatMap(formatProblemLines).join("\n"),
    problems.length > MAX_PROBLEMS ? `…and ${problems.length - MAX_PROBLEMS} more.` : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const formatMarkdownReport = (runs: RunReport[]): string => runs.map(formatRunSection).join("\n\n");
