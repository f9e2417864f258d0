import { expect, test } from "vitest";
import { buildCldrData } from "../../../../scripts/generate-cldr.mjs";
import cldr from "./cldr.json" with { type: "json" };

// Another CLDR version has other words, and the committed data stays valid until it is generated again.
test.skipIf(process.versions.cldr !== cldr.cldrVersion)("cldr.json is the output of scripts/generate-cldr.mjs", () => {
  expect(cldr).toEqual(buildCldrData());
});
