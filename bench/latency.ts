// False `latency-regressed` notices over healthy months, and runs until one after a doubling: node bench/latency.ts [SEED] [MONTHS]
import type { CaseBaseline } from "../src/core/detector/baseline.ts";
import { assessLatency } from "../src/core/health/latency.ts";
import type { LatencyState } from "../src/core/health/state.ts";
import { createSeededRandom, type Random } from "../src/core/stats/random.ts";
import { DAY_MS } from "../src/core/time.ts";
import { SCHEDULES, type Schedule } from "./pager/healthy-world.ts";

const [CASE_COUNT, MONTH_COUNT, MONTH_DAYS, MAX_DELAY_RUNS] = [97, Number(process.argv[3] ?? 200), 30, 20];
/** Standard deviations of the logarithm, and the share of replies that stall for 2 to 20 times as long. */
const NOISE = { betweenCases: 0.5, betweenReplies: 0.3, betweenRuns: 0.08, stallShare: 0.05 };
/** The factor on all latencies at each time of the day, from 0 to 1. */
const DAY_PROFILES: Record<string, (dayShare: number) => number> = {
  "a wave from 0.7× to 1.4×": (dayShare) => Math.exp(0.35 * Math.sin(2 * Math.PI * dayShare)),
  "1.4× in office hours": (dayShare) => (dayShare >= 9 / 24 && dayShare < 18 / 24 ? 1.4 : 1),
};

const drawNormal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Returns a function that makes the next run, with all latencies times `factor`, and says whether it is regressed. */
function createSuite(
  { sample = CASE_COUNT, runsPerDay }: Schedule,
  getDayFactor: (dayShare: number) => number,
  random: Random,
): (factor: number) => boolean {
  const medians = Array.from({ length: CASE_COUNT }, () => 1200 * Math.exp(NOISE.betweenCases * drawNormal(random)));
  const histories = new Map<string, CaseBaseline>(
    medians.map((_, index) => [`${index}`, { hash: "", sampledIn: 0, settled: [0, 0], held: [] }]),
  );
  let state: LatencyState | undefined;
  let [now, askedCount] = [random() * DAY_MS, 0];
  return (factor) => {
    now += DAY_MS / runsPerDay;
    const runFactor = factor * getDayFactor((now % DAY_MS) / DAY_MS) * Math.exp(NOISE.betweenRuns * drawNormal(random));
    const trials = Array.from({ length: sample }, () => {
      const index = askedCount++ % CASE_COUNT;
      const stall = random() < NOISE.stallShare ? 2 * 10 ** random() : 1;
      const latencyMs = (medians[index] ?? 0) * runFactor * stall * Math.exp(NOISE.betweenReplies * drawNormal(random));
      return { case: `${index}`, extra: false, outcome: "pass" as const, latencyMs, signals: {} };
    });
    state = assessLatency({ trials, runsPerDay, now }, "total", histories, state).state;
    return state?.isRegressed === true;
  };
}

const random = createSeededRandom(Number(process.argv[2] ?? 9151));
console.log(
  "| Schedule | Through the day | False notices a month | Doubling: mean runs | Within two runs |\n| --- | --- | --- | --- | --- |",
);
for (const schedule of SCHEDULES) {
  for (const [name, getDayFactor] of Object.entries(DAY_PROFILES)) {
    let noticeCount = 0;
    const delays = Array.from({ length: MONTH_COUNT }, () => {
      const runNext = createSuite(schedule, getDayFactor, random);
      let wasRegressed = false;
      for (let run = 0; run < MONTH_DAYS * schedule.runsPerDay; run += 1) {
        const isRegressed = runNext(1);
        noticeCount += Number(isRegressed && !wasRegressed);
        wasRegressed = isRegressed;
      }
      let delay = 1;
      while (delay < MAX_DELAY_RUNS && !runNext(2)) delay += 1;
      return delay;
    });
    const meanDelay = delays.reduce((sum, delay) => sum + delay) / MONTH_COUNT;
    const withinTwo = (100 * delays.filter((delay) => delay <= 2).length) / MONTH_COUNT;
    console.log(
      `| ${schedule.name} | ${name} | ${(noticeCount / MONTH_COUNT).toFixed(3)} | ${meanDelay.toFixed(2)} | ${withinTwo.toFixed(1)}% |`,
    );
  }
}
