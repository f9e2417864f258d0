import { expect, test } from "vitest";
import { applySuffixHarmony } from "./turkish-suffix.ts";

const FORMS = {
  Ocak: "ta tan taki a ı ın tır tı la",
  Eylül: "de den deki e ü ün dür dü le",
  Temmuz: "da dan daki a u un dur du la",
  Salı: "da dan daki ya yı nın dır ydı yla",
  2027: "de den deki ye yi nin dir ydi yle",
  2030: "da dan daki a u un dur du la",
  2040: "ta tan taki a ı ın tır tı la",
  "2027-02-04": "te ten teki e ü ün tür tü le",
};

test.each(Object.entries(FORMS))("a suffix taken from any word is harmonized with %s", (word, forms) => {
  for (const others of Object.values(FORMS)) {
    const harmonized = others
      .split(" ")
      .map((suffix) => applySuffixHarmony(word, `'${suffix}`, { turkish: true }).slice(word.length + 1));
    expect(harmonized.join(" ")).toBe(forms);
  }
});
