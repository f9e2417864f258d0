import { expect, test } from "vitest";
import { formatAlertRate } from "./wording.ts";

const createBand = (low, high) => ({ low, expected: (low + high) / 2, high });
const sample = { passRate: 0.9, pass: 9, planned: 10, band: createBand(0.8, 1) };
const asked = { trials: 90, rate: 0.8, band: createBand(0.9, 1) };

test.each([
  [1, "With confirming trials: 80% of 90"],
  [9, "Over the last 9 runs: 80% of 90"],
])("a drop that was found in %i runs says where its figure comes from", (runs, text) => {
  expect(formatAlertRate({ ...sample, asked: { ...asked, runs } })).toContain(text);
});

test("a band that holds every rate is left out", () => {
  expect(formatAlertRate({ ...sample, band: createBand(0, 1) })).toBe("Pass rate 90% (9 of 10)");
});
