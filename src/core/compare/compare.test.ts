import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computePairedPValue } from "../stats/paired-test.ts";
import { compareRunResults } from "./compare.ts";

const createTally = (pass, fail) => ({ pass, fail });
const createFlips = (down, up) => [
  ...Array(down).fill([createTally(1, 0), createTally(0, 1)]),
  ...Array(up).fill([createTally(0, 1), createTally(1, 0)]),
];

test("the paired test is McNemar's with one trial a side, and Fisher's with one case", () => {
  expect(computePairedPValue(createFlips(8, 2))).toBeCloseTo((2 * (1 + 10 + 45)) / 1024, 12);
  expect(computePairedPValue([[createTally(4, 0), createTally(0, 4)]])).toBeCloseTo(2 / 70, 12);
  expect(computePairedPValue([])).toBe(1);
  expect(computePairedPValue(createFlips(5098, 4902))).toBeCloseTo(0.0512, 3);
});

test("the paired test equals an exhaustive permutation test within each case", async () => {
  const side = fc.record({ pass: fc.nat(2), fail: fc.nat(2) });
  const countSetBits = (bits) => bits.toString(2).replaceAll("0", "").length;
  const enumeratePassCounts = ([a, b]) =>
    Array.from({ length: 2 ** (a.pass + a.fail + b.pass + b.fail) }, (_, bits) => bits)
      .filter((bits) => countSetBits(bits) === b.pass + b.fail)
      .map((bits) => countSetBits(bits % 2 ** (a.pass + b.pass)));
  await fc.assert(
    fc.property(fc.array(fc.tuple(side, side), { maxLength: 3 }), (cases) => {
      const totals = cases
        .map(enumeratePassCounts)
        .reduce((sums, passCounts) => sums.flatMap((sum) => passCounts.map((passCount) => sum + passCount)), [0]);
      const observed = cases.reduce((sum, [, b]) => sum + b.pass, 0);
      const tail = Math.min(
        totals.filter((total) => total <= observed).length,
        totals.filter((total) => total >= observed).length,
      );
      expect(computePairedPValue(cases)).toBeCloseTo(Math.min(1, (2 * tail) / totals.length), 10);
    }),
    { seed: 4, numRuns: 60 },
  );
});

const OUTCOMES = { p: "pass", f: "fail", e: "error" };
/** Each case as its trials' initials; a leading "!" makes it critical. */
const createRun = (...cases) => ({
  ...{ id: "r", suite: "s", target: "t", judgeFingerprint: null, costUsd: 0 },
  results: cases.map((notation, index) => ({
    case: `c${index}`,
    critical: notation.startsWith("!"),
    outcome: null,
    trials: [...notation.replace("!", "")].map((letter) => ({
      id: "t",
      extra: false,
      outcome: OUTCOMES[letter],
      reason: null,
    })),
  })),
});

test.each([
  ["!ppp", "!ppf", "broke", "worse"],
  ["!ppf", "!fff", "broke", "worse"],
  ["!ppp", "!ppe", "unknown", "unknown"],
  ["!fff", "!ppp", "fixed", "better"],
  ["ppp", "fff", "broke", "worse"],
  ["ppp", "pff", "worse", "same"],
  ["p", "f", "worse", "same"],
  ["ppp", "eee", "unknown", "unknown"],
  ["ppp", "ppe", undefined, "same"],
])("%s to %s is %s, and the verdict is %s", (a, b, change, verdict) => {
  const comparison = compareRunResults(createRun(a), createRun(b));
  expect([comparison.changes[0]?.change, comparison.verdict]).toEqual([change, verdict]);
});

test("many single-trial changes in one direction are significant", () => {
  const [good, bad] = [createRun(..."pppppp"), createRun(..."ffffff")];
  expect([compareRunResults(good, bad).verdict, compareRunResults(bad, good).verdict]).toEqual(["worse", "better"]);
});

test("cases that only one run asked are named, and zero shared cases throws", () => {
  expect(compareRunResults(createRun("p", "f"), createRun("p"))).toMatchObject({
    compared: 1,
    onlyInA: ["c1"],
    caveats: { length: 1 },
  });
  expect(() => compareRunResults(createRun("p"), createRun())).toThrow("Zero cases");
});
