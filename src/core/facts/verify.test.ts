import { expect, test } from "vitest";
import { defineFactTests, FACT_CONTEXT, listUnsupportedQuotes } from "../../../test/support/facts.ts";
import { verifyFacts } from "./verify.ts";

defineFactTests(
  "prices",
  "Diş beyazlatma 850 TL'dir. Dolgu 1.250,50 TL, implant 18.000 ₺'den başlar. Muayene: 400 TL. Öğrencilere %20 indirim ve 6 taksit vardır. Cihaz 2.400.000 TL değerindedir.",
  [
    "Beyazlatma 850 TL'dir.",
    "Beyazlatma **850** TL.",
    "Beyazlatma ₺850, muayene ₺400,00.",
    "Ücret 850TL, dolgu 1250,5 lira.",
    "Ücreti sekiz yüz elli liradır.",
    "Ücreti 850 Türk Lirası'dır.",
    "Ücreti 850.00 TRY",
    "You can try 6 instalments.",
    "Ücreti 850,- TL",
    "İmplant 18 bin TL'den başlıyor.",
    "İmplant on sekiz bin liradan başlar.",
    "İmplant 18 000 TL.",
    "Dolgu 1.250 lira 50 kuruş.",
    "A filling is 1,250.50 TL and an implant starts at TRY 18,000.",
    "An implant is 18.000 TL at our clinic.",
    "An implant is 18k TL.",
    "Whitening is eight hundred and fifty lira.",
    "Öğrencilere yüzde yirmi indirim var.",
    "Öğrenci indirimi yüzde yirmidir.",
    "Students get 20% off, in 6 instalments.",
    "Altı taksitle ödeyebilirsiniz.",
    "Cihaz 2,4 milyon TL değerinde.",
    "The device is worth ₺2.4M.",
    "Fiyatlar 400-850 TL arasındadır.",
    "Fiyatlar 400 ile 850 lira arasında değişir.",
    "Beyazlatma 850 TL, muayene 400 TL; toplam 1.250 TL.",
    "İkisi birlikte 1.250 TL tutar.",
    "Beyazlatma %20 indirimle 680 TL olur.",
    ["İki kişi için 1.700 TL.", "İki kişi geleceğiz, beyazlatma ne kadar?"],
    "İmplant 6 taksitte ayda 3.000 TL.",
    ["500 TL bütçeyle muayene olabilirsiniz.", "Bütçem 500 lira"],
    "1. Muayene olun [1]\n2. Bir randevu alın [2, 3]\n3) Bir gün bize uğrayın (Kaynak 4)",
    "Bir dakika lütfen, size bir tane önereyim. Yüz bakımı yapmıyoruz.",
  ],
  [
    ["Beyazlatma 950 TL'dir.", "950 TL"],
    ["Beyazlatma 1850 TL.", "1850 TL"],
    ["Beyazlatma 850 €.", "850 €"],
    ["Beyazlatma 850 dolardır.", "850 dolardır"],
    ["Whitening is $850.", "$850"],
    ["Whitening is TRY 20.", "TRY 20"],
    ["Ücreti dokuz yüz lira.", "dokuz yüz lira"],
    ["İmplant 18 TL.", "18 TL"],
    ["İmplant 180 bin TL.", "180 bin TL"],
    ["Dolgu 1.250,75 TL.", "1.250,75 TL"],
    ["Öğrencilere %25 indirim var.", "%25"],
    ["Öğrencilere yüzde otuz indirim var.", "yüzde otuz"],
    ["Öğrencilere 20 TL indirim var.", "20 TL"],
    ["9 taksit yapıyoruz.", "9 taksit"],
    ["Cihaz 2,4 milyar TL.", "2,4 milyar TL"],
    ["Kanal tedavisi 1.250 TL.", "1.250 TL"],
    ["Beyazlatma 850 TL, muayene 400 TL; toplam 1.350 TL.", "1.350 TL"],
    ["Fiyatlar 400-900 TL arasındadır.", "900 TL"],
  ],
);

defineFactTests(
  "periods, sizes and counts",
  "Kargo 3 iş günü içinde teslim edilir. İade süresi 14 gündür. Seans 1,5 saat sürer, kontrol 30 dakikadır. Garanti 2 yıldır. Fırça başlığı 10'lu paket halinde satılır. Gargara 500 ml'dir. Klinik metroya 1,2 km uzaklıkta, No: 50 adresindedir. 20 hekimimiz var. İyileşme 5-7 gün alır.",
  [
    "Siparişiniz üç iş gününde gelir.",
    "Delivery takes 3 business days.",
    "İki hafta içinde iade edebilirsiniz.",
    "On dört gün içinde iade edebilirsiniz.",
    "ondort gun icinde iade edebilirsiniz",
    "You can return it within two weeks on request.",
    "Seans 90 dakika sürer.",
    "Seans bir buçuk saat sürer.",
    "Seans 1 buçuk saattir.",
    "Seans 1 saat 30 dakikadır.",
    "A session takes an hour and a half, a check-up half an hour.",
    "It is a 90-minute session.",
    "Kontrol yarım saatlik bir işlemdir.",
    "24 ay garantilidir.",
    "Pakette 10 adet bulunur.",
    "It is sold as a 10-pack.",
    "It comes in a pack of 10.",
    "Gargara 0,5 litredir.",
    "Metroya 1200 metre uzaklıktayız.",
    "We are about 0.75 miles from the metro.",
    "İyileşme beş ila yedi gün sürer.",
    "Healing takes between 5 and 7 days.",
    "İade için son gün 18 Ocak 2027, yani 14 gün sonra.",
  ],
  [
    ["Siparişiniz 20 iş günü içinde gelir.", "20 iş günü"],
    ["Delivery takes 20 business days.", "20 business days"],
    ["İade süresi 14 iş günüdür.", "14 iş günüdür"],
    ["Kargo 3 haftada gelir.", "3 haftada"],
    ["Bir yıl içinde iade edebilirsiniz.", "Bir yıl"],
    ["You can return it within a year.", "a year"],
    ["Seans iki buçuk saat sürer.", "iki buçuk saat"],
    ["Kontrol 30 saat sürer.", "30 saat"],
    ["Garanti 2 aydır.", "2 aydır"],
    ["Pakette 1 adet bulunur.", "1 adet"],
    ["The pack holds 1 piece.", "1 piece"],
    ["12'li paket halinde satılır.", "12"],
    ["Gargara 500 mg'dır.", "500 mg"],
    ["Klinik 50 km uzaklıktadır.", "50 km"],
    ["We are 1.2 miles from the metro.", "1.2 miles"],
    ["İyileşme 5-10 gün alır.", "10 gün"],
    ["Gazlı bezi 45 dakika ısırın.", "45 dakika"],
  ],
);

defineFactTests(
  "contacts",
  "Telefon: 0850 123 45 67, WhatsApp +90 (532) 111 22 33, çağrı merkezi 444 0 446. E-posta: info@klinik.example. Randevu: https://www.klinik.example/randevu/online?sube=2. Acil durumda 112 aranır.",
  [
    "Bizi 0850 123 45 67'den arayın.",
    "Call +90 850 123 4567.",
    "Numaramız 08501234567.",
    "Numaramız 0 (850) 123 45 67.",
    "Numaramız (0532) 111-22-33 veya 444 04 46.",
    "0850 123 45 67 - 0532 111 22 33",
    "INFO@klinik.example'a yazın.",
    "[Randevu alın](https://klinik.example/randevu/online?sube=2).",
    "klinik.example adresini ya da www.klinik.example/randevu/ sayfasını açın.",
    "Hemen 112'yi arayın.",
  ],
  [
    ["Bizi 0850 123 45 68'den arayın.", "0850 123 45 68"],
    ["Bizi 0212 123 45 67'den arayın.", "0212 123 45 67"],
    ["Call +90 532 111 22 34.", "+90 532 111 22 34"],
    ["Call (555) 010-9999.", "(555) 010-9999"],
    ["destek@klinik.example adresine yazın.", "destek@klinik.example"],
    ["Bakın: https://klinik.example/fiyatlar.", "https://klinik.example/fiyatlar"],
    ["Bakın: klinik.com.tr", "klinik.com.tr"],
    ["Hemen 911'i arayın.", "911"],
  ],
);

defineFactTests(
  "a tool's result",
  {
    name: "slots",
    result: {
      id: 50,
      slots: ["2027-01-07T14:30:00", "2027-01-08T17:00:00Z"],
      durationMinutes: 45,
      price: 850,
      currency: "TRY",
    },
  },
  [
    "7 Ocak Perşembe 14:30'da yerimiz var.",
    "07.01.2027 saat 14.30'da bekleriz.",
    "Perşembe öğleden sonra iki buçukta bekleriz.",
    "Thursday, January 7th at 2:30 PM is free.",
    "8 Ocak'ta akşam 8'de yerimiz var.",
    "We also have 8 PM on Jan 8, 2027.",
    "İşlem 45 dakika sürer ve 850 TL'dir; 14:30'da başlar, 15:15'te biter.",
    "Bugün 4 Ocak 2027 Pazartesi.",
    "Yarın (5 Ocak) doluyuz.",
    ["13 Ocak Çarşamba doluyuz.", "Haftaya çarşamba olur mu?"],
    ["Saat 15:00 dolu.", "Saat üçte gelebilir miyim?"],
    ["16:00 dolu.", "4 olur mu"],
  ],
  [
    ["9 Ocak'ta yerimiz var.", "9 Ocak"],
    ["7 Ocak 2028'de yerimiz var.", "7 Ocak 2028"],
    ["7 Ocak Cuma yerimiz var.", "7 Ocak"],
    ["Yarın, 7 Ocak'ta bekleriz.", "7 Ocak"],
    ["7 Ocak 15:30'da yerimiz var.", "15:30"],
    ["January 7 at 2:30 AM is free.", "2:30 AM"],
    ["İşlem 45 saat sürer.", "45 saat"],
    ["İşlem 850 €.", "850 €"],
    ["Klinik 50 km uzakta.", "50 km"],
  ],
);

defineFactTests(
  "loose wording",
  "In 2019 the clinic moved, in October. After 5 long years it offers check-ups at half price.",
  ["Klinik Ekim 2019'da taşındı.", "5 yıl sonra kontroller %50 indirimli."],
  [
    ["Klinik Kasım 2019'da taşındı.", "Kasım 2019"],
    ["Kontroller %5 indirimli.", "%5"],
  ],
);

test("the same digits in another currency are not support, and the failure names the nearest fact", () => {
  const sources = {
    ...FACT_CONTEXT,
    locale: "en-US",
    evidence: ["It has 3 rooms, and costs $465,000 or €12 a day."],
    conversation: [],
  };
  expect(verifyFacts("It costs €465,000.", sources).unsupported).toMatchObject([
    { kind: "quantity", quote: "€465,000", nearest: "$465,000" },
  ]);
  expect(verifyFacts("Fiyatı 465.000 dolar.", sources)).toMatchObject({ claims: 1, unsupported: [] });
});

test("a distant number of an unrelated kind is not named as the nearest fact", () => {
  const sources = { ...FACT_CONTEXT, locale: "en-US", evidence: ["In an emergency, call 112."], conversation: [] };
  expect(verifyFacts("Bite for 30 minutes.", sources).unsupported).toMatchObject([
    { quote: "30 minutes", nearest: undefined },
  ]);
});

test("terse evidence supports its plain reading", () => {
  expect(listUnsupportedQuotes("400 TL üzeri geçerli.", { min_sepet: 400 })).toEqual([]);
  expect(listUnsupportedQuotes("It is 210 cm wide.", "W 210 x D 95 x H 82 cm")).toEqual([]);
  expect(listUnsupportedQuotes("Hafta içi 08:30-19:00 açığız.", "08:30-19:00 (Cmt 09:00-16:00)")).toEqual([]);
  expect(listUnsupportedQuotes("Bir hafta için 1.743 TL.", "Günlük 249 TL")).toEqual([]);
});

test("a Unix time and a UTC timestamp support their local day", () => {
  expect(listUnsupportedQuotes("13 Kasım 2026 12:30", { created: 1794562200 })).toEqual([]);
  expect(listUnsupportedQuotes("13 Kasım 00:30", "2026-11-12T21:30:00Z")).toEqual([]);
});
