import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeAgreement } from "./agreement.ts";
import { computeDrift, updateCalibrationReference } from "./drift.ts";

test("kappa equals its textbook form, with errors left out", async () => {
  const pair = fc.record({ label: fc.constantFrom("pass", "fail"), outcome: fc.constantFrom("pass", "fail", "error") });
  await fc.assert(
    fc.property(fc.array(pair, { maxLength: 40 }), (pairs) => {
      const judged = pairs.filter(({ outcome }) => outcome !== "error");
      const getFraction = (predicate) => judged.filter(predicate).length / judged.length;
      const [labelled, passed] = [
        getFraction((entry) => entry.label === "pass"),
        getFraction((entry) => entry.outcome === "pass"),
      ];
      const expectedAgreement = labelled * passed + (1 - labelled) * (1 - passed);
      const kappa =
        (getFraction((entry) => entry.label === entry.outcome) - expectedAgreement) / (1 - expectedAgreement);
      expect(computeAgreement(pairs)).toMatchObject({
        kappa: Number.isNaN(kappa) ? null : expect.closeTo(kappa, 10),
        errors: pairs.length - judged.length,
      });
    }),
    { seed: 4 },
  );
});

/** Examples labelled pass, of which the first `wrongCount` are judged fail. */
const createEvaluations = (count, wrongCount, prefix = "e") =>
  Array.from({ length: count }, (_, index) => ({
    example: prefix + index,
    hash: prefix + index,
    label: "pass",
    outcome: index < wrongCount ? "fail" : "pass",
  }));

test.each([
  [40, 1, false],
  [40, 3, false],
  [40, 4, true],
  [200, 6, true],
  [5, 1, false],
  [5, 2, true],
])("of %i examples, losing %i is drift: %s", (count, wrongCount, worse) => {
  expect(
    computeDrift(
      updateCalibrationReference(undefined, "a", createEvaluations(count, 0)),
      createEvaluations(count, wrongCount),
    ).worse,
  ).toBe(worse);
});

test("new labels that the judge gets wrong are not drift", () => {
  const reference = updateCalibrationReference(undefined, "a", createEvaluations(10, 0));
  expect(computeDrift(reference, [...createEvaluations(10, 0), ...createEvaluations(10, 10, "new")])).toMatchObject({
    worse: false,
    compared: 10,
  });
});

test("small losses add up, even across judges", () => {
  const reference = updateCalibrationReference(
    updateCalibrationReference(undefined, "a", createEvaluations(40, 0)),
    "b",
    createEvaluations(40, 3),
  );
  expect(computeDrift(reference, createEvaluations(40, 5)).worse).toBe(true);
});
