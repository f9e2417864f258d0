import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeMedian, computeTrimmedMean } from "../stats/median.ts";
import { HOUR_MS } from "../time.ts";
import { assessLatency } from "./latency.ts";

/** Whether each hourly run is regressed. `getTimes(run)` gives the total and the first-token time of every case. */
function listRegressions(metric, runCount, getTimes) {
  const histories = new Map(["a", "b", "c"].map((id) => [id, {}]));
  const states = [];
  return Array.from({ length: runCount }, (_, run) => {
    const [latencyMs, firstTokenMs] = getTimes(run);
    const trials = [...histories.keys()].map((id) => ({
      case: id,
      outcome: "pass",
      latencyMs,
      signals: { firstTokenMs },
    }));
    states.push(assessLatency({ trials, runsPerDay: 24, now: run * HOUR_MS }, metric, histories, states.at(-1)).state);
    return states.at(-1)?.isRegressed === true;
  });
}

test("a late first token is found although the total time hardly moves", () => {
  const getTimes = (run) => (run < 10 ? [8000, 600] : [8600, 1200]);
  expect(listRegressions("firstToken", 12, getTimes).indexOf(true)).toBe(11);
  expect(listRegressions("total", 12, getTimes)).not.toContain(true);
});

test("a doubling is found in its second run at any hour of a daily cycle, and the cycle alone never is", () =>
  fc.assert(
    fc.property(fc.integer({ min: 72, max: 96 }), fc.integer({ min: 800, max: 20_000 }), (startRun, baseMs) => {
      const getTimes = (run) => [baseMs * Math.exp(0.4 * Math.sin((run * Math.PI) / 12)) * (run < startRun ? 1 : 2)];
      expect(listRegressions("total", startRun + 2, getTimes).indexOf(true)).toBe(startRun + 1);
    }),
    { seed: 15, numRuns: 30 },
  ));

test("the trimmed mean lies within the values, and ignores one outlier", () =>
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 2 }), (values) => {
      for (const average of [computeTrimmedMean([...values, 1e9]), computeMedian([...values, 1e9])]) {
        expect(average).toBeGreaterThanOrEqual(Math.min(...values));
        expect(average).toBeLessThanOrEqual(Math.max(...values));
      }
    }),
    { seed: 15 },
  ));
