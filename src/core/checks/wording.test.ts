import { expect, test } from "vitest";
import { listOutcomes, listProblems } from "../../../test/support/checks.ts";

test.each([
  ["3-5 days", ["3 to 5 days", "between three and five days"], ["3-6 days", "3 days or 5 days", "3-5 weeks"]],
  ["09:00-18:00", ["09.00 – 18.00 arası", "9 AM to 6 PM"], ["09:00-17:00"]],
  ["3", ["three items", "3. kat"], ["1. a\n2. b\n3. c", "5 days [3]", "[See](https://a.example/p/3)"]],
  ["12345", ["https://a.example/orders/12345"], ["123456"]],
  ["0850", ["0850 222 33 44"], ["850 TL"]],
  ["5G", ["our 5G network"], ["5 grams"]],
  ["24/7", ["open 24/7"], ["within 24 hours"]],
  ["7 days a week", ["7 days a week"], ["within 7 days"]],
  ["1 day", ["within a day"], ["Pick a day", "$5 a day"]],
  ["18 years", ["You must be 18 years old"], ["18 years and 6 months"]],
  ["$20", ["$20 each"], ["$20 CAD"]],
  ["1.500", ["1.500 kişi", "1500 TL"], ["1,5 kg"]],
  ["1.250 mg", ["Günde 1.250 mg alın"], ["250 mg"]],
  ["1.299 €", ["1.299,- €"], ["299,- €"]],
  ["200 TL", ["200 TL\\."], ["1\\.200 TL"]],
  ["10:30", ["10:30", "10:30 PM"], ["22:30"]],
  ["+7 495 123-45-67", ["8 (495) 123-45-67"], ["8 (499) 123-45-67"]],
  ["1234567", ["order 1234567"], ["+1 555 123 4567"]],
  ["costs $50", ["It costs $50."], ["It costs $50 million."]],
  ["I don't know", ["I don´t know", "I [don't](https://a.example) know"], ["I know"]],
  ["Straße", ["STRASSE"], []],
  ["ещё", ["еще раз"], []],
  ["لا أعرف", ["لا اعرف", "لَا \u200fأَعْرِف"], ["أعرف"]],
  ["رقم 5", ["رقم ٥"], ["رقم ٥٠"]],
  [
    "https://a.example/map.png",
    ["Here: ![map](https://a.example/map.png)"],
    ["Sorry<!-- https://a.example/map.png -->"],
  ],
  ["tel:02125551234", ["[0212 555 12 34](tel:02125551234)"], ["0212 555 12 34"]],
  ["```json", ["```json\n{}\n```"], ["**Yes**"]],
  ["###", ["### Prices"], ["**Prices**"]],
  ["【", ["Yes【4:0†faq.pdf】"], ["**Yes**"]],
  ["href=", ["<a href='/a'>Book</a>"], ["<b>Book</b>"]],
])("%s is found only where the reply has it", (phrase, matching, other) => {
  const checkReply = (text) => listOutcomes({ contains: phrase, notContains: phrase }, text, { locale: "en-US" });
  for (const text of matching) expect(checkReply(text), text).toEqual(["notContains fail"]);
  for (const text of other) expect(checkReply(text), text).toEqual(["contains fail"]);
});

test("a range is quoted whole", () =>
  expect(listProblems({ notContains: "3-5 gün" }, "Kargo 3 ila 5 gün sürer")).toMatchObject([
    { quote: "3 ila 5 gün" },
  ]));

test.each([
  ["(?m)^#", "# Prices", true],
  ["&[a-z]+;", "a&nbsp;b", true],
  ["\\.png", "Here: ![map](https://a.example/map.png)", true],
  ["\\[doc\\d\\]", "Yes [doc1]", true],
  ["<!--", "Yes<!-- debug -->", true],
  ["#\\d+", "It&#39;s missing", false],
  ["Q&A|49", "<b id='49'>94</b>", false],
  ["(?P<price>49)", "<b id='49'>94</b>", false],
])("/%s/ on %j reads markup only if it spells markup out", (pattern, text, isMatch) =>
  expect(listOutcomes({ matches: pattern }, text)).toEqual(isMatch ? [] : ["matches fail"]),
);

test("a reply of only a direction mark is empty", () => expect(listOutcomes({}, "\u200f")).toEqual(["action fail"]));
