import { expect, test } from "vitest";
import { buildCaseRecord, computePassAllProbability } from "./case-record.ts";

/** One letter a run: pass, fail, error, or crash (an error that counts against the case). */
const createCells = (runs) =>
  [...runs].map((letter) => {
    const [pass, fail, error, crash] = { p: [1, 0, 0, 0], f: [0, 1, 0, 0], e: [0, 0, 1, 0], c: [0, 0, 1, 1] }[letter];
    return { hash: "hash", trials: 1, pass, fail, error, crash };
  });

test("a crash extends a failure streak", () => {
  expect(buildCaseRecord(createCells("ppfc"))).toMatchObject({ streak: { length: 2 }, flips: 1 });
});

test("an error neither ends nor extends a failure streak", () => {
  const { streak, before } = buildCaseRecord(createCells("ppfef"));
  expect([before.length, streak.length]).toEqual([2, 2]);
});

test("pass^k is the share of all draws of k trials in which each passed", () => {
  expect(computePassAllProbability({ pass: 3, decided: 4 }, 2)).toBeCloseTo(3 / 6);
  expect(computePassAllProbability({ pass: 2, decided: 9 }, 3)).toBe(0);
  expect(computePassAllProbability({ pass: 2, decided: 2 }, 3)).toBeUndefined();
});
