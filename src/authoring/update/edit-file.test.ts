import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readYaml } from "../../core/config/yaml.ts";
import { readCsv } from "../load/csv.ts";
import { editCaseFile, isWritable } from "./edit-file.ts";

const readYamlPhrases = (text) => [readYaml("a.yaml", text).data.contains].flat();
const readCsvPhrases = (text) => readCsv("a.csv", text).data[0].expect.contains;

const words = fc.constantFrom("", "from ", 'a 27" screen for ', "it's ", "a\\b ");
const value = fc.stringMatching(/^[%@$₺+]?\d{1,3}([,.:/ -]\d{2,3}){0,2}( TL)?$/).filter(isWritable);

test.each([
  ["a.yaml", (phrase) => `contains: [${phrase}, other] # OLD\r\n`, readYamlPhrases],
  ["a.yaml", (phrase) => `contains:\n  - ${phrase}\n  - other\n`, readYamlPhrases],
  ["a.yaml", (phrase) => `contains: [${JSON.stringify(phrase)}, other]`, readYamlPhrases],
  ["a.csv", (phrase) => `"A title\nid,ask,contains,contains 2\r\na,"Hi, ""you""",${phrase},other\r\n`, readCsvPhrases],
  ["a.csv", (phrase) => `id,ask,contains\na,Hi,"${phrase.replaceAll('"', '""')}\nother"`, readCsvPhrases],
  ["a.csv", (phrase) => `id;ask;contains\na;Hi;${phrase} | other`, readCsvPhrases],
])("layout %# of %s loads as the phrase with its new value", (file, createText, readPhrases) => {
  const property = fc.property(words, value, (prefix, newValue) => {
    const text = createText(`${prefix}OLD each`);
    const start = text.indexOf("OLD");
    const edited = editCaseFile(file, text, [{ start, end: start + 3, text: newValue }]);
    expect(readPhrases(edited)).toEqual([`${prefix}${newValue} each`, "other"]);
  });
  fc.assert(property, { seed: 1 });
});
