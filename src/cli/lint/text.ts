import type { SuiteForecast } from "../../authoring/lint/capacity.ts";
import { ASSUMED_TOKENS } from "../../authoring/lint/forecast.ts";
import type { LintNote } from "../../authoring/lint/note.ts";
import type { Tokens } from "../../core/budget/usage.ts";
import { formatCount, formatUsd } from "../../core/text.ts";
import { applyStyle, stripControlCharacters } from "../terminal.ts";

export interface LintReport {
  notes: LintNote[];
  suites: SuiteForecast[];
  monthUsd: number;
  budgetUsd: number;
}

/** Advice that several suites get is shown once, with all of its locations. */
const groupAdvice = (notes: LintNote[]): LintNote[][] => [
  ...Map.groupBy(notes, ({ rule, summary, message }) => `${rule} ${summary ?? message}`).values(),
];

function formatGroup([first, ...others]: LintNote[]): string[] {
  if (!first) return [];
  const { where, message, summary = message, rule } = first;
  if (others.length === 0) return [`  ${stripControlCharacters(`${where}: ${message}.`)} [${rule}]`];
  const locations = [first, ...others].map((note) => note.where).join(", ");
  return [`  ${stripControlCharacters(summary)}. [${rule}]`, `      ${stripControlCharacters(locations)}`];
}

const formatGroups = (title: string, groups: LintNote[][]): string[] =>
  groups.length === 0 ? [] : [title, ...groups.flatMap(formatGroup), ""];

function formatSuite({ suite, cases, timezone, nextRuns, ...cost }: SuiteForecast): string[] {
  const heading = `${applyStyle("bold", stripControlCharacters(suite))}: ${formatCount(cases, "case")}`;
  const price = cost.runUsd > 0 ? ` for ${formatUsd(cost.runUsd)}` : "";
  const perRun = `about ${formatCount(Math.round(cost.turnsPerRun), "question")} a run${price}`;
  const probes = cost.probesPerDay > 0 ? [`  Probes: about ${Math.round(cost.probesPerDay)} a day.`] : [];
  if (nextRuns.length === 0 && probes.length > 0)
    return [`${heading}, ${perRun}`, ...probes, "  No schedule: probes start a run a day."];
  if (nextRuns.length === 0) return [`${heading}, ${perRun}`, "  No schedule: it runs only on request."];
  const clock = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" } as const;
  const format = new Intl.DateTimeFormat("en-GB", { ...clock, timeZone: timezone });
  const times = nextRuns.map((time) => format.format(new Date(time)).replaceAll(",", ""));
  return [
    `${heading}, ${perRun}, ${formatCount(Math.ceil(cost.runsPerMonth), "run")} a month`,
    `  Next runs: ${times.join(", ")} (${timezone})`,
    ...probes,
  ];
}

function formatCosts({ monthUsd, budgetUsd, suites }: LintReport): string[] {
  const heading = `Likely monthly cost: ${formatUsd(monthUsd)} of a ${formatUsd(budgetUsd)} budget`;
  if (suites.every(({ runUsd }) => runUsd === 0)) return [heading, "  No judge or target with a price is set."];
  const formatTokens = ({ input, output }: Tokens): string => `${input} tokens in and ${output} out`;
  return [
    heading,
    `  Estimated as questions × price. Each question is assumed to take ${formatTokens(ASSUMED_TOKENS.judge)} at the judge`,
    `  (${ASSUMED_TOKENS.judgeWithoutEvidence.input} in without evidence), and ${formatTokens(ASSUMED_TOKENS.target)} at a target with a price.`,
    "  Confirming trials, calibration and Cloudflare's own charges come on top.",
  ];
}

export function formatLintText(report: LintReport): string {
  const { error = [], advice = [] } = Object.groupBy(report.notes, ({ level }) => level);
  const adviceGroups = groupAdvice(advice);
  const verdict = `${formatCount(error.length, "error")}, ${formatCount(adviceGroups.length, "piece")} of advice.`;
  return [
    ...formatGroups(
      applyStyle(["red", "bold"], "Errors"),
      error.map((note) => [note]),
    ),
    ...formatGroups(applyStyle(["yellow", "bold"], "Advice"), adviceGroups),
    ...report.suites.flatMap(formatSuite),
    ...formatCosts(report),
    "",
    applyStyle(error.length > 0 ? "red" : "green", verdict),
  ].join("\n");
}
