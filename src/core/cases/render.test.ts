import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadTestCases } from "../../../test/support/suites.ts";
import { createAnchor } from "./anchor.ts";
import { renderScript } from "./render.ts";

const createScript = (ask, written, expected = {}) => ({
  history: [],
  turns: [{ ask, expect: expected }],
  sideEffects: false,
  written,
});
const renderQuestion = (ask, date, { locale = "tr-TR", written } = {}) =>
  renderScript(createScript(ask, written), { date, locale, timezone: "UTC" }).turns[0].ask;

describe("placeholders", () => {
  test.each([
    ["{{date}}", "29 Ocak 2027"],
    ["{{ date +3d | iso }}", "2027-02-01"],
    ["{{date -2w | short}}", "15.01.2027"],
    ["{{date +1m}}", "28 Şubat 2027"],
    ["{{date +2 workdays | weekday}}", "Salı"],
    ["{{date next fri}}", "5 Şubat 2027"],
    ["{{date}}'da mı, {{date +1y}}'ya mı?", "29 Ocak 2027'de mi, 29 Ocak 2028'e mi?"],
    ["{{date +4d | weekday}}'e, {{date +2d | weekday}}'ye", "Salı'ya, Pazar'a"],
    ["{{date +5d | iso}}’da", "2027-02-03’te"],
    ["{{date +3d | weekday}} mı? {{date}} dahil", "Pazartesi mi? 29 Ocak 2027 dahil"],
    ["{{7*7}}", "{{7*7}}"],
  ])("%s on Friday 29 January 2027 is %s", (ask, expected) => {
    expect(renderQuestion(ask, "2027-01-29")).toBe(expected);
  });

  test("do not change words in other languages", () => {
    expect(renderQuestion("{{date}}'s slots", "2027-01-29", { locale: "en-US" })).toBe("January 29, 2027's slots");
    expect(renderQuestion("{{date | iso}} de hoy", "2027-01-29", { locale: "es" })).toBe("2027-01-29 de hoy");
  });

  test("count from the suite's own day near midnight", () => {
    const anchor = createAnchor(Date.parse("2027-03-01T22:30Z"), { locale: "tr-TR", timezone: "Europe/Istanbul" });
    const { turns } = renderScript(createScript("{{date +1d}}", undefined, { date: "{{date +1d | weekday}}" }), anchor);
    expect(turns[0]).toEqual({ ask: "3 Mart 2027", expect: { date: "2027-03-03" } });
  });
});

describe("literal dates written on 3 November 2026", () => {
  const written = "2026-11-03";

  test.each([
    ["12 Kasım'da", "14 Ocak'ta"],
    ["12 KASIM'DAN beri", "14 OCAK'TAN beri"],
    ["12 kasımda, 12 kasıma", "14 ocakta, 14 ocağa"],
    [
      "12 Aralığa, Kasımın 12'si, 10-15 aralığında, ocağın 4 gözü",
      "13 Şubata, Ocağın 14'ü, 10-15 aralığında, ocağın 4 gözü",
    ],
    ["12. Kasım'da", "14. Ocak'ta"],
    ["Kişi sayısı 2. Kasım ayında", "Kişi sayısı 2. Kasım ayında"],
    ["1. Aralık'ta gel\n2. Aralık'ta dön", "1. Aralık'ta gel\n2. Aralık'ta dön"],
    ["28, 29, 30 Kasım", "30, 31 Ocak, 1 Şubat"],
    ["12,13 Kasım ya da 12/13 Kasım", "14,15 Ocak ya da 14/15 Ocak"],
    ["oda 12, 13 Kasım", "oda 12, 15 Ocak"],
    ["12'den 14 Kasım'a", "14'ten 16 Ocak'a"],
    ["12 mi 13 Kasım mı", "14 mü 15 Ocak mı"],
    ["from the 12th to the 14th of November", "from the 14th to the 16th of January"],
    ["12 Kasım'dan 15'ine kadar", "14 Ocak'tan 17'sine kadar"],
    ["12 kasımdan 15ine, 12.11.2026'dan 15'e", "14 ocaktan 17sine, 14.01.2027'den 17'ye"],
    ["28 Kasım'dan 30'una", "30 Ocak'tan Şubat'ın 1'ine"],
    ["28.11.2026'dan 2'sine", "30.01.2027'den Şubat'ın 3'üne"],
    ["28'inden 2 Aralık'a", "Ocak'ın 30'undan 3 Şubat'a"],
    ["12 Kasım'da girip 15'inde çıkacağız", "14 Ocak'ta girip 17'sinde çıkacağız"],
    ["12 Kasım, olmazsa 13'ü veya 14'ü", "14 Ocak, olmazsa 15'i veya 16'sı"],
    ["28 Kasım'da dört kişiyiz, 2'sinde alerji var", "30 Ocak'ta dört kişiyiz, 2'sinde alerji var"],
    ["28 Kasım, 2'si çocuk", "30 Ocak, 2'si çocuk"],
    ["12 Kasım saat 13'ten 15'e", "14 Ocak saat 13'ten 15'e"],
    ["12 ve 13 Kasım", "14 ve 15 Ocak"],
    ["28-2 Aralık", "30 Ocak-3 Şubat"],
    ["1 Ekim - 5 Ekim 2027", "3 Aralık - 7 Aralık 2027"],
    ["Nov 12–15", "Jan 14–17"],
    ["Sat 28 - Mon 30 Nov", "Sat 30 Jan - Mon 1 Feb"],
    ["from the 28th to the 30th of November", "from the 30th of January to the 1st of February"],
    ["arriving Nov 12 and leaving on the 15th", "arriving Jan 14 and leaving on the 17th"],
    ["Nov 28 - 2 adults, Nov 28 for our 2nd anniversary", "Jan 30 - 2 adults, Jan 30 for our 2nd anniversary"],
    ["28-30.11.2026", "30.01-01.02.2027"],
    ["12-14/11", "14-16/01"],
    ["12/11'de ya da 13.11'de", "14/01'de ya da 15.01'de"],
    ["12.11 saat 14.10'da", "14.01 saat 14.10'da"],
    ["12.11-14.11 tarihleri", "14.01-16.01 tarihleri"],
    ["saat 12.11'de, 12.11 TL, No: 12/11, 1/2 tablet, 7/24", "saat 12.11'de, 12.11 TL, No: 12/11, 1/2 tablet, 7/24"],
    ["12 Kasım 2026'daki", "14 Ocak 2027'deki"],
    ["12 Kasım Perşembe'ye", "14 Ocak Perşembe'ye"],
    ["Kasım'ın 12'si ya da Kasım'ın 14'ünde", "Ocak'ın 14'ü ya da Ocak'ın 16'sında"],
    ["5 Temmuz 2027'nin", "6 Eylül 2027'nin"],
    ["20 Şubat'ta mı, 8 Ocak mı?", "24 Nisan'da mı, 12 Mart mı?"],
    ["on iki Kasım", "14 Ocak"],
    ["12.11.2026'da 14:30", "14.01.2027'de 14:30"],
    ["3.11.26 ve 5.11.2026 ve 2026-11-30", "3.11.26 ve 7.1.2027 ve 2027-02-01"],
    ["28-30 Kasım", "30 Ocak-1 Şubat"],
    ["5-7 Kasım'da", "7-9 Ocak'ta"],
    ["Thursday, November 19th, 2026", "Thursday, January 21st, 2027"],
    ["the 21st of Nov", "the 23rd of Jan"],
    ["the fifth of December", "the 6th of February"],
    ["12-Nov-26", "14-Jan-27"],
    ["Nov 28-30", "Jan 30-Feb 1"],
    ["3 Kasım ve 5 Ocak", "5 Ocak ve 9 Mart"],
    ["12 Kasım mı {{date +1d}} mi", "14 Ocak mı 3 Ocak 2027 mi"],
    ["14 Mart 1990, 2 Kasım, 31 Şubat, Mart 2027, 1.250 TL", "14 Mart 1990, 2 Kasım, 31 Şubat, Mart 2027, 1.250 TL"],
  ])("%s is asked on 2 January as %s", (ask, expected) => {
    expect(renderQuestion(ask, "2027-01-02", { written })).toBe(expected);
  });

  test("follow the locale's order of day and month", () => {
    expect(renderQuestion("on 11/12", "2027-01-02", { written, locale: "en-US" })).toBe("on 01/14");
    expect(renderQuestion("11/12/2026", "2027-01-02", { written, locale: "en-US" })).toBe("01/14/2027");
    expect(renderQuestion("11/12/2026", "2027-01-02", { written, locale: "en-GB" })).toBe("12/02/2027");
  });

  test("move alike in history, questions and expectations, unless the case opts out", async () => {
    const body = "history: [user: 12 Kasım'da], ask: 13 Kasım, expect: { contains: 13 Kasım, date: 13 Kasım }";
    const cases = await loadTestCases(
      `written: ${written}\ncases: [{ id: a, ${body} }, { id: b, shiftDates: false, ${body} }]`,
    );
    const [moved, kept] = cases.map(({ script }) => renderScript(script, { date: "2027-01-02", locale: "tr" }));
    expect(moved.history[0].content).toBe("14 Ocak'ta");
    expect(moved.turns).toEqual([{ ask: "15 Ocak", expect: { contains: ["15 Ocak"], date: "2027-01-15" } }]);
    expect(kept.turns).toEqual([{ ask: "13 Kasım", expect: { contains: ["13 Kasım"], date: "13 Kasım" } }]);
  });

  test("drop the suite's `written` from a case with no date to shift", async () => {
    const cases = "cases: [{ id: a, ask: Born on 14 March 1990 }]";
    expect(await loadTestCases(`written: ${written}\n${cases}`)).toEqual(await loadTestCases(cases));
  });
});

test("any date in any spelling keeps its weekday and its lead, across month ends, leap days and clock changes", () => {
  const createFormatter = (locale, options) => (day) => day.toLocaleString(locale, options);
  const long = { day: "numeric", month: "long" };
  const LOCATIVES = "ta ta ta da ta da da ta de de da ta".split(" ");
  const DATIVES = "a a a a a a a a e e a a".split(" ");
  const spellings = [
    ["tr-TR", (day) => `${createFormatter("tr", long)(day)}'${LOCATIVES[day.month - 1]}`],
    ["tr-TR", (day) => `${createFormatter("tr", long)(day)}'${DATIVES[day.month - 1]}`.toLocaleUpperCase("tr")],
    ["tr-TR", createFormatter("tr", { dateStyle: "full" })],
    ["tr-TR", createFormatter("tr", { day: "2-digit", month: "2-digit", year: "numeric" })],
    ["en-US", createFormatter("en-US", { dateStyle: "medium" })],
    ["en-US", createFormatter("en-US", { day: "2-digit", month: "2-digit", year: "2-digit" })],
    ["en-GB", createFormatter("en-GB", { ...long, weekday: "long" })],
    ["en-GB", String],
  ];
  const property = fc.property(
    fc.constantFrom(...spellings),
    fc.constantFrom("America/New_York", "Europe/London", "Europe/Istanbul", "Australia/Lord_Howe"),
    fc.record({ start: fc.nat(800), lead: fc.nat(170), hoursLater: fc.nat(24 * 900) }),
    ([locale, formatDay], timezone, { start, lead, hoursLater }) => {
      const written = Temporal.PlainDate.from("2027-01-01").add({ days: start });
      const now = written.toZonedDateTime(timezone).add({ hours: hoursLater });
      const date = written.add({ days: lead });
      // Medium style spells May in full, so nothing shows that it was short.
      fc.pre(!formatDay(date).startsWith("May"));
      let moved = date;
      while (now.toPlainDate().until(moved).days < lead) moved = moved.add({ weeks: 1 });
      const anchor = createAnchor(now.epochMilliseconds, { locale, timezone });
      const [turn] = renderScript(
        createScript(`${formatDay(date)}?`, String(written), { date: formatDay(date) }),
        anchor,
      ).turns;
      expect(turn).toEqual({ ask: `${formatDay(moved)}?`, expect: { date: String(moved) } });
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 500 });
});
