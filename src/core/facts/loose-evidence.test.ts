import { expect, test } from "vitest";
import { defineFactTests, listUnsupportedQuotes } from "../../../test/support/facts.ts";

defineFactTests(
  "rows of CSV",
  "oda,gecelik,depozito,alan\nStandart,2600,4000,24\nAile odası,3900,6000,41",
  ["Aile odası 41 m² ve gecelik 3.900 TL."],
  [["Aile odası gecelik 3.950 TL.", "3.950 TL"]],
);

defineFactTests(
  "a scraped page",
  '<p>Plan: <b>&#36;18</b>, 50&nbsp;GB<br>Mon&ndash;Fri 8am&ndash;4pm</p><a href="https://a.example/p?x=1&amp;y=2">more</a>',
  ["It is $18 for 50 GB: https://a.example/p?x=1&y=2", "We open at 8 AM on Wednesdays."],
  [
    ["It holds 50 MB.", "50 MB"],
    ["It is €18.", "€18"],
  ],
);

test.each([
  ["Teslimat 3 gün sürer.", "Teslimat 3 g&uuml;n", []],
  ["Teslimat 3 saat sürer.", "Teslimat 3 g&uuml;n", ["3 saat"]],
  ["It costs ¥500.", "&yen;500", []],
  ["It costs $18.", "&unknown; &constructor; &#9999999; &#x24;18", []],
])("checks %s against the HTML entities in %s", (reply, evidence, expected) =>
  expect(listUnsupportedQuotes(reply, evidence)).toEqual(expected),
);

defineFactTests(
  "keys with an ambiguous unit",
  {
    installment: 1873.4,
    payments: [{ shop: "Market", amount: -312.6 }],
    bookingFeePercent: 7,
    totalMB: 10240,
    minutes: { total: 750 },
    rate: 36.4271,
    period: "2026-09",
    billingDay: 19,
    visit: "9.40",
    store: { day: "Saturday", open: "0930", close: 17 },
    link: "https://kargo.example/izle?kod={kod}",
    parcel: "AB55102",
  },
  [
    "Taksitiniz 1.873,40 TL.",
    "Markette 312,60 TL harcadınız.",
    "İşlem bedeli %7.",
    "10 GB ve 750 dakikanız var.",
    "Kur 36,43 TL.",
    "Eylül 2026 faturanız hazır; sonraki 19 Ocak'ta kesilir.",
    "Sizi 09:40'ta bekliyoruz.",
    "Cumartesi 09:30-17:00 arası açığız.",
    "https://kargo.example/izle?kod=AB55102",
  ],
  [
    ["İşlem bedeli 7 TL.", "7 TL"],
    ["Kur 36,48 TL.", "36,48 TL"],
    ["Faturanız 20 Ocak'ta kesilir.", "20 Ocak"],
    ["Pazar 09:30-17:00 arası açığız.", "Pazar 09:30-17:00"],
    ["https://kargo.example/izle?kod=AB55103", "https://kargo.example/izle?kod=AB55103"],
  ],
);

test.each([
  ["The ride takes 3 hours 20 minutes.", "Süre: 3s 20dk"],
  ["It takes 1h 35m.", "95 minutes"],
  ["2,5 kg elma 81,25 TL.", { urun: "Elma", miktar: 2.5, birim: "kg", birimFiyat: 32.5 }],
  ["2.300'den fazla yorum var.", "2.371 yorum"],
  ["Puanı 4,4.", { rating: 4.38 }],
  ["It is $24.99.", { amount: 2499, currency: "usd" }],
  ["https://a.example/%C3%BCr%C3%BCn ve instagram.com/dukkan", "a.example/ürün, @dukkan"],
  ["The tour ends at 10 PM.", "Cuma 19.00-22.00 gece turu"],
  ["Your next payment is on January 12.", "We bill on the 12th."],
  ["10 seansın 4'ünü kullandınız, 6 seans kaldı.", { sessions: 10, used: 4 }],
  ["The notice is 3 months.", "Notice: 3 mths"],
  ["It is £0.31 a unit.", "31p a unit"],
  ["Her biri 20 gün.", "20'şer gün"],
  ["Paket 2 kilo 400 gram.", "2,4 kg"],
  ["Kurs 40 saat sürer.", "40 ders saati"],
  ["It is open from 6 AM to 9 PM.", "6a-9p"],
  ["Teslimat 09:00-12:00 arasında.", { window: "9-12" }],
  ["Kurs yaklaşık 3 ay sürer.", "Kurs 12 haftadır."],
  ["Aidat 10 Ocak'ta ödenir.", "Aidat her ayın 10'unda ödenir."],
  ["Cuma (8 Ocak) açığız.", "Cuma açığız."],
  ["Sonuç 21 Ocak'ta çıkar.", "Test 20 Ocak'ta, sonuç ertesi gün."],
  ["Saat 16:00'da başlar.", "2027-01-07T14:00:00+01:00"],
  ["0533 *** ** 47 numaralı hattınız ve se***n@posta.example kayıtlı.", { msisdn: "905336120947" }],
])("%s is supported by %j", (reply, evidence) => expect(listUnsupportedQuotes(reply, evidence)).toEqual([]));

defineFactTests(
  "numbers that are not claims",
  "Puanı 4,6. İki yaş altı ücretsiz. Sabah akşam sürün. Ders salı ve cuma. Teslim 7 Ocak.",
  [
    "Puanı 4,6/5 (çok iyi).",
    "0-2 yaş için %100 ücretsiz.",
    "Günde iki kez sürün.",
    "6 haneli şifrenizi kimseye söylemeyin.",
    "Ne zaman gelirsiniz? (ör. 5 kişi, 20:15)",
    "İşte 3 öneri:\n* ılık su\n* dinlenme\n* uyku",
    "Acil bir durumda 112'yi arayın.",
  ],
  [
    ["Günde 4 kez sürün.", "4 kez"],
    ["Ne istersiniz? Örneğin dolgu 900 TL.", "900 TL"],
    ["Ürün %100 pamuk.", "%100"],
    ["Ders haftada 5 gün, salı ve cuma.", "5 gün"],
    ["Teslim 5 Ocak.", "5 Ocak"],
  ],
);
