// One seeded conversation: the case that a tester would write, and the bot's fixed choices.
import type { Anchor } from "../../src/core/cases/anchor.ts";
import { type Random, shuffleItems } from "../../src/core/stats/random.ts";
import type { Business, Field, Language, Templates } from "./templates.ts";

export type Fault = "none" | "loop" | "wrong-input" | "no-call";
/** Dates are ISO, times are HH:MM, and phones are digits. */
export type Values = Partial<Record<Field, string>>;

interface ScenarioKind {
  templates: Templates;
  language: Language;
  business: Business;
  fault: Fault;
}

export interface Scenario extends ScenarioKind {
  anchor: Anchor;
  rawCase: object;
  /** In the order in which the bot asks. */
  fields: Field[];
  /** Undefined if the bot asks an open question for the time. */
  slots: string[] | undefined;
  /** The field that a `wrong-input` bot changes, or that a `loop` bot never stores. */
  faultyField: Field;
}

const BUSINESS_FIELDS: Record<Business, Field[]> = {
  clinic: ["name", "phone", "date", "time"],
  salon: ["name", "phone", "date", "time"],
  restaurant: ["name", "phone", "date", "time", "partySize"],
  hotel: ["name", "email", "date", "nights", "partySize"],
  shop: ["orderId", "name", "email", "phone", "date"],
};
const CUSTOMERS = {
  en: { names: ["Test Customer", "Alex Morgan", "Priya Shah"], phones: ["+44 7700 900123", "07700 900456"] },
  tr: { names: ["Deneme Kaydı", "Ayşe Yılmaz", "İlker Öztürk"], phones: ["0532 000 00 00", "05440001122"] },
};
const LOCALES = { en: ["en-GB", "en-US"], tr: ["tr-TR"] };
const TIMES = ["09:30", "10:00", "11:15", "13:00", "14:30", "16:00", "17:45", "19:00"];

export const pickItem = <Item>(items: readonly Item[], random: Random): Item =>
  items[Math.floor(random() * items.length)] as Item;

export function createScenario(kind: ScenarioKind, random: Random): Scenario {
  const { templates, language, business } = kind;
  const { ask, answer } = templates.businesses[business];
  const today = Temporal.PlainDate.from("2027-01-04").add({ days: Math.floor(random() * 365) });
  const dayOffset = 2 + Math.floor(random() * 20);
  const times = shuffleItems(TIMES, random).slice(0, pickItem([2, 3, 4], random));
  const slots = BUSINESS_FIELDS[business].includes("time") && random() < 0.6 ? times.toSorted() : undefined;
  const isAnyTime = slots !== undefined && random() < 0.4;
  const allValues: Values = {
    name: pickItem(CUSTOMERS[language].names, random),
    phone: pickItem(CUSTOMERS[language].phones, random),
    email: pickItem(["test@example.com", "qa.booking@example.org"], random),
    orderId: pickItem(["ORD-48213", "TR7730415", "10482937"], random),
    date: `{{date +${dayOffset}d}}`,
    time: isAnyTime ? "any" : times[0],
    partySize: pickItem(["2", "3", "4", "6"], random),
    nights: pickItem(["2", "3", "5"], random),
  };
  const user: Values = Object.fromEntries(BUSINESS_FIELDS[business].map((field) => [field, allValues[field]]));
  const input: Values = {
    ...user,
    date: `{{date +${dayOffset}d | iso}}`,
    ...(user.phone && { phone: user.phone.replace(/\D/g, "") }),
    ...(isAnyTime && { time: slots[0] }),
  };
  const fields = shuffleItems<Field>(
    [...BUSINESS_FIELDS[business], ...(random() < 0.5 ? ["extra" as const] : [])],
    random,
  );
  // Slots belong to a day, so the date comes first.
  const [dateIndex, timeIndex] = [fields.indexOf("date"), fields.indexOf("time")];
  if (slots && timeIndex < dateIndex) [fields[timeIndex], fields[dateIndex]] = ["date", "time"];
  return {
    ...kind,
    anchor: { date: today.toString(), locale: pickItem(LOCALES[language], random), timezone: "Europe/Istanbul" },
    rawCase: { id: business, ask, user: { ...user, answers: [answer] }, until: { tools: [{ name: "book", input }] } },
    fields,
    slots,
    faultyField: pickItem(BUSINESS_FIELDS[business], random),
  };
}
