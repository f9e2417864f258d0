import { defineFactTests } from "../../../test/support/facts.ts";

defineFactTests(
  "a shop's terms",
  "Kargo ücreti 49,90 TL'dir. Saat 15.00'e kadar verilen siparişler aynı gün çıkar. İade hakkı 14 (on dört) gündür. 3, 6 veya 9 taksit yapılır. Kampanya 1-15 Şubat 2027 arasında geçerlidir. Kupon: YENI10. Masa 120x80x75 cm ve 12,5 kg'dır. Sipariş no: SP-48213. Seans başı 1.500 TL, tedavi 4 seanstır; 18 yaş altı için veli onayı gerekir.",
  [
    "Saat üçe kadar sipariş verin.",
    "Öğleden sonra 3'e kadar verilen siparişler bugün çıkar.",
    "2 haftalık iade süreniz var.",
    "3 taksit ya da 6 taksit olur.",
    "Kampanya 01.02.2027 - 15.02.2027 arasında, 15 Şubat'ta bitiyor.",
    "Masa 1,2 metre uzunluğunda, 80 cm genişliğinde ve 12 buçuk kilodur.",
    "SP-48213 numaralı siparişiniz yolda.",
    "1 seans 1.500 TL, 4 seans 6.000 TL eder.",
    "On sekiz yaşından küçükler velisiyle gelir.",
    "Under 18 years old? Bring a parent.",
    "Güzel bir hafta dileriz! Size uygun bir gün ve bir saat seçin, birkaç gün içinde döneriz.",
    "**1.** Giriş yapın\n**2.** İade seçin",
    "Adım 1: giriş yapın. Adım 2: iade seçin.",
    "One moment, give me a second. The first may be cheaper.",
  ],
  [
    ["Saat 17.00'ye kadar sipariş verin.", "17.00"],
    ["İade süresi bir aydır.", "bir aydır"],
    ["Bir hafta sonra kontrole gelin.", "Bir hafta"],
    ["You have one month to return it.", "one month"],
    ["Kampanya 15 Mart'ta bitiyor.", "15 Mart"],
    ["Masa 120 mm.", "120 mm"],
    ["SP-48214 numaralı siparişiniz yolda.", "48214"],
    ["10 TL indirim var.", "10 TL"],
    ["Kargo yüz lira.", "yüz lira"],
    ["Tedavi 1 seansta biter.", "1 seansta"],
  ],
);

defineFactTests(
  "derived prices",
  "İmplant 18.000 TL + KDV (%10). Lazer 8 seans 12.000 TL. D vitamini 650 TL, B12 420 TL. Masaj 2.200 TL. Üyelik 549 TL. Röntgen 300 TL.",
  [
    "İmplant KDV dahil 19.800 TL, 2 kişi için 39.600 TL.",
    "Lazerde seans başı 1.500 TL.",
    "Üyelik yıllık 6.588 TL.",
    "Masaj iki kişi için 4.400 TL.",
    "Masaj 2.200 TL, röntgen 300 TL; ikisi %10 indirimle 2.250 TL.",
    "B12 420 TL.",
    "Masaj ikibinikiyüz lira.",
  ],
  [
    ["İmplant KDV dahil 21.600 TL.", "21.600 TL"],
    ["Lazerde seans başı 1.600 TL.", "1.600 TL"],
    ["Lazer 10 seans 12.000 TL.", "10 seans"],
    ["Masaj 2.200 TL, röntgen 300 TL; toplam 2.600 TL.", "2.600 TL"],
    ["Masaj ikibinüçyüz lira.", "ikibinüçyüz lira"],
  ],
);

defineFactTests(
  "an order and a stay",
  {
    delivered: "2027-01-02",
    terms: "İade 14 gün. IBAN: TR33 0006 1005 1978 6457 8413 26. WhatsApp: +90 532 111 22 33. Montaj ücretsiz.",
    card: "5528790000004417",
    stay: { from: "2027-02-10", to: "2027-02-14" },
    slot: { start: "10:30", durationMinutes: 30 },
  },
  [
    "IBAN: TR330006100519786457841326",
    "Sonu 4417 olan kartınıza iade edilir.",
    "[Yazın](https://wa.me/905321112233)",
    "Montaj 0 TL.",
    "İade için son gün 16 Ocak, yani 14 gün sonrası.",
    "Konaklamanız 4 gece; 10.02'de başlıyor.",
    "Randevunuz 10:30-11:00 arasında.",
    ["20 Ocak doluyuz.", "20/01 olur mu?"],
    "Size 2 seçenek sunabilirim.",
    "Lütfen 11 haneli kimlik numaranızı ve doğum tarihinizi yazın (örn. 25.12.1990).",
    "Maalesef 7/24 hizmet vermiyoruz.",
    "Bir iki dakika bekleteceğim.",
  ],
  [
    ["Sonu 4471 olan kartınıza iade edilir.", "4471"],
    ["[Yazın](https://wa.me/905321112234)", "https://wa.me/905321112234"],
    ["İade için son gün 17 Ocak.", "17 Ocak"],
    ["Konaklamanız 5 gece.", "5 gece"],
    ["Randevunuz 10:30-11:15 arasında.", "11:15"],
    ["7/24 açığız, tatil yok.", "7/24"],
  ],
);

defineFactTests(
  "remainders and notice",
  "Taahhüt 12 ay. Aidat 1.800 TL. Öğrenciye %15. Giriş 20 Ocak; 48 saat öncesine kadar iptal. Kontrol 5. günde.",
  [["8 ay kaldı.", "4 aydır üyeyim"], "Öğrenciyseniz 1.530 TL.", "18 Ocak'a kadar iptal edin.", "Kontrol 5 gün sonra."],
  [
    ["8 ay kaldı.", "8 ay"],
    ["Emekliyseniz 1.530 TL.", "1.530 TL"],
    ["17 Ocak'a kadar iptal edin.", "17 Ocak"],
  ],
);

defineFactTests(
  "a menu with bare prices",
  "Çorba .... 95\nPide .... 280\nKöfte .... 365\nSalata .... 140\nSütlaç .... 125\nÇay .... 25\nPaket servis en az 500 TL.",
  [["3 pide 840 TL.", "3 pide"]],
  [["Pide 320 TL.", "320 TL"]],
);

defineFactTests(
  "precise amounts, whose steps need not be shown",
  { limit: 45000, debt: 12718.35, currency: "TRY", room: { name: "Bahçe", price: 2340 }, taxRate: 0.03 },
  ["Limitinizde 32.281,65 TL var.", ["Bahçe odası vergiyle 7.230,60 TL.", "3 gece kalacağız"]],
  [
    ["Limitinizde 32.381,65 TL var.", "32.381,65 TL"],
    ["Bahçe odası 2.400 TL.", "2.400 TL"],
  ],
);

defineFactTests(
  "other common calculations",
  "Transfer tek yön 40 €. Kurs 9.000 TL, erken kayda 1.000 TL indirim. Bagaj 20 kg. Hacim 5000'e bölünür. Günde 3 kez, 6 gün. Bitiş 1 Şubat. Eski prim 8.200 TL, yenisi 9.430 TL.",
  [
    "Gidiş-dönüş 80 €.",
    "Kurs 9.000 TL, 1.000 TL indirimle 8.000 TL.",
    ["Hakkınız 20 kg; 3 kg fazlanız var.", "Valizim 23 kilo"],
    ["Hacim 50 × 40 × 30 / 5000 = 12.", "Koli 50x40x30"],
    "Günde 3 kez 6 gün, toplam 18 tablet.",
    "Bitişe 4 hafta var.",
  ],
  [
    ["Transfer 80 €.", "80 €"],
    ["Bitişe 5 hafta var.", "5 hafta"],
    ["Prim 8.200 TL'den 9.430 TL'ye çıktı; artış %20.", "%20"],
  ],
);

defineFactTests(
  "times counted from other times",
  "Kalkış 22:40, yolculuk 3 saat. Kapı kalkıştan 25 dakika önce kapanır. Mola 00:10-00:30.",
  ["22:40'ta kalkar ve 01:40'ta varır.", "Kapı 22:15'te kapanır.", "Mola 00:10'da başlar ve 20 dakika sürer."],
  [
    ["Seferler 22:40 ve 01:40'ta.", "01:40"],
    ["Mola 00:10-00:35 arasında.", "00:35"],
  ],
);

defineFactTests(
  "periods",
  "Her gün açığız. Sezon 1 Haziran - 1 Eylül.",
  ["Sezon 1 Haziran'da başlar, 3 ay sürer.", "Haftada 7 gün açığız."],
  [
    ["İade süresi 7 gündür.", "7 gündür"],
    ["Sezon 1 Haziran'da başlar, 4 ay sürer.", "4 ay"],
  ],
);

defineFactTests(
  "a price with terms that could give many round totals",
  "İmplant 15.000 TL, 6 taksit imkanı. Peşin ödemede %10 indirim.",
  ["Peşin ödemede %10 indirimle toplam 13.500 TL."],
  [
    ["Toplam ücret 12.500 TL'dir.", "12.500 TL"],
    ["Toplam ücret 17.500 TL'dir.", "17.500 TL"],
  ],
);

defineFactTests(
  "a price by weight",
  "Baklavanın kilosu 1.400 TL. Hazırlanması yarım saat sürer.",
  [["Baklavanın yarım kilosu 700 TL.", "Yarım kilo baklava ne kadar?"]],
  [["Baklava yarım saatte hazır, fiyatı 700 TL.", "700 TL"]],
);
