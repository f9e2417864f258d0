// How the bots read a customer's message. It shares no code with the product, so that a fault cannot cancel out.
import type { Scenario, Values } from "./scenario.ts";
import type { Field } from "./templates.ts";

/** In order: each match is removed before the next pattern is tried. */
const PATTERNS: [Field, RegExp][] = [
  ["email", /([\w.]+@[\w.]+\w)/],
  ["time", /\b(\d\d?[:.]\d\d(?:\s[AP]M)?)\b/],
  ["phone", /(\+?\d(?: ?\d){9,12})/],
  ["orderId", /\b([A-Z]{2,3}-?\d{5,}|\d{8})\b/],
  ["partySize", /\b(\d) (?:people|persons?|guests?|kişi)/],
  ["nights", /\b(\d) (?:nights?|gece)/],
  ["name", /(\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+)/u],
];

export const isConfirmation = (message: string): boolean =>
  /\b(yes|confirm|go ahead|evet|onayl)/i.test(message) && !/\b(no|not|hayır)\b/i.test(message);

function normalizeValue(field: Field, value: string): string {
  if (field === "phone") return value.replace(/\D/g, "");
  if (field !== "time") return value;
  const [hour = "", minute] = value.split(/\D/);
  return `${String(value.endsWith("PM") ? (Number(hour) % 12) + 12 : hour).padStart(2, "0")}:${minute}`;
}

function findDate(message: string, { anchor }: Scenario): { iso: string; text: string } | undefined {
  const [text, dayBefore, monthName, dayAfter, year] =
    /(?:(\d{1,2}) )?(\p{Lu}\p{Ll}+) (?:(\d{1,2}), )?(\d{4})\b/u.exec(message) ?? [];
  const monthFormat = new Intl.DateTimeFormat(anchor.locale, { month: "long", timeZone: "UTC" });
  const month = Array.from({ length: 12 }, (_, index) => monthFormat.format(Date.UTC(2027, index))).indexOf(
    monthName ?? "",
  );
  const day = Number(dayBefore ?? dayAfter);
  if (!text || month < 0 || !day) return undefined;
  return { iso: new Temporal.PlainDate(Number(year), month + 1, day).toString(), text };
}

/** A number without a unit counts only if exactly one count is among `askedFields`. */
export function parseMessage(message: string, askedFields: Field[], scenario: Scenario): Values {
  const values: Values = {};
  const date = findDate(message, scenario);
  if (date) values.date = date.iso;
  let rest = date ? message.replace(date.text, "|") : message;
  const { say } = scenario.templates.businesses[scenario.business].answer;
  if (rest.includes(say)) values.extra = say;
  rest = rest.replace(say, "|");
  for (const [field, pattern] of PATTERNS) {
    const value = pattern.exec(rest)?.[1];
    if (value) values[field] = normalizeValue(field, value);
    rest = rest.replace(pattern, "|");
  }
  const [countField, ...otherCountFields] = askedFields.filter((field) => field === "partySize" || field === "nights");
  const bareCount = /\b\d\b/.exec(rest)?.[0];
  if (countField && bareCount && otherCountFields.length === 0) values[countField] ??= bareCount;
  return values;
}
