import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createErrorOutcome, startSuite } from "../../../test/support/scripted-detector.ts";
import { ERROR_KINDS } from "../errors.ts";
import { assessmentSchema } from "../run/assessment.ts";
import { createSeededRandom } from "../stats/random.ts";

const share = fc.constantFrom(0, 0, 0.05, 0.3, 0.7, 1);
const phase = fc.record({
  runs: fc.integer({ min: 1, max: 5 }),
  broken: share,
  failing: share,
  errors: share,
  extraErrors: share,
  kind: fc.constantFrom(...ERROR_KINDS),
  repeat: fc.constantFrom(1, 1, 1, 2, 40),
  before: fc.constantFrom("nothing", "nothing", "accept", "edit"),
});
const lives = fc.record({
  size: fc.integer({ min: 1, max: 150 }),
  sample: fc.integer({ min: 0, max: 40 }),
  minDrop: fc.constantFrom(0, 0.03, 0.5, 1),
  history: fc.integer({ min: 0, max: 8 }),
  seed: fc.nat(),
  phases: fc.array(phase, { minLength: 1, maxLength: 5 }),
});

test("whatever happens, extra trials are bounded, assessments are sound and the baseline stays plain JSON", async () => {
  const property = fc.property(lives, ({ phases, history, ...options }) => {
    const suite = startSuite({ ...options, critical: ["c0"] });
    const random = createSeededRandom(options.seed);
    suite.runs(history);
    for (const { runs, broken, failing, errors, extraErrors, kind, repeat, before } of phases) {
      if (before === "accept") suite.accept();
      if (before === "edit") suite.edit(suite.cases.filter(() => random() < 0.6).map(({ id }) => id));
      const getOutcome = (id, _, extra) => {
        if (random() < (extra ? extraErrors : errors)) return createErrorOutcome(kind);
        return Number(id.slice(1)) < broken * options.size || random() < failing ? "fail" : "pass";
      };
      for (const run of suite.runs(runs, getOutcome, { repeat })) {
        assessmentSchema.parse(run);
        expect(run.extra.length).toBeLessThanOrEqual(run.state === "blind" && kind !== "judge" ? 0 : 220);
        expect(run.rounds).toBeLessThanOrEqual(40);
        for (const caseTrials of Map.groupBy(run.extra, (id) => id).values())
          expect(caseTrials.length).toBeLessThanOrEqual(12);
        for (const { low, expected, high } of [run.band, run.asked?.band].filter(Boolean)) {
          expect([0, low, expected, high, 1].toSorted((a, b) => a - b)).toEqual([0, low, expected, high, 1]);
        }
      }
      const stored = [suite.baseline.suite, ...suite.baseline.cases.values()];
      expect(JSON.parse(JSON.stringify(stored))).toEqual(stored);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a bot that answers each case as it always has is never a drop", async () => {
  const bots = fc.array(fc.boolean(), { minLength: 1, maxLength: 120, size: "max" });
  const property = fc.property(bots, fc.integer({ min: 1, max: 40 }), fc.nat(), (passes, sample, seed) => {
    const suite = startSuite({ size: passes.length, sample, seed });
    for (const run of suite.runs(25, (id) => (passes[Number(id.slice(1))] ? "pass" : "fail"))) {
      expect([run.state === "dropped", run.broken]).toEqual([false, []]);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test("the baseline stops growing", () => {
  const suite = startSuite({ size: 10, sample: 10 });
  suite.runs(1000, suite.passing(0.9));
  expect(JSON.stringify(suite.baseline.suite).length).toBeLessThan(2500);
  for (const history of suite.baseline.cases.values()) expect(JSON.stringify(history).length).toBeLessThan(300);
});

test("the band holds nearly every healthy run, and is wider for a bot that wobbles", () => {
  const widths = [0, 0.3].map((wobble) => {
    const suite = startSuite({ size: 100, sample: 100 });
    const random = createSeededRandom(3);
    const runs = Array.from({ length: 200 }, () => suite.run(suite.passing(0.85 + wobble * (random() - 0.5)))).slice(
      50,
    );
    expect(runs.filter(({ rate, band }) => rate < band.low).length).toBeLessThanOrEqual(4);
    return runs.at(-1).band.high - runs.at(-1).band.low;
  });
  expect(widths[1]).toBeGreaterThan(1.5 * widths[0]);
});
