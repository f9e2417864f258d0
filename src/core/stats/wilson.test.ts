import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeWilsonInterval } from "./wilson.ts";

test("4 of 4 shows only about 51%", () => {
  expect(computeWilsonInterval(4, 4)).toEqual({ low: expect.closeTo(0.5101, 4), high: 1 });
});

test("the interval holds the rate, keeps a width, mirrors, and narrows with more trials", async () => {
  await fc.assert(
    fc.property(fc.nat(500), fc.nat(500), (passes, fails) => {
      const total = passes + fails;
      fc.pre(total > 0);
      const { low, high } = computeWilsonInterval(passes, total);
      const more = computeWilsonInterval(4 * passes, 4 * total);
      expect(low).toBeLessThanOrEqual(passes / total);
      expect(high).toBeGreaterThanOrEqual(passes / total);
      expect(computeWilsonInterval(fails, total).low).toBeCloseTo(1 - high, 9);
      expect(more.high - more.low).toBeGreaterThan(0);
      expect(more.high - more.low).toBeLessThan(high - low);
    }),
    { seed: 1 },
  );
});
