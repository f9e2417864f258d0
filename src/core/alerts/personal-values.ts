// Locates personal data by shape. A checksum only widens what is found: a mistyped number still identifies a person.
import { findPersonalNumbers } from "./personal-numbers.ts";

export interface PersonalValue {
  /** A `number` is a phone number, a national id or a card number; their shapes overlap. */
  kind: "email" | "iban" | "number";
  start: number;
  end: number;
  /** Lower case, without separators or a trunk prefix. */
  canonical: string;
  /** Whether `canonical` may start with a country calling code. */
  isInternational?: boolean;
}

// Every repeat in this file is bounded, so time is linear.
/** Unlike `findLinks`, it matches non-ASCII letters and an address inside a URL. */
const EMAIL =
  /(?<![\p{L}\p{N}])[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_.+%-]|\\_|'(?=\p{L})){0,63}(?:@|%40)(?:[\p{L}\p{N}-]{1,63}\.){1,6}\p{L}{2,24}/gu;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const IBAN_START = /(?:(?<![a-z\d])|(?<=iban))[a-z]{2}[ -]?\d\d/gi;
const IBAN_GROUP = /[\s.-]{0,3}([a-z\d]{1,34})/iy;
const MIN_IBAN_LENGTH = 15;
const MAX_IBAN_LENGTH = 34;
const IBAN_COUNTRIES_BY_LENGTH: Record<number, string> = {
  15: "no",
  16: "be",
  18: "dk fi fo gl nl",
  19: "mk si",
  20: "at ba ee kz lt lu xk",
  21: "ch hr li lv",
  22: "bg bh cr de gb ge ie me rs va",
  23: "ae gi il iq om",
  24: "ad cz es md pk ro sa se sk tn",
  25: "ly pt",
  26: "is tr",
  27: "fr gr it mc sm",
  28: "al az by cy do hu lb pl",
  29: "br eg ps qa ua",
  30: "jo kw mu",
  31: "mt",
  33: "ru",
};

function hasIbanChecksum(iban: string): boolean {
  let remainder = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1;
}

/** The IBAN at `start` that has its country's length or a valid checksum, or else its groups of digits. */
function readIban(text: string, start: number, prefix: string): PersonalValue | undefined {
  let canonical = prefix.replace(/[ -]/, "").toLowerCase();
  const country = canonical.slice(0, 2);
  const isKnownCountry = Object.values(IBAN_COUNTRIES_BY_LENGTH).some((countries) => countries.includes(country));
  // "at 10 …" and "is 41 …" are prose.
  const mayBeProse = /^.[a-z][ -]/.test(prefix);
  let mistyped: PersonalValue | undefined;
  IBAN_GROUP.lastIndex = start + prefix.length;
  for (let group = IBAN_GROUP.exec(text); group; group = IBAN_GROUP.exec(text)) {
    canonical += (group[1] ?? "").toLowerCase();
    if (canonical.length > MAX_IBAN_LENGTH) break;
    if (canonical.length < MIN_IBAN_LENGTH) continue;
    const value: PersonalValue = { kind: "iban", start, end: IBAN_GROUP.lastIndex, canonical };
    const hasCountryLength = IBAN_COUNTRIES_BY_LENGTH[canonical.length]?.includes(country);
    const isNumeric = /^[a-z]{2}\d\d(?:[a-z]{4})?\d+$/.test(canonical);
    if (hasCountryLength || (!isKnownCountry && isNumeric && !mayBeProse)) {
      if (hasIbanChecksum(canonical)) return value;
    }
    if (mayBeProse && country !== "tr") continue;
    if (hasCountryLength && canonical.replace(/\d/g, "").length <= 8 && /\d/.test(group[0])) return value;
    if (isKnownCountry && isNumeric) mistyped = value;
  }
  return mistyped;
}

/** The personal values of `text`, in order. With `assumeLabel`, every number is read as if "Phone:" preceded it. */
export function findPersonalValues(text: string, { assumeLabel = false } = {}): PersonalValue[] {
  const values: PersonalValue[] = [];
  // Each replacement keeps the length, so offsets stay valid for `text`.
  const maskSpan = (match: string): string => "\0".repeat(match.length);
  let remaining = text.replace(/[\t\u00a0\u2000-\u200b\u202f]/g, " ").replace(/[\u2010-\u2015\u2212]/g, "-");
  if (/@|%40/.test(remaining)) {
    remaining = remaining.replace(EMAIL, (email, start: number) => {
      const canonical = email.replace("%40", "@").replaceAll("\\", "").replaceAll("İ", "i").toLowerCase();
      values.push({ kind: "email", start, end: start + email.length, canonical });
      return maskSpan(email);
    });
  }
  remaining = remaining.replace(UUID, maskSpan);

  let withoutIbans = "";
  let offset = 0;
  for (const { 0: prefix, index } of remaining.matchAll(IBAN_START)) {
    const iban = index >= offset && readIban(remaining, index, prefix);
    if (!iban) continue;
    values.push(iban);
    withoutIbans += remaining.slice(offset, index) + maskSpan(remaining.slice(index, iban.end));
    offset = iban.end;
  }
  const numbers = findPersonalNumbers(withoutIbans + remaining.slice(offset), assumeLabel);
  return [...values, ...numbers].sort((a, b) => a.start - b.start);
}
