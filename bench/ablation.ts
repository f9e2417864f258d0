// Runs a reduced detector benchmark once for each heuristic, with that heuristic turned off.
import { parseArgs } from "node:util";
import { DETECTOR_PARAMETERS, type DetectorParameters } from "../src/core/detector/parameters.ts";
import { sumValues } from "../src/core/detector/weights.ts";
import { createSeededRandom } from "../src/core/stats/random.ts";
import { FLAKY, loadRecordedBots, STEADY, VARIABLE } from "./detector/bots.ts";
import { computeMean, measureBot } from "./detector/measure.ts";
import { measureSetup, SETUPS } from "./detector/setups.ts";

type Overrides = { [Group in keyof DetectorParameters]?: Partial<DetectorParameters[Group]> };

const ABLATIONS: Record<string, Overrides> = {
  "nothing removed": {},
  "repeats while learning": { extraTrials: { maxWhileLearning: 0 } },
  "search around a broken case": { extraTrials: { searchCases: 0 } },
  "asking flaky cases again": { extraTrials: { minFlakyProbability: 2 } },
  "hints from cases with no history": { extraTrials: { hintTrials: 0 } },
  "suspicion of a halved suite": { extraTrials: { halvedLogRatio: Infinity } },
  "overrun raises the threshold": { extraTrials: { oddsPerOverrun: 0 } },
  "spent trials raise the threshold": { extraTrials: { oddsPerTrial: 0 } },
  "learning from extra trials": { history: { clearedOdds: -Infinity } },
  "first trials count at once": { history: { firstTrials: 0 } },
  "margin for a poor run": { caseRegression: { poorRunLevel: 1 } },
  "slower recovery from a small fall": { suiteShift: { smallFall: { level: 1, recoveryProbability: 0.5 } } },
  "drift of the level": { suiteShift: { driftProbability: 0 } },
  "partial breaks": { suiteShift: { partialShare: 0 } },
  "tolerance of the level": { suiteShift: { tolerance: 0 } },
  "lone breaks": { suiteShift: { loneBreakProbability: 0 } },
  "decay of the variance estimate": { suiteShift: { deviationMemory: 1 } },
  "limit of one case in a trend": { trend: { maxCaseScore: 1e9 } },
  "ignoring a stopped trend": { trend: { ongoingOdds: -Infinity } },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    worlds: { type: "string", default: "30" },
    "setup-runs": { type: "string", default: "200" },
    only: { type: "string", default: "" },
  },
});
const [path] = positionals;
if (!path) {
  console.error("Usage: node bench/ablation.ts TRIALS.json [--seed N] [--worlds N] [--setup-runs N] [--only REGEX]");
  process.exit(2);
}
const bots = [STEADY, FLAKY, VARIABLE, ...loadRecordedBots(path)];
const defaults = structuredClone(DETECTOR_PARAMETERS);
const formatPercent = (share: number): string => `${(100 * share).toFixed(1)}%`;

console.log(
  "| Without | Runs until the alert | False alerts | Extra calls, worst bot | Lone case alerts | Slides caught | Resolves unfixed | Set-ups: false alerts | Extra calls | Half breaks missed |",
);
console.log(`|${" --- |".repeat(10)}`);
for (const [name, overrides] of Object.entries(ABLATIONS)) {
  if (!new RegExp(values.only).test(name)) continue;
  for (const group of Object.keys(defaults) as (keyof DetectorParameters)[])
    Object.assign(DETECTOR_PARAMETERS[group], defaults[group], overrides[group]);
  const results = bots.map((bot) => measureBot(bot, Number(values.worlds), createSeededRandom(Number(values.seed))));
  const setups = SETUPS.flatMap((setup) =>
    (setup.bots ?? bots).map((bot) =>
      measureSetup(setup, bot, Number(values["setup-runs"]), createSeededRandom(Number(values.seed))),
    ),
  );
  const countAlerts = (figures: { quiet: { alerts: number; runs: number } }[]): string =>
    sumValues(figures.map(({ quiet }) => (quiet.alerts * quiet.runs) / 1000)).toFixed(0);
  const cells = [
    name,
    Math.exp(computeMean(results.flatMap(({ delays }) => delays.map(Math.log)))).toFixed(3),
    countAlerts(results),
    formatPercent(Math.max(...results.map(({ quiet }) => quiet.extra))),
    formatPercent(computeMean(results.map(({ singleBreakAlerts }) => singleBreakAlerts))),
    formatPercent(computeMean(results.map(({ trendsDetected }) => trendsDetected))),
    formatPercent(
      computeMean(
        results.flatMap(({ detectedTrends }) => detectedTrends.map(({ resolvedEarly }) => Number(resolvedEarly))),
      ),
    ),
    countAlerts(setups),
    formatPercent(computeMean(setups.map(({ quiet }) => quiet.extra))),
    sumValues(setups.map(({ missed }) => missed.length)),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
