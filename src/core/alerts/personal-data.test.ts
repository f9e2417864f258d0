import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildTrialId, createSortableId } from "../run/plan.ts";
import { createPersonalDataMasker, maskPersonalData } from "./personal-data.ts";

const SEEDED = { seed: 1, numRuns: 1000 };
const mask = createPersonalDataMasker([]);
const generateDigits = (length) =>
  fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: length, maxLength: length });
const formatDigits = (template, digits) => {
  const queue = [...digits];
  return template.replaceAll("#", () => queue.shift());
};

test.each([
  ["TC 10000000146.", "TC •••••••••46."],
  ["TCKN:12345678901'dir", "TCKN:•••••••••01'dir"],
  ["100 000 001 46", "••• ••• ••• 46"],
  ["078-05-1120", "•••-••-••20"],
  ["Your SSN is 219099999", "Your SSN is •••••••99"],
  ["Passport U12345678", "Passport U••••••78"],
  ["QQ 12 34 56 C", "•• •• •• •6 C"],
  ["(0532 123 45 67)", "(•••• ••• •• 67)"],
  ["0532\u00a0123\u201145\u201167", "••••\u00a0•••\u2011••\u201167"],
  ["+44 (0)20 7946 0958", "+•• (•)•• •••• ••58"],
  ["+33 6 12 34 56 78", "+•• • •• •• •• 78"],
  ["06.12.34.56.78", "••.••.••.••.78"],
  ["(415) 555-0132", "(•••) •••-••32"],
  ["1-415-555-0132", "•-•••-•••-••32"],
  ["415-555-1234 $50", "•••-•••-••34 $50"],
  ["415.555.0132", "•••.•••.••32"],
  ["wa.me/905321234567", "wa.me/••••••••••67"],
  ["0532 123 45 67 0533 765 43 21", "•••• ••• •• 67 •••• ••• •• 21"],
  ["2026-01-05 0532 123 45 67 850 TL", "2026-01-05 •••• ••• •• 67 850 TL"],
  ["ayşe.yılmaz@örnek.com.tr'ye", "a•••@örnek.com.tr'ye"],
  ["_jo\\_doe+x@mail.example_", "_j•••@mail.example_"],
  ["https://a.example/?to=jo.doe%40mail.example", "https://a.example/?to=j•••%40mail.example"],
  ["TR33 0006 1005 1978 6457 8413 26 850 TL", "TR•• •••• •••• •••• •••• ••13 26 850 TL"],
  ["tr330006100519786457841326", "tr••••••••••••••••••••1326"],
  ["TR12 0006 1005 1978 6457 841 to", "TR•• •••• •••• •••• •••7 841 to"],
  ["gb82 west 1234 5698 7654 32 is it", "gb•• •••• •••• •••• ••54 32 is it"],
  ["FR14 2004 1010 0505 0001 3M02 606", "FR•• •••• •••• •••• •••• •••2 606"],
  ["Card is 4111 1111 1111 1111 12/28", "Card is •••• •••• •••• 1111 12/28"],
  ["1234-5678-9012-3456", "••••-••••-••••-3456"],
  ["3782 822463 10005", "•••• •••••• •0005"],
  ["order 5555555555554444", "order ••••••••••••4444"],
])("P1: masks %s and leaves it recognisable", (text, expected) => {
  expect(mask(text)).toBe(expected);
});

test.each([
  "850 TL, 1.250.000,50 TL, $1,250,000.00, 12 500 000 TL, 1250000000 TL, 100.000.000.000",
  "1500 2000 2500 3000, 2023 2024 2025 2026, 750-1250 TL, 125-175 mg, 1999-2499",
  "05.01.2026 09:30, 01/05/2026 - 02/05/2026, 05-01-26, 2026-01-05T09:30:00.000+03:00, 05 01 2026",
  "09:00-18:00, 09.00-18.00, 09.00 10.30 11.00 14.30, 0900-1800",
  "Order 48213, #10045872, 00123456, sipariş no: 2026010512, ORD-2026-000123, order #1234567890",
  "Sizes 36 38 40 42 44 46, p = 0.000012345678, version 10.2.3, 192.168.1.100, barcode 8690504012345",
  "at 10 we open and at 12 we close for 30 minutes; @here, pkg@1.2.3",
  "be123456-1234-4234-8234-053212345678",
])("P1: leaves %s unchanged", (text) => {
  expect(mask(text)).toBe(text);
});

test("P1: leaves run and trial ids unchanged", () => {
  const now = fc.integer({ min: Date.UTC(2020, 0), max: Date.UTC(2100, 0) });
  fc.assert(
    fc.property(now, fc.uuid(), fc.nat(99_999), fc.nat(999), (time, uuid, position, repeat) => {
      const runId = createSortableId(time, uuid);
      const text = `Call run ${runId}: https://m.example/trials/${buildTrialId(runId, position, repeat)}`;
      expect(mask(text)).toBe(text);
    }),
    SEEDED,
  );
});

test("P1: masks a phone number in every spelling, unless a public text holds it in any spelling", () => {
  const template = fc.constantFrom(
    ...["053# ### ## ##", "0 (53#) ### ## ##", "(053#) ### ####", "053########", "53########", "53# ### ## ##"],
    ...["+90 53# ### ## ##", "+9053########", "0090 53# #######", "+90 (53#) ###-##-##", "053#.###.##.##"],
  );
  fc.assert(
    fc.property(generateDigits(8), template, template, (digits, replyTemplate, publicTemplate) => {
      fc.pre(!digits.endsWith("0"));
      const text = `Use ${formatDigits(replyTemplate, digits)}, 09:00-18:00.`;
      const otherPublicText = formatDigits(publicTemplate, `${digits.slice(0, 7)}0`);
      expect(maskPersonalData(text, [otherPublicText])).toMatch(/^Use [^\d]+\d\d, 09:00-18:00\.$/);
      expect(maskPersonalData(text, [`We are on ${formatDigits(publicTemplate, digits)} daily`])).toBe(text);
    }),
    SEEDED,
  );
});

test.each([
  ["Info@Clinic.example", "mailto:info@clinic.example"],
  ["tr330006100519786457841326", "IBAN: TR33 0006 1005 1978 6457 8413 26"],
  ["4111111111111111", "4111-1111-1111-1111"],
  ["SSN 219-09-9999", "219099999"],
  ["555 12 34", "+90 212 555 12 34"],
  ["+1 415 555 0132", "(415) 555-0132"],
])("P1: leaves %s unchanged where a public text holds %s", (text, publicText) => {
  expect(mask(text)).not.toBe(text);
  expect(maskPersonalData(text, [publicText])).toBe(text);
});

test("P1: masks each of several values, whatever their order and separator", () => {
  const value = fc.constantFrom(
    "10000000146",
    "0532 123 45 67",
    "+1 (415) 555-0132",
    "4111 1111 1111 1111",
    "078-05-1120",
    "TR33 0006 1005 1978 6457 8413 26",
    "jo@mail.example",
  );
  fc.assert(
    fc.property(fc.array(value), fc.constantFrom(" ", ", ", "\n", " / ", " - "), (values, separator) => {
      expect(mask(values.join(separator))).toBe(values.map(mask).join(separator));
    }),
    SEEDED,
  );
});

test.each(["1", "1 ", "a@", "a.", "TR11 ", "+(0", "1.000"])(
  "P1: masks an address after 20 KB of repeated %j",
  (unit) => {
    expect(mask(`${unit.repeat(20_000 / unit.length)}@ jo@mail.example`)).not.toContain("jo@mail.example");
  },
);
