// Tells phone numbers, national ids and card numbers from other numbers. Every repeat is bounded, so time is linear.
import { parsePhoneAt } from "../values/contacts.ts";
import type { PersonalValue } from "./personal-values.ts";

const MIN_DIGITS = 7;
const MAX_DIGITS = 19;
const LABEL_CONTEXT_LENGTH = 40;

const DAY = "(?:0?[1-9]|[12]\\d|3[01])";
const YEAR = "(?:19|20)\\d\\d";
const CLOCK = "(?:[01]?\\d|2[0-4])\\.[0-5][05]";
const AMOUNT =
  "(?:[1-9]\\d{0,2}(?:[.,]\\d{3}){1,4}|(?<!\\d )[1-9]\\d{0,2}(?: \\d{3}){1,3}|[1-9]\\d{0,11})(?:[.,]\\d\\d?)?";
const UNIT =
  "[₺$€£%](?!\\d)|(?:tl|try(?! \\p{L})|usd|eur|gbp|lira|dolar|dollars?|euros?|adet|pieces|units|kg|km|mg|ml)(?![\\p{L}'’])";
/** Run and trial ids, dates, times, decimals and amounts. They are removed first, so that no phone number extends into one. */
const OTHER_NUMBERS = new RegExp(
  [
    "\\b(?=[a-z\\d]{0,14}\\d[a-z])[a-z\\d]{16}(?:-\\d{5}-\\d{3})?\\b",
    `(?<!\\d|\\+)(?:${DAY}[./-]${DAY}[./-]${YEAR}|${YEAR}[./-]${DAY}[./-]${DAY})(?!\\d)`,
    `(?<!\\d[./-]?|\\+)${DAY}([./-])${DAY}\\1\\d\\d(?!\\1?\\d)`,
    `(?<!\\d[./-]?|\\+)(?:${DAY} ${DAY} ${YEAR}(?<!\\d .{8,10})(?! ?\\d)|${CLOCK} ?- ?${CLOCK}(?!\\d))`,
    "(?<!\\d)\\d\\d?(?::\\d\\d){1,2}(?:\\.\\d{1,9})?(?!\\d)",
    "(?<!\\d\\.?|\\+)\\d\\d?\\.\\d{1,20}(?!\\.?\\d)",
    "(?<!\\d)(?:7/24|24/7)(?!\\d)",
    `[₺$€£] ?${AMOUNT}(?: ?- ?${AMOUNT})?(?!\\d)`,
    `(?<!\\d|(?:\\d{4}[ -]){3})(?:(?<!\\d[ -])${AMOUNT} ?- ?)?${AMOUNT} ?(?:${UNIT})`,
  ].join("|"),
  "giu",
);
/** Ids with letters: the UK's NINO, Spain's DNI and NIE, and Italy's codice fiscale. */
const ALPHANUMERIC_ID =
  /\b(?:[A-Z]{2}(?: ?\d\d){3} ?[A-D]|(?:\d{8}|[XYZ]\d{7})-?[A-Z]|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z])\b/g;
const DIGIT_GROUP = /(?:\(?\+ ?|\()?(\d+)/g;
const SEPARATOR = /^[\s()./-]{0,3}$/;
const PERSONAL_LABEL =
  /(?<!\p{L})(?:t\.?c\.?(?!\p{L})|tckn|k[iİ]ml[iİ]k|ssn|sin\b|social security|national id|identity|passport|pasaport|tel(?:efon|ephone|\b)|phone|mobile|cell|call\b|cep\b|gsm|whatsapp|fa(?:x|ks))[^\d\0\n,;!?]{0,20}$/iu;
const REFERENCE_LABEL =
  /(?:#|(?<!\p{L})(?:order|invoice|tracking|ticket|booking|ref|sku|barcode|sipari[sş]|fatura|takip|rezervasyon|barkod)\p{L}{0,6}(?: (?:no|id|number|code|numara\p{L}{0,6}|kod\p{L}{0,4}))?(?: is)?)[ .:#*]{0,4}(?:[a-z]{1,4}-?)?$/iu;

/** Groupings that `phoneAt` does not cover. */
const SHAPES = [
  /^[2-9]\d{9}$|^[1-9]\d{10}$|^(?:90|44)\d{10}$|^[2-6]\d{14,15}$/,
  /^\d{3}([ .-])\d\d\1\d{4}$/, // SSN
  /^0[1-9](?:\.\d\d){4}$/, // French phone number
  /^\d{3}[ .]\d{3}[ .]\d{3}[ .-]\d\d$/, // TCKN, CPF
  /^(?:90 ?)?[2-58]\d\d[ ./-]{1,3}\d{3}[ .-]{0,3}\d\d[ .-]{0,3}\d\d$/,
  /^\d{4}(?:[\s.-]{1,3}\d{4}){2,3}$|^\d{4}[ -]\d{6}[ -]\d{4,5}$/, // Aadhaar, cards
];

function hasLuhnChecksum(digits: string): boolean {
  let sum = 0;
  for (let index = 0; index < digits.length; index += 1) {
    const value = Number(digits[digits.length - 1 - index]) * (1 + (index % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

function hasTcknChecksum(digits: string): boolean {
  const sumAt = (...indexes: number[]): number => indexes.reduce((sum, index) => sum + Number(digits[index]), 0);
  const [odd, even] = [sumAt(0, 2, 4, 6, 8), sumAt(1, 3, 5, 7)];
  return (odd * 7 + even * 9) % 10 === sumAt(9) && (odd + even + sumAt(9)) % 10 === sumAt(10);
}

type Label = "personal" | "reference" | undefined;

/** How strongly `written` indicates one whole personal number, from 0 (it is none) to 3. */
function scoreCandidate(written: string, digits: string, label: Label): number {
  // Lists of prices or years, thousands separators, and decimal fractions.
  if (/^(?:(?:[1-9]\d{1,3}0|20[1-3]\d)(?:[\s/-]+|$)){2,}$/.test(written)) return 0;
  if (/^[1-9]\d{0,2}(?:\.\d{3})+$|^\d+\.\d+$/.test(written) && label !== "personal") return 0;
  const isCard = /^[2-6]\d{12,18}$/.test(digits) && /^\d{4,}(?:[\s.-]+\d{4,})*(?:[ -]\d{1,3})?$/.test(written);
  if (isCard && hasLuhnChecksum(digits)) return digits.length === 16 || /^3\d{14}$/.test(digits) ? 3 : 2;
  if (/^[1-9]\d{10}$/.test(digits) && /^\d{3}[\d .-]+$/.test(written) && hasTcknChecksum(digits)) return 3;
  if (label === "reference" && !/^\(?(?:\+|05)/.test(written)) return 0;
  // Turkish and North American numbers have a fixed length, which shows where the next number begins.
  if (/^(?:\(?(?:\+ ?|00)(?:90|1)|\(?0[2-58])/.test(written) && /^(?:0|(?:00)?(?:900?|1))[1-9]\d{9}$/.test(digits))
    return 3;
  if (SHAPES.some((shape) => shape.test(written))) return 2;
  // A short number with a leading zero is an order number or a code.
  if (/^0\d{0,8}$/.test(digits) && label !== "personal") return 0;
  return parsePhoneAt(written, 0, label === "personal")?.end === written.length ? 1 : 0;
}

function readLabel(text: string, start: number): Label {
  const context = text.slice(Math.max(0, start - LABEL_CONTEXT_LENGTH), start);
  if (REFERENCE_LABEL.test(context)) return "reference";
  return PERSONAL_LABEL.test(context) ? "personal" : undefined;
}

/** The personal numbers of `source`, which holds no e-mail address or IBAN. */
export function findPersonalNumbers(source: string, assumeLabel: boolean): PersonalValue[] {
  const values: PersonalValue[] = [];
  const maskSpan = (match: string): string => "\0".repeat(match.length);
  const text = source
    .replace(ALPHANUMERIC_ID, (id, start: number) => {
      values.push({ kind: "number", start, end: start + id.length, canonical: id.replace(/\W/g, "").toLowerCase() });
      return maskSpan(id);
    })
    .replace(OTHER_NUMBERS, maskSpan);
  const groups = Array.from(text.matchAll(DIGIT_GROUP), ({ 0: match, 1: digits = "", index }) => ({
    start: index,
    end: index + match.length,
    digits,
  }));

  let consumedEnd = 0;
  for (const [firstIndex, { start }] of groups.entries()) {
    if (start < consumedEnd) continue;
    let best: { score: number; end: number } | undefined;
    let digits = "";
    let previousEnd = start;
    let label: Label;
    for (const group of groups.slice(firstIndex, firstIndex + MAX_DIGITS)) {
      if (!SEPARATOR.test(text.slice(previousEnd, group.start))) break;
      previousEnd = group.end;
      digits += group.digits;
      if (digits.length > MAX_DIGITS) break;
      if (digits.length < MIN_DIGITS) continue;
      label ??= assumeLabel ? "personal" : readLabel(text, start);
      // A parenthesis that does not close inside the number is punctuation.
      const written = text.slice(start, group.end).replace(/^\((?!.*\))/, "");
      const score = scoreCandidate(written, digits, label);
      if (score >= (best?.score ?? 1)) best = { score, end: group.end };
    }
    if (!best) continue;
    consumedEnd = best.end;
    const written = text.slice(start, best.end);
    const canonical = written.replace("(0)", "").replace(/\D/g, "").replace(/^0+/, "");
    const isInternational = /^\(?(?:\+|00)/.test(written) || (canonical.length > 10 && canonical.length < 14);
    values.push({ kind: "number", start, end: best.end, canonical, isInternational });
  }
  return values;
}
