import * as fc from "fast-check";
import { expect, test } from "vitest";
import { groupResults, summarizeTrials } from "./summary.ts";

const createTrial = (id, outcome, fields = {}) => ({
  case: id,
  outcome,
  critical: false,
  extra: false,
  judged: null,
  latencyMs: 1,
  ...fields,
});

test.each([
  [true, "pass pass fail", "fail"],
  [true, "pass pass error", "error"],
  [true, "error fail pass", "fail"],
  [false, "pass pass fail", "pass"],
  [false, "pass fail", "fail"],
  [false, "pass error", "error"],
])("critical: %s with trials %s is a %s", (critical, outcomes, outcome) => {
  expect(groupResults(outcomes.split(" ").map((item) => createTrial("a", item, { critical })))[0].outcome).toBe(
    outcome,
  );
});

test("judge errors stay in the denominator and show as coverage", () => {
  const trials = Array.from({ length: 10 }, (_, index) =>
    index < 5
      ? createTrial(`c${index}`, "pass", { judged: true })
      : createTrial(`c${index}`, "error", { judged: false, errorKind: "judge" }),
  );
  expect(summarizeTrials(trials)).toMatchObject({
    counts: { planned: 10, pass: 5, fail: 0, error: 5 },
    passRate: 0.5,
    coverage: 0.5,
    judgeCoverage: 0.5,
  });
});

test("zero cases is never a full pass rate", () => {
  expect(summarizeTrials([])).toMatchObject({ passRate: 0, coverage: 0 });
});

test("every planned case has one outcome, and extra trials change no count", async () => {
  const createTrials = (extra) =>
    fc.array(
      fc
        .tuple(fc.nat(9), fc.constantFrom("pass", "fail", "error"))
        .map(([id, outcome]) => createTrial(`c${id}`, outcome, { critical: id < 3, extra })),
    );
  await fc.assert(
    fc.property(createTrials(false), createTrials(true), (planned, extra) => {
      const { counts } = summarizeTrials([...planned, ...extra]);
      expect(counts.pass + counts.fail + counts.error).toBe(new Set(planned.map((item) => item.case)).size);
      expect(counts).toEqual(summarizeTrials(planned).counts);
    }),
    { seed: 1 },
  );
});
