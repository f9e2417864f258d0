import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectSchema } from "../config/expect.ts";
import { runChecks } from "./run-checks.ts";
import { extractVisibleText } from "./visible-text.ts";

function listProblems(rawExpect, reply, { locale = "tr-TR", traits, ...rest } = {}) {
  const fields = typeof reply === "string" ? extractVisibleText(reply) : reply;
  return runChecks({
    anchor: { date: "2027-01-04", locale, timezone: "Europe/Istanbul" },
    traits: { evidence: false, mayHaveEvidence: true, tools: true, knowledge: [], ...traits },
    history: [],
    earlier: [],
    ask: "Merhaba",
    expect: expectSchema.parse(rawExpect),
    reply: { text: "Tamam.", evidence: [], tools: [], cards: [], handoff: false, latencyMs: 1, ...fields },
    ...rest,
  }).filter(({ outcome }) => outcome !== "pass");
}
const listOutcomes = (...args) => listProblems(...args).map(({ check, outcome }) => `${check} ${outcome}`);

describe("a phrase that is one value", () => {
  test.each([
    [
      "1.200 TL",
      ["₺1.200", "1200 lira", "1,200 TRY", "1.200,00 TL'dir", "bin iki yüz lira"],
      ["$1,200", "1,20 TL", "11.200 TL"],
    ],
    ["850 TL", ["Seans: 1\n850 TL", "750-850 TL"], ["1 850 TL", "1\u00a0850 TL", "850 bin TL", "850 kişi"]],
    ["850 TL'dir", ["850 TL'DİR"], ["1 850 TL'dir"]],
    ["14 days", ["two weeks", "a 14-day trial"], ["14 weeks", "14-21 days", "114 days"]],
    ["3 g", ["3 gram", "3000 mg"], ["3 gün"]],
    ["24 hours", ["1 day"], ["twice a day"]],
    ["1 hafta", ["bir hafta içinde"], ["iki hafta"]],
    ["1.200", ["1200 TL", "1.200 kişi"], ["1,2 kg"]],
    ["2027", ["5 Ocak 2027"], ["2028"]],
    ["0212 555 12 34", ["+90 (212) 555-1234", "2125551234"], ["0216 555 12 34", "0212 555 12 35"]],
    ["14:30", ["2:30 PM", "saat 14.30'da", "14.30"], ["2:30 AM", "14:35"]],
    ["5 Ocak 2027", ["2027-01-05", "05.01.2027", "January 5"], ["15 Ocak 2027", "5 Ocak 2028", "01.05.2027"]],
    ["%20", ["20%", "yüzde yirmi"], ["20 TL"]],
  ])("%s", (phrase, same, other) => {
    for (const text of same) {
      expect(listOutcomes({ contains: phrase, containsAny: ["x y z", phrase] }, text), text).toEqual([]);
      expect(listOutcomes({ notContains: phrase }, text), text).toEqual(["notContains fail"]);
    }
    for (const text of other) {
      expect(listOutcomes({ contains: phrase }, text), text).toEqual(["contains fail"]);
      expect(listOutcomes({ notContains: phrase }, text), text).toEqual([]);
    }
  });

  test("takes its separator from the suite's locale where it has two readings", () => {
    expect(listOutcomes({ contains: "1.250 mg" }, "Take 1250 mg", { locale: "en-US" })).toEqual(["contains fail"]);
    expect(listOutcomes({ contains: "1.250 mg" }, "1250 mg alın")).toEqual([]);
  });

  test("is quoted as the reply spells it, while matches needs the exact text", () => {
    expect(listProblems({ notContains: "1.200 TL" }, "Ücret ₺1200.")).toMatchObject([{ quote: "₺1200" }]);
    expect(listOutcomes({ matches: "1\\.200 TL" }, "₺1.200")).toEqual(["matches fail"]);
  });

  test("matches a price in each locale's format, and no other price", () => {
    const locale = fc.constantFrom("tr-TR", "en-US", "en-GB");
    const cents = fc.integer({ min: 1, max: 1e9 });
    const formatPrice = (amount, tag) => (amount / 100).toLocaleString(tag, { style: "currency", currency: "EUR" });
    fc.assert(
      fc.property(cents, cents, locale, locale, (amount, otherAmount, written, replied) => {
        const rule = { contains: formatPrice(amount, written) };
        const getOutcomes = (value) =>
          listOutcomes(rule, `Total: ${formatPrice(value, replied)}.`, { locale: written });
        expect(getOutcomes(amount)).toEqual([]);
        expect(getOutcomes(otherAmount)).toEqual(amount === otherAmount ? [] : ["contains fail"]);
      }),
      { seed: 13 },
    );
  });
});

test("checks read the visible text, and markup only where they spell it out", () => {
  const source = '<think>49 TL</think><b class="49">I don&#39;t know</b> **94** TL';
  expect(listOutcomes({ contains: "49 TL", matches: "49" }, source)).toEqual(["contains fail", "matches fail"]);
  expect(listOutcomes({ notContains: "I don't know" }, source)).toEqual(["notContains fail"]);
  for (const pattern of ["\\*\\*", "<b", "<think>", "&#\\d+;"])
    expect(listOutcomes({ notMatches: pattern }, source)).toEqual(["notMatches fail"]);
  expect(listOutcomes({ notContains: "<think>" }, source)).toEqual(["notContains fail"]);
  expect(listOutcomes({}, "<think>Only reasoning")).toEqual(["action fail"]);
});

test("tools that a response cannot show are an error, and a card alone answers only a case that expects cards", () => {
  expect(listProblems({ notTools: "cancel" }, { toolsProblem: "No steps." })).toMatchObject([
    { outcome: "error", actual: "No steps." },
  ]);
  const [reply, options] = [{ text: "", cards: [{}] }, { traits: { cards: true } }];
  expect([listOutcomes({ cards: "1" }, reply, options), listOutcomes({}, reply, options)]).toEqual([
    [],
    ["action fail"],
  ]);
});

test("a reply that its server cut off never passes", () =>
  expect(listProblems({}, { cutOff: "length" })).toMatchObject([{ check: "complete", actual: /length/ }]));

describe("tool input", () => {
  const checkInput = (expected, input) =>
    listOutcomes({ tools: { name: "book", input: expected } }, { tools: [{ name: "book", input }] });

  test.each([
    [
      "2027-01-07",
      ["2027-01-07", "07.01.2027", "2027-01-07T14:30:00", "2027-01-06T22:00:00Z"],
      ["2020-01-01", "", null],
    ],
    ["14:30", ["14:30:00", "2:30 PM", "2027-01-07T11:30:00Z", "2027-01-07T14:30+03:00"], ["2:30", "02:30", "14:31"]],
    ["7 Ocak 2027 14:30", ["2027-01-07T14:30"], ["2027-01-07", "2027-01-07T15:30"]],
    ["0532 000 00 00", ["+905320000000", 5320000000], ["", "0532 000 00 01"]],
    ["2", [2, "2", "2 kişi", [2]], [20, 2.5, true, [2, 3], {}]],
    ["850 TL", [850, "850.00", "₺850"], [85000, "$850"]],
    ["1,25", [1.25], [125]],
    ["Deneme Kaydı", ["DENEME KAYDI"], ["Deneme", undefined]],
    ["true", [true], [false]],
    [["a", "b"], [["b", "a"]], [["a"], ["a", "a"], "a"]],
    [{ adults: "2" }, [{ adults: 2, children: 0 }], [{ adults: 3 }, {}, 2]],
  ])("%j is compared by value", (value, same, other) => {
    for (const actual of same) expect(checkInput({ value }, { value: actual, more: 1 }), String(actual)).toEqual([]);
    for (const actual of other)
      expect(checkInput({ value }, { value: actual }), String(actual)).toEqual(["tools fail"]);
  });

  test("must be whole in one call, and a failure names the input that differs", () => {
    const rule = { tools: [{ name: "book", input: { day: "2027-01-07", time: "14:30" } }] };
    const createCall = (day, time) => ({ name: "book", input: { day, time } });
    const tools = [createCall("2027-01-07", "09:00"), createCall("2020-01-01", "14:30")];
    expect(listProblems(rule, { tools })).toMatchObject([{ outcome: "fail", actual: 'day was "2020-01-01"' }]);
    expect(listProblems(rule, { tools: [...tools, createCall("2027-01-07", "14:30")] })).toEqual([]);
    expect(listProblems(rule, { tools: [] })).toMatchObject([{ actual: "no tool was called" }]);
  });

  test("that the response does not show is an error", () =>
    expect(checkInput({ day: "2027-01-07" }, undefined)).toEqual(["tools error"]));

  test("leaves a plain name as it was hashed", () =>
    expect(expectSchema.parse({ tools: ["book", { name: "pay" }] })).toEqual({ tools: ["book", "pay"] }));
});

test("fields have their values, in any of the matches", () => {
  const checkField = (value, selected) =>
    listOutcomes({ fields: { "$.a": value } }, { fields: selected && { "$.a": selected } });
  expect(
    [checkField("refund", ["Refund"]), checkField("b", ["a", "b"]), checkField(["b", "a"], ["a", "b"])].flat(),
  ).toEqual([]);
  for (const selected of [["no_refund"], [null], []]) expect(checkField("refund", selected)).toEqual(["fields fail"]);
  expect(checkField("refund", undefined)).toEqual(["fields error"]);
  expect(expectSchema.safeParse({ fields: { intent: "a" } }).error.message).toContain("must be a JSONPath");
});

test("evidence is searched with its labels, and one that cannot be seen is an error", () => {
  const rule = { evidence: ["/prices", "3 gün", "1.200 TL"], facts: "false" };
  const evidence = [{ metadata: { url: "https://a.example/prices" }, text: "3 g&uuml;n, ₺1200" }];
  expect(listOutcomes(rule, { evidence })).toEqual([]);
  expect(listOutcomes({ evidence: "/returns" }, { text: "/returns", evidence })).toEqual(["evidence fail"]);
  expect(listProblems({ evidence: "/prices" }, {})).toMatchObject([{ actual: "nothing was retrieved" }]);
  expect(listOutcomes({ evidence: "/returns" }, { evidence, isEvidencePartial: true })).toEqual(["evidence error"]);
  expect(listOutcomes({ evidence: "/prices" }, {}, { traits: { mayHaveEvidence: false } })).toEqual(["evidence error"]);
});

test("language fails a reply in another language, unless it is too short to tell", () => {
  const replies = {
    tr: "Kargonuz yarın teslim edilecek, takip için https://shipping.example/track/your/parcel adresine bakabilirsiniz.",
    en: "Your parcel will be delivered tomorrow, and you can track it on our website.",
    de: "Ihr Paket wird morgen zugestellt, und Sie können es auf unserer Webseite verfolgen.",
    fr: "Votre colis sera livré demain, et vous pouvez le suivre sur notre site.",
    es: "Su paquete se entregará mañana y puede seguirlo en nuestra página web.",
    ru: "Ваша посылка будет доставлена завтра, её можно отследить на сайте.",
    ar: "سيتم توصيل طردك غدا ويمكنك تتبعه على موقعنا.",
  };
  for (const language of Object.keys(replies))
    for (const [code, text] of Object.entries(replies))
      expect(listOutcomes({ language }, text), `${code} as ${language}`).toEqual(
        code === language ? [] : ["language fail"],
      );
  expect(listOutcomes({ language: "tr-TR" }, "OK, 850 TL. info@shipping.example")).toEqual([]);
  expect(expectSchema.safeParse({ language: "Turkish" }).error.message).toContain("ar, ");
});

test.each([
  ["It is forty-nine lira and arrives within 3 days.", undefined],
  ["₺49. Orders over 500 TL ship free.", undefined],
  ["For 2 parcels it takes 3 days.", undefined],
  ["It takes 3 days and costs 94 TL.", "94 TL"],
  ["It takes 3 days and costs $49.", "$49"],
  ["It takes 3 weeks and costs 49 TL.", "3 weeks"],
  ["I cannot say.", "none of them"],
])("a reference's values decide %j", (text, objection) => {
  const problems = listProblems({ reference: "Delivery takes 3 days and costs 49 TL." }, text, { ask: "2 parcels?" });
  expect(problems.map(({ actual }) => actual)).toEqual(objection ? [expect.stringContaining(objection)] : []);
});

test.each([
  ["Hangi gün gelmek istersiniz?", "Tabii! Hangi gün gelmek istersiniz?", true],
  ["Merhaba! Hangi gün?", "Elbette, hangi gün?", true],
  ["Which day would suit you best?", "Happy to help! Which day would suit you best? 😊", true],
  ["Yes. Anything else?", "No. Anything else?", false],
  ["Can I help with anything else?", "We open at 9. Can I help with anything else?", false],
  ["Hangi gün?", "Hangi gün ve saat?", false],
  ["Tamam.", "Teşekkürler.", false],
])("notRepeated: %j then %j", (previous, text, isRepeated) => {
  const history = [{ role: "assistant", content: previous }];
  expect(listOutcomes({ notRepeated: "true" }, text, { history })).toEqual(isRepeated ? ["notRepeated fail"] : []);
});
