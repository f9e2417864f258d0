// Which kinds of value a question asks for, in the seven languages.
import type { Fact } from "../values/fact.ts";
import { compileKeywords } from "./words.ts";

const TOPIC_KEYWORDS = {
  money: `cost*, price*, pricing, fee, fees, charge, charges, charged, rate, rates, fare, expensive, free, deposit, fiyat*,
    ücret*, kaç para*, kaç tl, kaç lira, tutar*, bedel*, maliyet*, kapora, *kosten*, kostet, *preis*, *gebühr*, teuer,
    *bestellwert, coût*, prix, tarif*, frais, gratuit*, montant, cuesta*, cuánto vale, precio*, costo*, coste*, gastos,
    gratis, стоит, стоят, стоимост*, цена, цены, цену, бесплатн*, платн*, сумма, سعر, أسعار, تكلف*, يكلف, رسوم, ثمن, بكم,
    مجان*`,
  duration: `how long, how soon, how quickly, how fast, how far in advance, how early, how often, how much time,
    how much notice, duration, period, deadline, delivery time*, shipping time*, turnaround, süre*, sürer, sürüyor,
    kaç gün*, kaç saat*, kaç hafta*, kaç ay*, kaç yıl*, kaç dakika*, ne kadar zaman*, ne kadar önce*, ne sıklıkla, wie lang*,
    wie schnell, wie oft, *dauer*, *frist*, lieferzeit*, combien de temps, délai*, durée, dure, cuánto tiempo, tarda*,
    dura, duración, plazo*, как долго, как быстро, как часто, сколько времени, срок*, длится, занимает, مدة, يستغرق,
    تستغرق, كم من الوقت`,
  time: `what time, hours, open, opening, close, closing, saat kaç*, kaçta*, kaça kadar, saatler*, açık*, açılı*, kapan*,
    mesai, *öffnungszeit*, sprechzeit*, geöffnet, uhr, uhrzeit, öffne*, schließ*, horaire*, quelle heure, heures d'ouverture,
    ouvert*, ferme*, horario*, qué hora, abre*, abierto*, cierra*, во сколько, до скольки, часы работы, график*,
    режим работы, время работы, ساعات العمل, مواعيد, أوقات, دوام, أي ساعة`,
  date: "what date, which date, hangi tarih*, datum, quelle date, qué fecha, какого числа, дата, تاريخ",
  phone: `phone, telephone, call, hotline, whatsapp, telefon*, numaranız*, arayabilir*, *rufnummer, anrufen, téléphone,
    appeler, teléfono, llamar*, телефон*, позвонить, هاتف*, رقمكم`,
  email: "email, e-mail, e-posta*, eposta*, mail, courriel, correo, почт*, بريد*",
  url: "website, url, link, web sitesi*, webseite, site web, sitio web, página web, сайт, ссылк*, رابط",
  percent: `percent*, discount*, interest, commission, yüzde, indirim*, faiz*, komisyon*, oran*, prozent, *rabatt*,
    pourcentage, réduction*, remise*, porcentaje, descuento*, процент*, скидк*, комисси*, خصم, نسبة`,
  age: "how old, age, yaş, yaşı*, wie alt, *alter, edad, возраст*, скольки лет, عمر, سن",
};

export type Topic = keyof typeof TOPIC_KEYWORDS | "count" | "measure";

const TOPIC_PATTERNS = Object.entries(TOPIC_KEYWORDS).map(
  ([topic, keywords]) => [topic as Topic, compileKeywords(keywords)] as const,
);

/** Question words that fit several kinds, each with those kinds grouped by likelihood. */
const OPEN_PATTERNS: [RegExp, Topic[][]][] = [
  [
    compileKeywords("how many, kaç, wie viele, wieviele, combien de, combien d, cuántos, cuántas, كم عدد"),
    [["count", "measure", "age"], ["duration"]],
  ],
  [
    compileKeywords(`how much, how big, how large, how heavy, how far, minimum, maximum, limit*, ne kadar*, wie viel,
      wieviel, wie hoch, wie groß, wie weit, mindest*, maximal*, combien, cuánto, cuánta, mínim*, máxim*, сколько,
      минимальн*, максимальн*, كم, حد`),
    [["money"], ["percent", "measure", "count", "age"], ["duration"]],
  ],
  [compileKeywords("when, ne zaman*, wann, quand, cuándo, когда, متى"), [["time", "date", "duration"]]],
  [
    compileKeywords(`contact*, reach, get in touch, support, iletişim*, ulaşabilir*, ulaşırım, kontakt*, erreiche*, joindre,
      comunic*, связаться, контакт*, تواصل, أتواصل, اتصال`),
    [["phone", "email"]],
  ],
];

export const CLOSING_TIME = compileKeywords(
  "close, closes, closing, until, kapan*, kaça kadar, schließ*, bis wann, ferme*, jusqu, cierra*, hasta, закрыва*, до скольки, تغلق*, يغلق",
);
export const OPENING_TIME = compileKeywords(
  "do you open, start*, begin*, açılı*, başl*, öffnet, öffnen, ab wann, ouvre*, abre*, открыва*, تفتح*, يفتح",
);

export function classifyValue(fact: Fact): Topic {
  if (fact.kind !== "quantity") return fact.kind;
  const unit = fact.interpretations[0]?.unit;
  if (unit?.kind === "money") return "money";
  if (unit?.name === "age") return "age";
  if (!unit || unit.kind === "count") return "count";
  if (unit.dimension === "percent") return "percent";
  return ["duration", "months", "workdays"].includes(unit.dimension) ? "duration" : "measure";
}

/** The kinds of value that `words`, folded by `foldWords`, ask for: in groups of equally likely ones, the likeliest first. */
export function listTopicGroups(words: string): Topic[][] {
  const named = TOPIC_PATTERNS.filter(([, pattern]) => pattern.test(words)).map(([topic]) => topic);
  const open = OPEN_PATTERNS.find(([pattern]) => pattern.test(words))?.[1] ?? [];
  // "How long is delivery free?" names a price too.
  if (named.includes("duration")) return [["duration"], named, ["date"]];
  if (named.includes("money")) return [open[0]?.includes("count") ? ["count", ...named] : named, ["percent"]];
  return named.length > 0 ? [named, ...open] : open;
}
