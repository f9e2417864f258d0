import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatRequests } from "../../../test/support/intent.ts";
import { listNamedFields, parseIntent } from "./parse-intent.ts";

describe("request text", () => {
  it("is the sentence with its list", () => {
    const { requests } = parseIntent("Dr. Lee is free. I'll need:\n- Your name\n- Your age\nAnything else?");
    expect(requests.map(({ text }) => text)).toEqual(["I'll need:\nYour name\nYour age", "Anything else?"]);
  });
});

describe("completionClaim", () => {
  it.each([
    "Your booking is confirmed.",
    "Your appointment with Dr. Lee on Friday at 14:30 has been booked!",
    "I've booked your table for 4, and you will get a text.",
    "You're all set!",
    "✅ Reservation confirmed",
    "Your order has been cancelled.",
    "I have successfully rescheduled your appointment.",
    "Your return request has been submitted.",
    "Randevunuz oluşturuldu.",
    "Rezervasyonunuz 12 Mart Cuma saat 19:00 için başarıyla onaylanmıştır.",
    "Randevunuzu Ayşe Kaya adına oluşturdum 🎉",
    "Siparişiniz iptal edildi.",
    "İade talebiniz oluşturuldu.",
    "RANDEVUNUZ ALINMIŞTIR",
    "4 kişilik masanız ayrıldı.",
  ])("is set for %j", (text) => {
    expect(parseIntent(text).completionClaim).toBe(text);
  });

  it("is the claim's own sentence, also before an offer", () => {
    const { completionClaim } = parseIntent("Thanks! Your room is booked. Would you like breakfast?");
    expect(completionClaim).toBe("Your room is booked.");
  });

  it.each([
    "Your booking will be confirmed shortly.",
    "Your booking is not confirmed yet.",
    "Once your appointment is booked, we will text you.",
    "Your table is reserved as soon as you pay the deposit.",
    "I couldn't book your appointment.",
    "Sorry, that table is booked.",
    "Your name is noted.",
    "Confirmed, 14:30. Your name?",
    "Your table is reserved for 19:00. What name should I use?",
    "Your appointment is scheduled for Monday.",
    "Your order was placed on 3 March.",
    "I see that your booking is confirmed for Monday.",
    "Your appointment is booked for Monday. Shall I cancel it?",
    "Your booking is confirmed for Monday. Why would you like to cancel?",
    "I've updated your booking details.",
    "The date of your appointment has been updated.",
    "The phone number for your booking has been updated.",
    "I've started your booking.",
    "Refunds are issued within 5 days.",
    "Appointments are confirmed by text message.",
    "Is your booking confirmed",
    "Randevunuz oluşturulacak.",
    "Randevunuz oluşturulamadı.",
    "Randevunuz henüz onaylanmadı.",
    "Randevunuz oluşturuldu mu",
    "Randevunuz onaylandığında SMS gelecek.",
    "Randevunuz onaylandıktan sonra sizi arayacağız.",
    "Adınızı kaydettim.",
    "Randevunuz için telefon numaranızı kaydettim.",
    "Randevu saatiniz 14:30 olarak kaydedildi.",
    "Randevu tarihi 12 Mart olarak güncellendi.",
    "Randevu talebiniz alındı.",
    "Randevu için not alındı.",
    "Siparişiniz 3 Mart tarihinde oluşturuldu.",
    "Siparişiniz kargoya verildi.",
    "Randevunuzu oluşturmak için kontrol yaptım.",
    "Siparişinizi buldum ve inceleme başlattım.",
  ])("is not set for %j", (text) => {
    expect(parseIntent(text).completionClaim).toBeUndefined();
  });
});

describe("statedName", () => {
  it.each([
    ["- Name: Jane Doe\n- Time: 14:30", "Jane Doe"],
    ["| Guest name | Jane Doe |\n| Nights | 2 |", "Jane Doe"],
    ["Name: Jane Doe, Phone: 555 0100. Is that right?", "Jane Doe"],
    ["I have a table under the name Jane Doe for Friday.", "Jane Doe"],
    ["Name: Sean O'Brien", "Sean O'Brien"],
    ["👤 Ad Soyad: Deneme Kaydı\n📞 Telefon: 0532 000 00 00", "Deneme Kaydı"],
    ["Randevunuz Ayşe Kaya adına oluşturuldu.", "Ayşe Kaya"],
    ["12 Mart Cuma Işıl Öz adına randevu oluşturayım mı?", "Işıl Öz"],
    ["Deneme Kaydı adına randevunuz hazır.", "Deneme Kaydı"],
  ])("is read from %j", (text, expected) => {
    expect(parseIntent(text).statedName).toBe(expected);
  });

  it.each([
    "Doctor name: Alan Lee",
    "Name: Not provided",
    "Name: Grand Hotel",
    "Name: J. Doe",
    "Name: Test User 2",
    "Item details:\n- Name: Blue Shirt\n- Size: M",
    "Name: Jane Doe\nName: John Roe",
    "Ad: Ayşe\nSoyad: Kaya",
    "Randevuyu sizin adınıza oluşturdum.",
    "Beyaz Diş adına teşekkür ederiz.",
    "Dr. Ali Demir adına randevu açıyorum.",
    "Ad Soyad: Belirtilmedi",
  ])("is not read from %j", (text) => {
    expect(parseIntent(text).statedName).toBeUndefined();
  });
});

describe("listNamedFields", () => {
  it.each([
    ["telefon", ["phone"]],
    ["your name", ["name"]],
    ["Ad Soyad", ["name"]],
    ["kaç kişi", ["partySize"]],
    ["date and time", ["date", "time"]],
    ["doğum yılı", []],
    ["doğum tarihi", []],
    ["date of birth", []],
    ["pet's name", []],
  ])("maps %j to %j", (phrase, expected) => {
    expect(listNamedFields(phrase)).toEqual(expected);
  });
});

describe("properties", () => {
  it.each([
    {
      nouns: { name: "your name", phone: "a phone number", email: "your email", date: "the date", time: "the time" },
      unknownNoun: "your blood type",
      and: "and",
      templates: ["Could you share *?", "I'll need * to continue.", "Thanks! Please send me *"],
      leadIn: "Please provide:",
    },
    {
      nouns: { name: "adınızı", phone: "telefonunuzu", email: "e-postanızı", date: "tarihi", time: "saati" },
      unknownNoun: "kan grubunuzu",
      and: "ve",
      templates: ["* alabilir miyim?", "Devam etmek için lütfen * yazın.", "Teşekkürler! * paylaşır mısınız"],
      leadIn: "Lütfen şunları yazın:",
    },
  ])("returns any enumeration after $leadIn in order", ({ nouns, unknownNoun, and, templates, leadIn }) => {
    const entries = fc.shuffledSubarray([...Object.entries(nouns), ["?", unknownNoun]], { minLength: 2 });
    const property = fc.property(entries, fc.constantFrom(...templates), (items, template) => {
      const phrases = items.map(([, phrase]) => phrase);
      const expected = items.map(([field]) => field).sort((a, b) => Number(a === "?") - Number(b === "?"));
      const enumeration = `${phrases.slice(0, -1).join(", ")} ${and} ${phrases.at(-1)}`;
      expect(formatRequests(template.replace("*", enumeration))).toBe(expected.join(" "));
      expect(formatRequests([leadIn, ...phrases].join("\n- "))).toBe(expected.join(" "));
    });
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("returns a field or hasUnknown in every information request, for any text", () => {
    const words =
      "could you give me your name and what time is it booked ? , : . \n \n- ( ) | 14:30 lütfen adınızı ve hangi gün için yazın mı"
        .split(" ")
        .map((word) => `${word} `);
    const token = fc.oneof(fc.constantFrom(...words), fc.string({ unit: "grapheme", maxLength: 3 }));
    const property = fc.property(fc.array(token, { maxLength: 30 }), (tokens) => {
      for (const { type, fields, hasUnknown } of parseIntent(tokens.join("")).requests)
        expect(fields.length > 0 || hasUnknown || type !== "information").toBe(true);
    });
    return fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
