import { expect, test, vi } from "vitest";
import { memoizeByKey } from "./memoize.ts";

test("memoizeByKey caches an undefined result", () => {
  const createValue = vi.fn(() => undefined);
  const getValue = memoizeByKey(createValue);
  expect([getValue("a"), getValue("a")]).toEqual([undefined, undefined]);
  expect(createValue).toHaveBeenCalledTimes(1);
});

test("memoizeByKey clears its cache above maxSize keys", () => {
  const createValue = vi.fn((key: string) => key.toUpperCase());
  expect(["a", "b", "a", "c", "a"].map(memoizeByKey(createValue, 2))).toEqual(["A", "B", "A", "C", "A"]);
  expect(createValue.mock.calls.flat()).toEqual(["a", "b", "c", "a"]);
});
