import { findPersonalValues, type PersonalValue } from "./personal-values.ts";

/** Not Slack markup, unlike `*` and `_`. */
const MASK = "•";
const LOCAL_PHONE_DIGITS = 7;
const MIN_NATIONAL_DIGITS = 8;
const MIN_CARD_DIGITS = 14;

/** Every national number that an international one may hold: a country code has one to three digits. */
const listNationalNumbers = ({ canonical, isInternational }: PersonalValue): string[] =>
  (isInternational ? [1, 2, 3] : [])
    .map((codeLength) => canonical.slice(codeLength).replace(/^0+/, ""))
    .filter((digits) => digits.length >= MIN_NATIONAL_DIGITS);

function maskValue(written: string, { kind, canonical }: PersonalValue): string {
  if (kind === "email") return written.replace(/^(.).*?(?=@|%40)/u, `$1${MASK.repeat(3)}`);
  const prefixLength = kind === "iban" ? 2 : 0;
  const suffixLength = canonical.length >= MIN_CARD_DIGITS ? 4 : 2;
  const characterCount = written.replace(/[^a-z\d]/gi, "").length;
  let index = -1;
  return written.replace(/[a-z\d]/gi, (character) => {
    index += 1;
    return index < prefixLength || index >= characterCount - suffixLength ? character : MASK;
  });
}

/** Indexes `publicTexts` once, for masking many texts. See `maskPersonalData`. */
export function createPersonalDataMasker(
  publicTexts: readonly string[],
): (text: string, options?: { assumeLabel: boolean }) => string {
  const publicValues = new Set<string>();
  const publicShortForms = new Set<string>();
  for (const text of publicTexts) {
    // Also numbers with no label, because a reply may add the label that makes one personal.
    for (const value of [...findPersonalValues(text), ...findPersonalValues(text, { assumeLabel: true })]) {
      publicValues.add(value.canonical);
      for (const digits of listNationalNumbers(value)) publicShortForms.add(digits);
      if (value.kind === "number") publicShortForms.add(value.canonical.slice(-LOCAL_PHONE_DIGITS));
    }
  }
  const isPublic = (value: PersonalValue): boolean =>
    publicShortForms.has(value.canonical) ||
    [value.canonical, ...listNationalNumbers(value)].some((form) => publicValues.has(form));

  return (text, options) => {
    let masked = "";
    let offset = 0;
    for (const value of findPersonalValues(text, options)) {
      if (isPublic(value)) continue;
      masked += text.slice(offset, value.start) + maskValue(text.slice(value.start, value.end), value);
      offset = value.end;
    }
    return masked + text.slice(offset);
  };
}

/**
 * Masks national ids, phone numbers, e-mail addresses, IBANs and card numbers in `text`, except for their last digits,
 * or first letter and domain. A value that `publicTexts` hold, in any spelling, is not masked.
 */
export const maskPersonalData = (text: string, publicTexts: readonly string[]): string =>
  createPersonalDataMasker(publicTexts)(text);
