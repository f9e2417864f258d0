import { supportedLanguages, toISO2 } from "tinyld/light";
import { expect, test } from "vitest";
import { DETECTABLE_LANGUAGES } from "./language.ts";

test("DETECTABLE_LANGUAGES lists the languages that tinyld supports", () => {
  expect(DETECTABLE_LANGUAGES).toEqual(supportedLanguages.map(toISO2).sort());
});
