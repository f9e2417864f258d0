// Compares probes with hourly runs: calls and false pages over healthy months, and minutes until each fault is paged.
import { parseArgs } from "node:util";
import { sumValues } from "../src/core/detector/weights.ts";
import { createSeededRandom } from "../src/core/stats/random.ts";
import { DAY_MS, MINUTE_MS } from "../src/core/time.ts";
import { type Bot, FLAKY, loadRecordedBots, STEADY, VARIABLE } from "./detector/bots.ts";
import { computeMean } from "./detector/measure.ts";
import { measureRules } from "./detector/rules.ts";
import { CASES } from "./detector/world.ts";
import { createMonthCounts, DAYS, type MonthCounts, simulateHealthyMonth } from "./pager/healthy-month.ts";
import { HOURLY, type Schedule } from "./pager/healthy-world.ts";
import { createLearnedTimeline, measureFaults, TIMED_FAULTS } from "./pager/timed-faults.ts";
import { printHeader, printRow } from "./support/table.ts";

/** What `mihenk init` writes. */
const PROBES: Schedule = {
  name: "probes",
  sample: 20,
  runsPerDay: 2,
  probeIntervalMs: 2 * MINUTE_MS,
};
const STARTS_PER_WORLD = 8;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "48109" },
    months: { type: "string", default: "60" },
    worlds: { type: "string", default: "50" },
    only: { type: "string", default: "" },
  },
});
const [path] = positionals;
const [seed, monthCount, worldCount] = [Number(values.seed), Number(values.months), Number(values.worlds)];
if (!path || ![seed, monthCount, worldCount].every((value) => Number.isInteger(value) && value > 0)) {
  console.error("Usage: node bench/probes.ts TRIALS.json [--seed N] [--months N] [--worlds N] [--only REGEX]");
  process.exit(2);
}

/** Both schedules get the same bots, and each cell its own seed, so that `--only` gives the figures of a whole run. */
const createCellRandom = (botIndex: number, index: number): (() => number) =>
  createSeededRandom(seed + 1_000_003 * botIndex + 101 * index);

function measureMonths(bot: Bot, botIndex: number, schedule: Schedule): MonthCounts {
  const counts = createMonthCounts();
  for (let month = 0; month < monthCount; month += 1)
    simulateHealthyMonth(bot, schedule, createCellRandom(botIndex, month), counts);
  return counts;
}

/** By fault, the minutes of each start. The starts of one world are spread over a day. */
function measureDelays(bot: Bot, botIndex: number, schedule: Schedule): number[][] {
  const rows = Array.from({ length: worldCount }, (_, worldIndex) => {
    const worldRandom = createCellRandom(botIndex, -1 - worldIndex);
    const random = createSeededRandom(Math.floor(worldRandom() * 2 ** 32));
    const timeline = createLearnedTimeline(bot, schedule, worldRandom, random);
    return Array.from({ length: STARTS_PER_WORLD }, (_, start) =>
      measureFaults(timeline, ((start + worldRandom()) * DAY_MS) / STARTS_PER_WORLD, random),
    );
  }).flat();
  return TIMED_FAULTS.map((_, index) => rows.map((row) => row[index] as number));
}

const formatPerDay = (total: number): string => (total / monthCount / DAYS).toFixed(0);
const formatPerMonth = (totals: Map<string, number>): string =>
  (sumValues([...totals.values()]) / monthCount).toFixed(2);

const bots = [...[STEADY, FLAKY, VARIABLE, ...loadRecordedBots(path)].entries()].filter(([, { name }]) =>
  new RegExp(values.only).test(name),
);
printHeader(
  "Hourly / probes",
  "Bot calls a day",
  "Judge calls a day",
  "False pages a month",
  "Untrue notices a month",
  "Runs started by probes a month",
);
const callsPerDay = bots.map(([botIndex, bot]) => {
  const both = [HOURLY, PROBES].map((schedule) => measureMonths(bot, botIndex, schedule));
  const formatBoth = (format: (counts: MonthCounts) => string): string => both.map(format).join(" / ");
  printRow(
    bot.name,
    formatBoth(({ calls }) => formatPerDay(calls)),
    formatBoth(({ judgeCalls }) => formatPerDay(judgeCalls)),
    formatBoth(({ pages }) => formatPerMonth(pages)),
    formatBoth(({ untrueNotices }) => formatPerMonth(untrueNotices)),
    formatBoth(({ probeRuns }) => formatPerMonth(probeRuns)),
  );
  return (both[0]?.calls ?? 0) / monthCount / DAYS;
});

printHeader("Minutes: hourly CUSUM / hourly / probes / limit", ...TIMED_FAULTS.map(({ name }) => name));
const cells = bots.flatMap(([botIndex, bot], row) => {
  const [hourly = [], probes = []] = [HOURLY, PROBES].map((schedule) => measureDelays(bot, botIndex, schedule));
  const random = createCellRandom(botIndex, monthCount);
  const { cusum } = measureRules(
    bot,
    4 * worldCount,
    random,
    TIMED_FAULTS.map(({ fault }) => fault),
  );
  const reliableCount =
    CASES * computeMean(Array.from({ length: 10_000 }, () => Number(bot.samplePassProbability(random) > 0.9)));
  const minutesPerCall = DAY_MS / MINUTE_MS / (callsPerDay[row] as number);
  const botCells = TIMED_FAULTS.map(({ name, countCallsToEvidence, waitMs = 0 }, index) => ({
    name,
    cusum: 60 * (cusum[index] as number) - 30,
    hourly: computeMean(hourly[index] as number[]),
    probes: computeMean(probes[index] as number[]),
    limit: (countCallsToEvidence(reliableCount) - 0.5) * minutesPerCall + waitMs / MINUTE_MS,
    slowest: Math.max(...(probes[index] as number[])),
  }));
  const formatMinutes = (minutes: number): string => minutes.toFixed(minutes < 10 ? 1 : 0);
  printRow(
    bot.name,
    ...botCells.map((cell) => [cell.cusum, cell.hourly, cell.probes, cell.limit].map(formatMinutes).join(" / ")),
  );
  return botCells;
});
const ratios = cells.map(({ hourly, probes }) => hourly / probes);
const slowestOutage = Math.max(...cells.filter(({ name }) => name === "dead bot").map(({ slowest }) => slowest));
console.log(
  `\nProbes page ${Math.exp(computeMean(ratios.map(Math.log))).toFixed(2)}× sooner as a geometric mean, and ${Math.min(...ratios).toFixed(2)}× in the worst cell.`,
  `The slowest page for a dead bot took ${slowestOutage.toFixed(1)} minutes.`,
);
