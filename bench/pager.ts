// Measures false pages over healthy months, and the delay until each kind of fault is reported.
import { parseArgs } from "node:util";
import { sumValues } from "../src/core/detector/weights.ts";
import { createSeededRandom } from "../src/core/stats/random.ts";
import { FLAKY, loadRecordedBots, STEADY, VARIABLE } from "./detector/bots.ts";
import { computeMean, HISTORY_RUNS } from "./detector/measure.ts";
import { type Detection, FAULTS, measureDetection } from "./pager/faults.ts";
import { createMonthCounts, simulateHealthyMonth } from "./pager/healthy-month.ts";
import { copyWorld, createWorld, HOURLY, runWorld, SCHEDULES } from "./pager/healthy-world.ts";
import { acceptBaseline } from "./pager/monitor.ts";
import { printHeader, printRow } from "./support/table.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "70411" },
    months: { type: "string", default: "200" },
    worlds: { type: "string", default: "200" },
    only: { type: "string", default: "" },
  },
});
const [path] = positionals;
const [seed, monthCount, worldCount] = [Number(values.seed), Number(values.months), Number(values.worlds)];
if (!path || ![seed, monthCount, worldCount].every(Number.isInteger)) {
  console.error("Usage: node bench/pager.ts TRIALS.json [--seed N] [--months N] [--worlds N] [--only REGEX]");
  process.exit(2);
}
const bots = [STEADY, FLAKY, VARIABLE, ...loadRecordedBots(path)];
const isSelected = (name: string): boolean => new RegExp(values.only).test(name);

function formatPerMonth(totals: Map<string, number>): string {
  const byKind = [...totals].map(([kind, total]) => `${kind} ${total}`).join(", ");
  return `${(sumValues([...totals.values()]) / monthCount).toFixed(3)}${byKind && ` (${byKind})`}`;
}

if (monthCount > 0)
  printHeader("Schedule", "Bot", "Pages a month (totals)", "Untrue notices a month (totals)", "Extra bot calls");
for (const [scheduleIndex, schedule] of monthCount > 0 ? SCHEDULES.entries() : []) {
  for (const [botIndex, bot] of bots.entries()) {
    if (!isSelected(`${schedule.name} ${bot.name}`)) continue;
    // Each cell has its own seed, so that `--only` gives the same figures as a whole run.
    const random = createSeededRandom(seed + 1000 * (bots.length * scheduleIndex + botIndex));
    const counts = createMonthCounts();
    for (let month = 0; month < monthCount; month += 1) simulateHealthyMonth(bot, schedule, random, counts);
    const extraCalls = `${(100 * (counts.calls / counts.plannedCalls - 1)).toFixed(1)}%`;
    printRow(schedule.name, bot.name, formatPerMonth(counts.pages), formatPerMonth(counts.untrueNotices), extraCalls);
  }
}

const faults = worldCount > 0 ? FAULTS.filter(({ name }) => isSelected(`fault ${name}`)) : [];
const random = createSeededRandom(seed);
const detectionsByBot = bots.map((bot) =>
  Array.from({ length: faults.length > 0 ? worldCount : 0 }, () => {
    const world = createWorld(bot, HOURLY, random);
    for (let run = 0; run < HISTORY_RUNS; run += 1) {
      if (run === HOURLY.runsPerDay) acceptBaseline(world.monitor);
      runWorld(world, random);
    }
    return faults.map((fault) => measureDetection(copyWorld(world), fault, random));
  }),
);
if (faults.length > 0)
  printHeader("Fault", "Mean runs, by bot", "Within two runs", "Slowest page after the first error");
for (const [index, { name }] of faults.entries()) {
  const byBot = detectionsByBot.map((worlds) => worlds.map((detections) => detections[index] as Detection));
  const meanRuns = byBot.map((detections) => computeMean(detections.map(({ runCount }) => runCount)).toFixed(2));
  const withinTwo = computeMean(byBot.flat().map(({ runCount }) => Number(runCount <= 2)));
  const slowest = Math.max(...byBot.flat().map(({ secondsAfterError }) => secondsAfterError));
  printRow(
    name,
    meanRuns.join(" / "),
    `${(100 * withinTwo).toFixed(1)}%`,
    name.includes("outage") ? `${slowest.toFixed(0)} s` : "",
  );
}
