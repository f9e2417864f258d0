import type { Contact } from "./fact.ts";

// The look-behinds start a match only at the start of a run, and every repeat is bounded, so time stays linear.
const EMAIL = /(?<![\w.+%-])[\w.+%-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,6}/;
const PATH = /[^\s<>"'’`|\\)\]}*]{0,2000}/.source;
/** For a host with no scheme. Omits domains that are also common words or file extensions, such as "is" and "py". */
const TLD =
  "com|net|org|gov|edu|info|biz|io|co|app|dev|ai|example|test|shop|store|clinic|online|site|xyz|tech|cloud|health|" +
  "travel|istanbul|tr|uk|eu|de|fr|es|ru|nl|ch|ca|au|nz|ie|se|dk|fi|pt|gr|cz|hu|ro|bg|ua|az|kz|ae|sa|qa|eg|ma|mx|br|" +
  "ar|cl|pe|jp|cn|kr|hk|sg|za|tv|(?-i:(?<=[a-z]{4}\\.)(?:it|at|be|no|us|in|me|pl)(?! ?[a-z]))";
const HOST = `(?<![\\w.@/-])(?:[a-z\\d-]{1,63}\\.){1,6}(?:${TLD})(?![\\w\\u00c0-\\u024f-]|\\.\\w)`;
const LINK = new RegExp(`(${EMAIL.source})|(?:https?://|\\bwww\\.)${PATH}|${HOST}(?:[/?]${PATH})?`, "gi");
const LINK_HINT = /\.[a-z]{2}|:\/\//gi;
const MAX_LOOKBEHIND_LENGTH = 400;

/** Runs the expensive `LINK` pattern only on whitespace-delimited runs that match `LINK_HINT`. */
function* scanLinks(text: string): Generator<{ whole: string; email: string | undefined; start: number }> {
  let end = 0;
  for (const { index } of text.matchAll(LINK_HINT)) {
    if (index < end) continue;
    let from = index;
    while (from > end && index - from < MAX_LOOKBEHIND_LENGTH && (text[from - 1] ?? "") > " ") from--;
    for (end = index; (text[end] ?? "") > " ";) end++;
    for (const match of text.slice(from, end).matchAll(LINK))
      yield { whole: match[0], email: match[1], start: from + match.index };
  }
}

function normalizeUrl(url: string): string {
  const [, host = "", rest = ""] = /^(?:https?:\/\/)?(?:www\.)?([^/?#]*)([^#]*)/i.exec(url) ?? [];
  const path = rest.replace(/[?&]utm_\w+=[^&]*/g, "").replace(/\/(?=\?|$)/, "");
  return (host + path.replace(/\P{ASCII}+/gu, (letters) => encodeURI(letters.toWellFormed()))).toLowerCase();
}

export function findLinks(text: string): Contact[] {
  return [...scanLinks(text)].flatMap(({ whole, email, start }): Contact[] => {
    // A missing space after a full stop: "bekleriz.Net fiyat".
    if (!email && /^[^/]*[a-z]\.[A-Z][a-z]+$/.test(whole)) return [];
    // The end of a masked address: "ay***e@site.com".
    if (email && /\w\*{2,9}$/.test(text.slice(Math.max(0, start - 10), start))) return [];
    const literal = whole.replace(/[.,;:!?_]{1,9}$/, "");
    const value = email ? literal.replace(/^_+/, "").toLowerCase() : normalizeUrl(literal);
    return [{ kind: email ? "email" : "url", start, end: start + literal.length, value }];
  });
}

const DIGIT_GROUPS = /(?:\(?\+ ?|\()?\d{1,15}(?:(?:\)[ .]?[-(]?| ?\(| - |[/-] ?|[ .])\d{1,11}){0,7}/y;
const PHONE_PATTERNS = [
  /^\(?\+/,
  /^\(?0(?!\.|\d\.\d\d\b|00 )/,
  /^444 ?\d ?\d ?\d ?\d$/,
  /^(\d{1,3}[ .-]?)?\(\d{2,4}\)/,
  /^(\d{1,2}[ .-])?\d{3}[ .-]\d{3}[ .-](\d{4}|\d\d[ .-]\d\d)$/,
  /^(\d{2,3}[ -])?\d{3}[ -](\d{7}|\d{4}[ -]\d{4})$/,
  /^\d{3}([ .-])\d\d?\1\d{3}\1\d{4}$/,
  /^\d{3}[ -]\d\d[ -]\d\d$/,
  /^[2-9]\d\d-(?!\d\d[05]0)\d{4}$/,
];
/** "05-25/05-27", and a date after a number: "1 (06/06/1970". */
const DATES = /^[01]\d-[0-3]\d[/-][01]\d-[0-3]\d$|\(\d\d?([/.-])\d\d?\1(19|20)\d\d$/;

/** Matches the phone number at `start` by format rather than validity, because a fabricated one may be invalid. */
export function parsePhoneAt(text: string, start: number, hasPhoneCue: boolean): Contact | undefined {
  DIGIT_GROUPS.lastIndex = start;
  if (!DIGIT_GROUPS.test(text) || DIGIT_GROUPS.lastIndex - start < 7) return undefined;
  // What follows may be hours or another number: "0212 555 12 34 09:00", "0212 555 12 34 (7/24)".
  let literal = text.slice(start, DIGIT_GROUPS.lastIndex).replace(/[ (-]+(7\/24|24\/7)$/, "");
  if (/^[:,]\d/.test(text.slice(start + literal.length, start + literal.length + 2)))
    literal = literal.replace(/[ (.-]+\d{1,2}$/, "");
  literal = /^.{10,}?\d(?= - | ?\(\d+$|[ /]+0\d{3}\b.{7})/.exec(literal)?.[0] ?? literal;
  const digits = literal.replace("(0)", "").replace(/\D/g, "");
  const isPhone = hasPhoneCue || PHONE_PATTERNS.some((pattern) => pattern.test(literal));
  if (digits.length < 7 || digits.length > 15 || !isPhone || DATES.test(literal)) return undefined;
  if (/^\(?\d{4}\)? ?[-(] ?\d{4}$|^\+\d{1,3}(\.\d{3})+$/.test(literal) && literal[0] !== "0") return undefined;
  return { kind: "phone", start, end: start + literal.length, value: digits.replace(/^0+/, "") };
}
