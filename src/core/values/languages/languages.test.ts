import { describe, expect, test } from "vitest";
import { computeShift, shiftDates } from "../../cases/shift.ts";
import { verifyFacts } from "../../facts/verify.ts";
import { parsePassage } from "../passage.ts";
import { hasLexicon } from "./index.ts";

function formatFact(fact) {
  if (fact.kind === "time")
    return fact.minutes.map((minute) => `${Math.floor(minute / 60)}:${`${minute % 60}`.padStart(2, "0")}`).join("|");
  if (fact.kind !== "date" && fact.kind !== "quantity") return fact.value;
  const [{ value, unit, year, month, day }] = fact.interpretations;
  if (fact.kind === "date") return [year, month, day].filter(Boolean).join("-");
  return `${Number(value.toFixed(3))} ${unit?.name ?? ""}`.trim();
}

/** The likeliest reading of each value that would be checked, separated by commas. */
const formatClaims = (text, locale = "en-US") =>
  parsePassage(text, locale)
    .facts.filter((fact) => !fact.isSupportOnly)
    .map(formatFact)
    .join(", ");

const listUnsupported = (evidence, reply, locale = "en-US") =>
  verifyFacts(reply, {
    evidence: [evidence],
    conversation: [],
    today: "2027-01-04",
    locale,
    timezone: "UTC",
  }).unsupported.map(({ quote }) => quote);

const SENTENCES = {
  "de-DE": [
    ["Die Lieferung dauert 3-5 Werktage und kostet 4,99 €.", "3 workday, 5 workday, 4.99 EUR"],
    ["Das kostet 49,- € statt 1.250 Euro.", "49 EUR, 1250 EUR"],
    ["Der Umsatz liegt bei 2,4 Mio. Euro, also bei 1 Billion Lira.", "2400000 EUR, 1000000000000 TRY"],
    ["Es sind zweihundertfünfundzwanzig Euro.", "225 EUR"],
    ["Sie warten eine halbe Stunde, anderthalb Stunden, zweieinhalb Tage.", "0.5 hour, 1.5 hour, 2.5 day"],
    ["Sie haben ein 14-tägiges Widerrufsrecht und ein Jahr Garantie.", "14 day, 1 year"],
    ["Ich bin am 7. Januar 2027 um 14 Uhr da.", "2027-1-7, 14:00"],
    ["Wir sind vom 5. bis 7. März geschlossen.", "3-5, 3-7"],
    ["Wir haben Mo.-Fr. 9-18 Uhr geöffnet.", "9:00, 18:00"],
    ["Kommen Sie um 14.30 Uhr, um 14 Uhr 45 oder abends um 8.", "14:30, 14:45, 20:00"],
    ["Der Termin ist um halb drei.", "2:30|14:30"],
    ["Der Preis sinkt um 10 bis 30 %.", "10 percent, 30 percent"],
    ["Es handelt sich um einen 5-Zylinder.", "5"],
    ["Ich bin für Sie da und wünsche einen schönen Tag.", ""],
  ],
  "fr-FR": [
    ["Le train part à 14h30, dure 2h30 et arrive vers 17 h.", "14:30, 2.5 hour, 17:00"],
    ["Nous sommes ouverts de 9h à 18h.", "9:00, 18:00"],
    ["Il part à 17 heures 16 ou à 8h du soir.", "17:16, 20:00"],
    ["Venez à trois heures moins le quart.", "2:45|14:45"],
    ["Le vol dure 13 heures, et il faut 2 à 3 heures de route.", "13 hour, 2 hour, 3 hour"],
    ["Prenez-le toutes les 8h, avant 11 heures, après 10h de jeûne.", "8 hour, 11:00, 10 hour"],
    ["Vous êtes livré sous 48h ou en 3 jours ouvrés.", "48 hour, 3 workday"],
    ["Le prix est de 1 250,50 €, de 12€50 ou de 2 millions d'euros.", "1250.5 EUR, 12.5 EUR, 2000000 EUR"],
    ["Cela fait deux cent quatre-vingt-dix-sept euros.", "297 EUR"],
    ["Comptez une demi-heure, avec une garantie d'un an.", "0.5 hour, 1 year"],
    ["Le 1er janvier 2027, puis du 5 au 7 mars.", "2027-1-1, 3-5, 3-7"],
    ["Le musée a 1 442 robes.", "1442"],
    ["Choisissez une heure et un jour. Votre code est XL9FSD8H.", ""],
  ],
  "es-PE": [
    ["El precio es S/ 120.00, $1,500 MXN o 1.250,50 €.", "120 PEN, 1500 MXN, 1250.5 EUR"],
    ["Son 2,4 millones de euros, no dos mil quinientos soles.", "2400000 EUR, 2500 PEN"],
    ["Tarda treinta y cinco días, 3 días hábiles o una hora y media.", "35 day, 3 workday, 1.5 hour"],
    ["Su cita es el 5 de abril de 2026 a las 3 de la tarde.", "2026-4-5, 15:00"],
    ["Puede venir a las 10:30 a. m. o a las ocho menos cuarto de la noche.", "10:30, 19:45"],
    ["Atendemos de 9 a 18 h, del 5 al 7 de mayo.", "9:00, 18:00, 5-5, 5-7"],
    ["Tome 2 pastillas cada 8 horas durante once días.", "2 tablet, 8 hour, 11 day"],
    ["Responderemos dentro de las 12 horas.", "12 hour"],
    ["Elija una hora y un día, por favor.", ""],
  ],
  "ru-RU": [
    ["Доставка 2-3 рабочих дня, стоимость 1 500 руб.", "2 workday, 3 workday, 1500 RUB"],
    ["Это 2,5 млн рублей или две тысячи пятьсот долларов.", "2500000 RUB, 2500 USD"],
    ["В течение двух недель, 3-х дней, за полчаса.", "2 week, 3 day, 0.5 hour"],
    ["Номер на 3 ночи, в 2 часах езды.", "3 night, 2 hour"],
    ["Приём 7 января 2027 г. в 3 часа дня.", "2027-1-7, 15:00"],
    ["С 5-го по 7-е мая и двадцать первого июня.", "5-5, 5-7, 6-21"],
    ["Мы работаем с 10 до 19 часов.", "10:00, 19:00"],
    ["Выпущен в 1961 г., весит 500 г.", "1961, 500 g"],
    ["Коллекция содержала 1 442 костюма.", "1442"],
    ["3 дня в неделю 2 часа", "3 day, 2 hour"],
  ],
  "ar-AE": [
    ["السعر ١٬٢٥٠٫٥٠ درهم، بخصم ٢٠٪", "1250.5 AED, 20 percent"],
    ["التذكرة بـ50 ريالاً أو بخمسة وعشرين دولاراً", "50 SAR, 25 USD"],
    ["الحجز لشخصين، لمدة يومين أو ثلاثة أيام أو ١٥ يوماً", "2 person, 2 day, 3 day, 15 day"],
    ["تستغرق الرحلة ساعة ونصف، أو ساعتين و15 دقيقة", "1.5 hour, 2.25 hour"],
    ["التوصيل خلال 3-5 أيام عمل", "3 workday, 5 workday"],
    ["موعدك ٥ يناير ٢٠٢٧ الساعة ٣ مساءً", "2027-1-5, 15:00"],
    ["الساعة الثالثة والنصف عصراً، في 12 كانون الثاني", "15:30, 1-12"],
    ["من 9 صباحاً إلى 5 مساءً", "9:00, 17:00"],
    ["اتصل على ٠٥٠١٢٣٤٥٦٧", "501234567"],
    ["أتمنى لك يوماً سعيداً، في أي ساعة تريد؟", ""],
  ],
};

describe.each(Object.entries(SENTENCES))("%s", (locale, sentences) => {
  test.each(sentences)("parses %s, also under the default locale", (text, expected) => {
    expect(formatClaims(text, locale)).toBe(expected);
    expect(formatClaims(text)).toBe(expected);
  });
});

test.each([
  ["at quarter past 12 in the afternoon", "12:15"],
  ["half past six, or quarter to 5 in the evening", "6:30|18:30, 16:45"],
  ["afternoon 3:30 or night 9", "15:30, 21:00"],
  ["3 evening classes of 5h 30m", "3, 5.5 hour"],
  ["Take 2 capsules or 10 drops, at 3 bar or 40 psi", "2 tablet, 10 drop, 3 bar, 40 psi"],
  ["a difference of $+167.87 on an i7/8GB", "167.87 USD, 8 gb"],
  ["product 8024098596 (Tablet)", "8024098596"],
])("parses the English %s", (text, expected) => expect(formatClaims(text)).toBe(expected));

test.each(["en-US", "tr-TR", "de-DE", "fr-FR", "es-ES", "ru-RU", "ar-AE", "it-IT"])(
  "under %s, another language's words add no value to English or Turkish text",
  (locale) => {
    expect(
      formatClaims("Julio from Le Mans took it once and paid for the 2 pies and 1 tag at 5 an hour.", locale),
    ).toBe("2, 1, 5");
    expect(formatClaims("Bu ürün için 3 ay içinde on bin TL ve 5 mil daha var.", locale)).toBe(
      "3 month, 10000 TRY, 5 mile",
    );
  },
);

test("a unit in another language is read in a long English text", () => {
  const filler = "The rooms are on the quiet side of the house. ".repeat(200);
  expect(formatClaims(`${filler}Lieferzeit: 3 Tage. ${filler}Срок: 2 недели.`)).toBe("3 day, 2 week");
});

describe("a space between groups of digits", () => {
  test.each([
    "1 850 TL",
    "1\u00a0850 TL",
    "1\u202f850\u00a0₺",
    "₺1 850",
    "1'850 TL",
    "It is at 1 850 TL",
    "Saat 1 850 TL",
  ])("%s is 1850 and nothing else", (text) => {
    const values = parsePassage(text, "tr-TR").facts.flatMap((fact) => fact.interpretations);
    expect(values).toMatchObject([{ value: 1850, unit: { name: "TRY" } }]);
  });

  test.each(["2 850 TL'lik bilet", "2 850 ml bottles"])(
    "%s may also start with a count, as its second reading",
    (text) => {
      expect(parsePassage(text, "tr-TR").facts[0].interpretations.map(({ value }) => value)).toEqual([2850, 850]);
    },
  );

  test.each([
    ["Dolgu 30\t850 TL", "30, 850 TRY"],
    ["B12 420 TL", "420 TRY"],
    ["%20 850 TL", "20 percent, 850 TRY"],
  ])("%s is two numbers", (text, expected) => expect(formatClaims(text, "tr-TR")).toBe(expected));
});

describe("a reply in another language than its evidence", () => {
  test.each([
    ["Fiyat 3.400 TL", "Это стоит 3 400 лир"],
    ["Fiyat 2.400.000 TL", "2,4 Millionen TL"],
    ["It costs $465,000", "465 тыс. долларов"],
    ["It costs $465,000", "465 ألف دولار"],
    ["The museum has 14,000 hats.", "Das Museum hat 14.000 Hüte, was an die Oper erinnert."],
    [{ leaveAt: "14:13" }, "Le train part à 14h13."],
    [{ price: 500, currency: "MXN" }, "El precio es de $500."],
    [{ dauerMinuten: 90 }, "It takes 1.5 hours."],
    ["Lieferzeit: 14 Tage", "Delivery takes 2 weeks."],
    ["The fee is 1.500 KWD.", "الرسوم ١٫٥ دينار"],
  ])("%j supports %s", (evidence, reply) => expect(listUnsupported(evidence, reply)).toEqual([]));

  test.each([
    ["3 Tage", "3 Wochen"],
    ["It costs $465,000", "465 000 евро"],
    ["Fiyat 3.400 TL", "٣٩٠٠ ليرة"],
    ["El plazo es de 30 días.", "30 semanas"],
    [{ dauerMinuten: 90 }, "90 hours"],
    ["It takes 3 days", "يومين"],
    ["Range: up to 10 bar", "10 psi"],
  ])("%j does not support %s", (evidence, reply) => expect(listUnsupported(evidence, reply)).toEqual([reply]));
});

describe("a language with no lexicon", () => {
  test.each([
    ["Delivery takes 14 days.", "La consegna è prevista in 2 settimane.", "en-US"],
    ["Delivery takes 14 days.", "Toimitus vie 2 viikkoa.", "fi-FI"],
    ["Delivery takes 14 days.", "Доставка триває 2 тижні.", "en-US"],
    ["It costs €2,400,000.", "Il prezzo è di 2,4 milioni di euro.", "en-US"],
    ["It costs ¥2,400,000.", "価格は240万円です。", "en-US"],
    ["It costs €2,400,000.", "Se on noin 2,4 miljoonan euron kauppa.", "fi-FI"],
    ["The weight is 1.25 kg and the price is €1,250.", "Il peso è 1,250 kg e il prezzo è 1.250 €.", "it-IT"],
    ["La consegna è in 3 giorni.", "Delivery takes 3 days.", "en-US"],
    ["Il prezzo è di 2,4 milioni di euro.", "It costs €2.4 million.", "en-US"],
  ])("%s supports %s", (evidence, reply, locale) => expect(listUnsupported(evidence, reply, locale)).toEqual([]));

  test.each([
    ["It costs €850.", "Il prezzo è 950 € per notte.", "950 €"],
    ["It costs €2.40.", "Il prezzo è di 2,4 milioni di euro.", "2,4 milioni di euro"],
    ["Your slot is at 14:30.", "ご予約は15:30です。", "15:30"],
  ])("%s does not support %s", (evidence, reply, quote) => expect(listUnsupported(evidence, reply)).toEqual([quote]));

  test("hasLexicon is true for the seven languages only, in any region", () => {
    const locales = ["en", "tr-TR", "de-CH", "fr-CA", "es-419", "RU", "ar-EG", "it-IT", "ja", "fa-IR", "est", "und"];
    expect(locales.filter(hasLexicon)).toEqual(locales.slice(0, 7));
  });
});

test.each([
  ["de-DE", "am 25. Januar 2027 um 14 Uhr", "am 1. Februar 2027 um 14 Uhr"],
  ["de-DE", "vom 22. bis 26. Januar", "vom 29. Januar bis 2. Februar"],
  ["de-DE", "Ich komme am 25.1.", "Ich komme am 1.2."],
  ["fr-FR", "le 25 janvier ou le 1er février", "le 1er février ou le 8 février"],
  ["es-ES", "del 22 al 26 de enero de 2027", "del 29 de enero al 2 de febrero de 2027"],
  ["ru-RU", "25 января или седьмого мая", "1 февраля или 14 мая"],
  ["ar-AE", "٢٥ يناير ٢٠٢٧", "١ فبراير ٢٠٢٧"],
])("a %s date shifts by a week in its own spelling: %s", (locale, text, expected) => {
  expect(shiftDates(text, computeShift("2027-01-04", "2027-01-11", locale))).toBe(expected);
});
