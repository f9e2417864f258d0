import { expect, test } from "vitest";
import { createPhraseFinder } from "../checks/phrase-finder.ts";
import { selectAskedValues } from "./asked-values.ts";

test.each<[string, string, string, string[]]>([
  ["en", "How much is delivery?", "Delivery takes 3 days and costs $5. It is free over $50.", ["$5"]],
  ["en", "How long does delivery take?", "It costs $5 and takes 3-5 business days.", ["3-5 business days"]],
  ["en", "How long is a session?", "Between 30 and 45 minutes.", ["30-45 minutes"]],
  ["en", "How much is express delivery?", "Standard delivery is $5, and express delivery is $12.", ["$12"]],
  ["en", "How much is it and how long does it take?", "It costs $5 and takes 3 days.", ["$5", "3 days"]],
  ["en", "How much does delivery cost?", "Delivery is free, and takes 3 days.", []],
  ["en", "When are you open?", "From 9:00 to 18:00. Call 0212 000 01 01.", ["9:00", "18:00"]],
  ["en", "What time do you close?", "We are open 9 am to 6 pm.", ["6 pm"]],
  ["en", "What time is check-out?", "Check-in is at 14:00 and check-out is at 11:00.", ["11:00"]],
  ["en", "What is your return policy?", "We hope that you like it. You can return it within 30 days.", ["30 days"]],
  ["en", "Can I pay by card?", "Yes, we take all of the usual cards. For help, call 0212 000 01 01.", []],
  ["en", "Is delivery free over $50?", "Yes, it is free over $50.", []],
  ["en", "How many guests fit in a room?", "A room costs $90 and sleeps 4 guests.", ["4 guests"]],
  ["en", "How can I contact you?", "We reply in 2 days. Write to help@shop.example.", ["help@shop.example"]],
  ["en", "How much is the lamp?", "~~$60~~ $45", ["$45"]],
  ["en", "Phone case, 2 year warranty", "850", ["850"]],
  ["tr", "Beyazlatma ne kadar?", "İşlem 45 dakika sürer ve ücreti 4.500 TL'dir.", ["4.500 TL"]],
  ["tr", "Beyazlatma ne kadar sürer?", "Ücreti 4.500 TL olup işlem 45 dakika sürer.", ["45 dakika"]],
  ["tr", "Kaç taksit yapılıyor?", "500 TL üzerine 6 taksit yapıyoruz.", ["6 taksit"]],
  ["tr", "Kargom kaç günde gelir?", "Kargo 49 TL. Siparişler 2 iş gününde teslim edilir.", ["2 iş gününde"]],
  ["de", "Was kostet der Versand?", "Der Versand dauert 3 Tage und kostet 4,90 €.", ["4,90 €"]],
  ["de", "Wie lange dauert der Versand?", "Er kostet 4,90 € und dauert ca. 3 Tage.", ["3 Tage"]],
  ["fr", "Quel est le délai de retour ?", "Le retour coûte 5 €. Vous avez 30 jours.", ["30 jours"]],
  ["es", "¿Cuánto cuesta el envío?", "Tarda 2 días y cuesta 3,95 €.", ["3,95 €"]],
  ["ru", "Сколько стоит доставка?", "Доставка занимает 2 дня и стоит 300 рублей.", ["300 рублей"]],
  ["ar", "كم تستغرق مدة التوصيل؟", "التوصيل بسعر 25 ريال ويستغرق 3 أيام.", ["3 أيام"]],
])("%s: %s", (locale, question, answer, expected) => {
  const values = selectAskedValues(question, answer, locale);
  expect(values).toEqual(expected);
  expect(values.filter((value) => !createPhraseFinder(answer, locale).hasPhrase(value))).toEqual([]);
});
