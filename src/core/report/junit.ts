import type { Outcome } from "../checks/reply.ts";
import { formatDiagnosis } from "../diagnosis/diagnosis.ts";
import { getRunFaults } from "../health/run-faults.ts";
import { formatCount } from "../text.ts";
import {
  type ExportedResult,
  type ExportedRun,
  type ExportedTrial,
  isCountedForCase,
  listTurnObjections,
} from "./exported.ts";
import { findShownTrial, listTrialDetails } from "./report.ts";

/** Drops the characters that XML 1.0 forbids even when escaped. */
const escapeXml = (text: string): string =>
  text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "")
    .replace(/[&<>"]/g, (char) => `&${{ "&": "amp", "<": "lt", ">": "gt" }[char] ?? "quot"};`);

export interface JunitCase {
  outcome: Outcome;
  isPlanned: boolean;
  xml: string;
}

/** A passing trial is one line. Any other has its whole conversation. */
function formatTrialLog({ id, extra, role, outcome, reason, label, isOverruled, turns }: ExportedTrial): string {
  const notes = [role ?? (extra && "extra"), label && `labelled ${label.outcome}`, isOverruled && "overruled"];
  return [
    `trial ${id}: ${[outcome ?? "not ended", ...notes].filter(Boolean).join(", ")}`,
    ...(outcome === "pass" ? [] : turns).flatMap((turn) => [
      ...(turn.history ?? []).map((message) => `${message.role === "user" ? "customer" : "bot"}: ${message.content}`),
      `customer: ${turn.ask}`,
      ...(turn.reply ? [`bot: ${turn.reply.text}`] : []),
      ...listTurnObjections(turn),
    ]),
    ...(outcome === "error" || turns.length === 0 ? (reason ? [reason] : []) : []),
  ].join("\n  ");
}

/**
 * The planned trials decide, except that a failed extra trial fails the case, as the run's page lists it as failing.
 * Returns the trial that explains an outcome other than a pass, if it has ended.
 */
function decideCase(result: ExportedResult): [Outcome, ExportedTrial?] {
  if (result.outcome === "fail") return ["fail", findShownTrial(result)];
  const extraFailure = result.trials.find(
    (trial) => trial.extra && trial.outcome === "fail" && isCountedForCase(trial),
  );
  if (extraFailure) return ["fail", extraFailure];
  if (result.outcome !== null) return [result.outcome, findShownTrial(result)];
  const hasPassed = result.trials.every(({ outcome }) => outcome === "pass");
  return hasPassed ? ["pass"] : ["error", result.trials.find(({ outcome }) => outcome === "error")];
}

export function buildJunitCase(run: ExportedRun, result: ExportedResult): JunitCase {
  const { trials } = result;
  const [outcome, shown] = decideCase(result);
  const seconds = trials.reduce((sum, trial) => sum + (trial.latencyMs ?? 0), 0) / 1000;
  const children: string[] = [];
  if (outcome !== "pass") {
    const tag = outcome === "fail" ? "failure" : "error";
    const message = shown
      ? `${shown.extra ? "In an extra trial: " : ""}${shown.reason ?? ""}`
      : "The trial has not ended.";
    const body = shown ? listTrialDetails(shown, run).map(([label, text]) => `${label}: ${text}`) : [];
    children.push(`<${tag} message="${escapeXml(message)}">${escapeXml(body.join("\n"))}</${tag}>`);
  }
  if (outcome !== "pass" || trials.length > 1 || trials.some(({ extra }) => extra))
    children.push(`<system-out>${escapeXml(trials.map(formatTrialLog).join("\n"))}</system-out>`);
  const open = `    <testcase classname="${escapeXml(run.suite)}" name="${escapeXml(result.case)}" time="${seconds}"`;
  return {
    outcome,
    isPlanned: trials.some(({ extra }) => !extra),
    xml: children.length > 0 ? `${open}>${children.join("")}</testcase>` : `${open}/>`,
  };
}

/** Without it, a run whose failures were pruned would read as a pass. */
function listPrunedCases({ suite, counts }: ExportedRun, cases: JunitCase[]): JunitCase[] {
  const prunedCount = counts.planned - cases.filter(({ isPlanned }) => isPlanned).length;
  if (prunedCount <= 0) return [];
  const message = `The trials of ${formatCount(prunedCount, "case")} were pruned. In the run, ${counts.pass} of ${counts.planned} passed.`;
  const xml = `    <testcase classname="${escapeXml(suite)}" name="pruned cases"><error message="${message}"/></testcase>`;
  return [{ outcome: "error", isPlanned: false, xml }];
}

function formatProperties(run: ExportedRun): string[] {
  const properties = Object.entries({
    label: run.label,
    version: run.versions?.join(", "),
    faults: getRunFaults(run)
      .map(({ kind }) => kind)
      .join(", "),
    diagnosis: formatDiagnosis(run.diagnosis ?? []),
  }).flatMap(([name, value]) => (value ? `      <property name="${name}" value="${escapeXml(value)}"/>` : []));
  return properties.length > 0 ? ["    <properties>", ...properties, "    </properties>"] : [];
}

function formatTestSuite([run, storedCases]: [ExportedRun, JunitCase[]]): string[] {
  const cases = [...storedCases, ...listPrunedCases(run, storedCases)];
  const { fail = [], error = [] } = Object.groupBy(cases, ({ outcome }) => outcome);
  return [
    `  <testsuite name="${escapeXml(run.suite)}" tests="${cases.length}" failures="${fail.length}" errors="${error.length}" timestamp="${run.createdAt}">`,
    ...formatProperties(run),
    ...cases.map(({ xml }) => xml),
    "  </testsuite>",
  ];
}

export const formatJunitSuites = (suites: [ExportedRun, JunitCase[]][]): string =>
  [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites name="mihenk">',
    ...suites.flatMap(formatTestSuite),
    "</testsuites>",
  ].join("\n");

export const formatJunitReport = (runs: (ExportedRun & { results: ExportedResult[] })[]): string =>
  formatJunitSuites(runs.map((run) => [run, run.results.map((result) => buildJunitCase(run, result))]));
