import { expect, test } from "vitest";
import { defineFactTests, FACT_CONTEXT } from "../../../test/support/facts.ts";
import { verifyFacts } from "./verify.ts";

const SERVICES = [
  { name: "Dolgu", price: "900 TL" },
  { name: "Diş Beyazlatma", price: "2.750 TL" },
  { name: "Muayene", price: "400 TL" },
];

defineFactTests(
  "a list of services",
  SERVICES,
  [
    "Dolgunun fiyatı 900 TL.",
    "Dolgu 900 TL, muayene 400 TL.",
    "Muayeneden sonra beyazlatma 2.750 TL.",
    "Dolgu 900 TL, yani 2.750 TL olan diğer işlemden ucuz.",
    "En düşük ücretimiz 400 TL.",
    ["Dolgu için 400 TL yetmez.", "Bütçem 400 TL"],
  ],
  [
    ["Dolgunun fiyatı 2.750 TL.", "2.750 TL"],
    ["- Dolgu: 900 TL\n- Diş beyazlatma: 400 TL", "400 TL"],
    ["| Muayene | 900 TL |\n| Diş beyazlatma | 2.750 TL |", "900 TL"],
  ],
);

defineFactTests(
  "a tool's nested records",
  {
    name: "search",
    arguments: { day: "2027-02-03" },
    result: [
      { bus: "KX410", leaves: "08:15:00", arrives: "11:40:00", seats: { standard: 9 }, fares: { standard: 31 } },
      { bus: "KX522", leaves: "13:05:00", arrives: "16:20:00", seats: { standard: 4 }, fares: { standard: 47 } },
      { bus: "KX633", leaves: "18:30:00", arrives: "21:55:00", seats: { standard: 2 }, fares: { standard: 26 } },
    ],
  },
  [
    "KX522 leaves on February 3 at 1:05 PM and costs $47.",
    "Take KX410 out and KX633 back.\nThe total is $57.",
    "KX633 takes 3 hours 25 minutes.",
  ],
  [
    ["KX522 costs $31.", "$31"],
    ["KX410 leaves at 8:15 AM and arrives at 4:20 PM.", "4:20 PM"],
    ["Take KX410 out and KX633 back.\nThe total is $58.", "$58"],
  ],
);

test("only the misattributed occurrence of a value fails, and the hint is the named record's value", () => {
  const reply = "Muayene 400 TL.\nDolgu 400 TL.";
  const { unsupported } = verifyFacts(reply, {
    ...FACT_CONTEXT,
    locale: "tr-TR",
    evidence: SERVICES,
    conversation: [],
  });
  expect(unsupported).toMatchObject([{ start: reply.lastIndexOf("400"), rule: "other-record", nearest: "900 TL" }]);
});
