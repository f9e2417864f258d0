// The sampler and the detector over many runs, with outcomes scripted by the test.
import { createEmptyBaseline } from "../../src/core/detector/baseline.ts";
import { detectDrop } from "../../src/core/detector/detector.ts";
import { acceptBaseline } from "../../src/core/detector/learn.ts";
import { chooseSample } from "../../src/core/detector/sample.ts";
import { createSeededRandom } from "../../src/core/stats/random.ts";

export const createErrorOutcome = (errorKind) => ({ outcome: "error", errorKind });
export const createTargetError = () => createErrorOutcome("target");

/** The cases are c0, c1 and so on. An `answer` gets `(id, repeat, extra)` and gives "pass", "fail" or an `error`. */
export function startSuite({ size = 50, sample = 15, critical = [], minDrop = 0.03, seed = 1 } = {}) {
  const random = createSeededRandom(seed);
  let forced = new Set();
  const suite = {
    cases: Array.from({ length: size }, (_, index) => ({
      id: `c${index}`,
      hash: "h",
      critical: critical.includes(`c${index}`),
    })),
    baseline: createEmptyBaseline(),
    passing: (passProbability) => () => (random() < passProbability ? "pass" : "fail"),
    edit(ids) {
      suite.cases = suite.cases.map((testCase) =>
        ids.includes(testCase.id) ? { ...testCase, hash: `${testCase.hash}+` } : testCase,
      );
    },
    accept() {
      suite.baseline = acceptBaseline(suite.baseline);
    },
    runs: (count, answer, options) => Array.from({ length: count }, () => suite.run(answer, options)),
    /** Gives the assessment, with the ids asked, the rounds of extra trials and the rate of the planned ones. */
    run(answer = () => "pass", { only, repeat = 1 } = {}) {
      const { baseline, cases } = suite;
      const input = {
        baseline,
        cases,
        runsPerDay: 24,
        minDrop,
        observations: [],
        seed: Math.floor(random() * 2 ** 32),
      };
      const repeats = new Map();
      const askCase = ({ id, hash }, extra) => {
        const index = repeats.get(id) ?? 0;
        repeats.set(id, index + 1);
        const result = answer(id, index, extra);
        const trialResult = typeof result === "string" ? { outcome: result, errorKind: null } : result;
        input.observations.push({ case: id, hash, repeat: index, extra, ...trialResult });
      };
      const matching = cases.filter(({ id }) => only?.includes(id) ?? true);
      const planned = chooseSample({ baseline, cases: matching, size: sample, forced, seed: input.seed });
      for (const testCase of planned)
        for (let remaining = Math.max(repeat, testCase.critical ? 3 : 1); remaining > 0; remaining -= 1)
          askCase(testCase, false);
      const rate = input.observations.filter(({ outcome }) => outcome === "pass").length / input.observations.length;
      const extra = [];
      let rounds = 0;
      for (let extraIds = detectDrop(input).extraCases; extraIds.length > 0; extraIds = detectDrop(input).extraCases) {
        for (const id of extraIds)
          askCase(
            cases.find((testCase) => testCase.id === id),
            true,
          );
        extra.push(...extraIds);
        rounds += 1;
      }
      const { assessment, baseline: nextBaseline } = detectDrop(input).conclude();
      suite.baseline = nextBaseline;
      forced = new Set(assessment.broken);
      return { ...assessment, planned: planned.map(({ id }) => id), extra, rounds, rate };
    },
  };
  return suite;
}
