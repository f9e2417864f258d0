// Measures the pass-rate alert on simulated bots, beside a tuned band and a tuned CUSUM.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { createSeededRandom } from "../src/core/stats/random.ts";
import { FLAKY, loadRecordedBots, STEADY, VARIABLE } from "./detector/bots.ts";
import { renderChart } from "./detector/chart.ts";
import { measureBot } from "./detector/measure.ts";
import { formatBotTables, formatSetupTable, formatTargetTable, listCells } from "./detector/report.ts";
import { measureRules } from "./detector/rules.ts";
import { measureSetup, SETUPS } from "./detector/setups.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "60317" },
    worlds: { type: "string", default: "400" },
    "setup-runs": { type: "string", default: "20000" },
    chart: { type: "string" },
  },
});
const [path] = positionals;
const [seed, worlds, setupRuns] = [Number(values.seed), Number(values.worlds), Number(values["setup-runs"])];
if (!path || !Number.isInteger(seed) || !(worlds >= 1 && setupRuns >= 1)) {
  console.error(
    "Usage: node bench/detector.ts TRIALS.json [--seed N] [--worlds N] [--setup-runs N] [--chart FILE.svg]",
  );
  process.exit(2);
}

const random = createSeededRandom(seed);
const bots = [STEADY, FLAKY, VARIABLE, ...loadRecordedBots(path)];
const results = bots.map((bot) => {
  console.error(bot.name);
  return { name: bot.name, ...measureBot(bot, worlds, random), ...measureRules(bot, worlds, random) };
});
console.log(formatBotTables(results));
if (values.chart) writeFileSync(values.chart, renderChart(listCells(results)));

const setups = SETUPS.map((setup) => {
  console.error(setup.name);
  const setupBots = setup.bots ?? bots;
  return {
    name: setup.name,
    bots: setupBots.map((bot) => ({
      name: bot.name,
      ...measureSetup(setup, bot, setupRuns / setupBots.length, random),
    })),
  };
});
console.log(formatSetupTable(setups));
console.log(formatTargetTable(results, setups));
