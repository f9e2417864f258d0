import { setTimeout as sleep } from "node:timers/promises";
import type { Alert, AlertKind } from "../../core/alerts/alert.ts";
import type { Result, Run } from "../../core/run/records.ts";
import { MIN_COVERAGE } from "../../core/run/summary.ts";
import { formatPercent, formatPercentRange, truncateText } from "../../core/text.ts";
import type { Inbox } from "../../demo/inbox/routes.tsx";
import type { ApiClient } from "../api-client.ts";
import { applyStyle, stripControlCharacters } from "../terminal.ts";

export interface DemoContext {
  api: ApiClient;
  suites: string[];
  inbox: Inbox;
}

const HISTORY_RUNS = 6;
/** Maximum runs per scenario step before the demo fails. */
const MAX_RUNS = 8;
/** Below the 300 s headers timeout of Node's `fetch`. */
const RUN_WAIT_SECONDS = 280;
const DELIVERY_TIMEOUT_MS = 30_000;
const PAGING_ALERT_KINDS: AlertKind[] = ["critical-failed", "pass-rate-drop"];

/** Delays output on a TTY, so that it can be read. */
const pauseForReader = (ms: number): Promise<void> => sleep(process.stdout.isTTY ? ms : 0);

export async function printDemoHeading(step: number, text: string): Promise<void> {
  await pauseForReader(step === 1 ? 0 : 1500);
  console.log(`\n${applyStyle("bold", `${step}. ${text}`)}`);
}

const printLine = (text = ""): void => console.log(text && `   ${text}`);
const truncateLine = (text: string): string => truncateText(stripControlCharacters(text), 88);

export const startDemoRuns = ({ api, suites }: DemoContext, waitSeconds: number): Promise<Run[]> =>
  Promise.all(suites.map((suite) => api.post<Run>(`/api/runs?wait=${waitSeconds}`, { suite, monitor: true })));

function formatPassRate({ suite, counts, passRate, assessment }: Run): string {
  const { band, state } = assessment ?? {};
  const rate = `${counts.pass}/${counts.planned}`.padStart(5);
  const side = !band || passRate < band.low ? "below" : passRate > band.high ? "above" : "within";
  const note = band && state !== "learning" ? `${side} ${formatPercentRange(band)}` : "learning";
  const colour = state === "dropped" ? "red" : counts.error > 0 ? "yellow" : [];
  return `${suite} ${applyStyle(colour, `${rate} ${formatPercent(passRate).padStart(5)}`)} ${applyStyle("dim", note.padEnd(15))}`;
}

/** One real monitor run of each suite. */
async function runSuitesOnce(context: DemoContext): Promise<Run[]> {
  const [runs] = await Promise.all([startDemoRuns(context, RUN_WAIT_SECONDS), pauseForReader(500)]);
  printLine(runs.map(formatPassRate).join("  ").trimEnd());
  const incompleteRun = runs.find((run) => run.status !== "done" || run.coverage < MIN_COVERAGE);
  if (incompleteRun) {
    const results = await context.api.list<Result>(`/api/runs/${incompleteRun.id}/results`);
    const errorTrial = results.flatMap((result) => result.trials).find((trial) => trial.outcome === "error");
    const remedy = incompleteRun.judge ? "\nWithout --judge, the demo runs on rules alone." : "";
    throw new Error(
      `The demo cannot go on. ${stripControlCharacters(errorTrial?.reason ?? "A run did not end in time.")}${remedy}`,
    );
  }
  return runs;
}

/** Repeats runs until all paging alerts have `state` and the inbox has their messages. Returns those alerts. */
async function runUntil(context: DemoContext, state: Alert["state"]): Promise<Alert[]> {
  const previousMessageCount = context.inbox.messages.length;
  for (let count = 0; count < MAX_RUNS; count++) {
    await runSuitesOnce(context);
    const alerts = (await context.api.list<Alert>("/api/alerts")).filter(({ kind }) =>
      PAGING_ALERT_KINDS.includes(kind),
    );
    const reached = alerts.filter((alert) => alert.state === state);
    if (reached.length < PAGING_ALERT_KINDS.length * context.suites.length) continue;
    for (
      const deadline = Date.now() + DELIVERY_TIMEOUT_MS;
      context.inbox.messages.length < previousMessageCount + context.suites.length;
    ) {
      if (Date.now() > deadline) throw new Error("The demo cannot go on. The alerts did not reach the inbox.");
      await sleep(50);
    }
    return reached.sort((a, b) => `${a.suite} ${a.kind}`.localeCompare(`${b.suite} ${b.kind}`));
  }
  throw new Error(
    `The demo cannot go on. After ${MAX_RUNS} runs, ${PAGING_ALERT_KINDS.join(" and ")} are not both ${state}.`,
  );
}

async function showExample({ api }: DemoContext, { run, kind, cases }: Alert): Promise<void> {
  const results = await api.list<Result>(`/api/runs/${run}/results?extra=true`);
  const turn = results
    .filter((result) => cases.includes(result.case) && result.critical === (kind === "critical-failed"))
    .flatMap((result) => result.trials)
    .find(({ outcome }) => outcome === "fail")
    ?.turns.at(-1);
  if (!turn) return;
  const rows = [
    ["asked", turn.ask],
    ["reply", turn.reply?.text],
    ...turn.checks
      .filter(({ outcome }) => outcome === "fail")
      .map(({ check, expected, actual, quote }) => [check, quote ? `"${quote}": ${actual}` : `expected ${expected}`]),
  ];
  for (const [label = "", text = ""] of rows)
    printLine(`  ${applyStyle("dim", label.padEnd(8))}  ${truncateLine(text)}`);
}

/** History, fault, alert and recovery. Every figure comes from the Worker's API. */
export async function runDemoScenario(context: DemoContext): Promise<void> {
  const { faults } = context.inbox;
  await printDemoHeading(
    1,
    "The bot is healthy. Mihenk asks it a sample of cases, and learns each suite's normal range.",
  );
  for (let count = 0; count < HISTORY_RUNS; count++) await runSuitesOnce(context);

  await printDemoHeading(2, "A bad release: the bot invents prices, and no longer hands emergencies to a dentist.");
  faults.add("invented-prices").add("no-handoff");
  const firing = await runUntil(context, "firing");
  printLine();
  for (const alert of firing) {
    printLine(
      `${applyStyle("red", `● FIRING ${alert.kind.padEnd(15)}`)}  ${alert.suite}  ${truncateLine(alert.summary)}`,
    );
    if (alert.suite === context.suites[0]) await showExample(context, alert);
  }

  await printDemoHeading(3, "The release is rolled back.");
  faults.clear();
  const resolved = await runUntil(context, "resolved");
  printLine();
  for (const { kind, suite } of resolved)
    printLine(`${applyStyle("green", `✓ RESOLVED ${kind.padEnd(15)}`)}  ${suite}`);
}
