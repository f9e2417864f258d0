// Phone numbers, e-mail addresses, links, codes and long numbers.
import type { EvidenceIndex } from "../evidence-index.ts";
import { defineRules, hasCue, type Rule, type RuleContext } from "./rule.ts";

/** An IBAN, or a card or tracking number, in any grouping and perhaps masked: "0532 *** ** 18". */
const LONG_NUMBER = /\d(?:[ -]?[\d*•]){9,33}/g;

/** Whether a number of the sources, in any grouping, ends in `digits`. A "*" or "•" stands for any digit. */
function hasDigits(digits: string, evidence: EvidenceIndex): boolean {
  const parts = digits.replace(/^0+|[ -]/g, "").split("");
  return parts.length > 6 && evidence.hasText(`${parts.join("[ ()./-]{0,3}").replace(/[*•]/g, "\\d")}(?!\\d)`);
}

/** The reply may add a country code, but no area code of its own. */
function hasPhone(phone: string, evidence: EvidenceIndex): boolean {
  const nationals = [1, 2, 3].map((start) => phone.slice(start)).filter(({ length }) => length >= 9);
  const isKnown = (digits: string) =>
    evidence.listContacts("phone").includes(digits) || evidence.hasValue("number", Number(digits));
  return hasDigits(phone, evidence) || nationals.some(isKnown);
}

/** Whether the sources have `url`, a page below it, a subdomain of it, or an address at it. */
const hasUrl = (url: string, evidence: EvidenceIndex): boolean =>
  [...evidence.listContacts("url"), ...evidence.listContacts("email")].some((known) =>
    new RegExp(`^${url.includes("/") ? "" : "([^/]*[.@])?"}${RegExp.escape(url)}([/?]|$)`).test(known),
  );

/** A link that the reply assembles from a phone number, a handle, a path, or a template and an id. */
function isAssembledUrl({ claim: { value }, evidence }: RuleContext<"url">): boolean {
  const hasWord = (word: string): boolean =>
    word.length > 3 && evidence.hasText(`(?<![\\w/.])${RegExp.escape(word.replaceAll("_", " "))}(?![\\w/])`);
  const [[host = "", path = ""], urls] = [value.split(/(\/.*)/), evidence.listContacts("url")];
  if (host === "wa.me") return hasPhone(path.replace(/\D/g, ""), evidence);
  if (/^(instagram|facebook|x|twitter)\.com$/.test(host)) return hasWord(path.replace("/", "@"));
  const prefixes = urls.flatMap((url) => /^[^{[]+(?=[{[])|^.+=$/.exec(url) ?? []);
  if (prefixes.some((prefix) => value.startsWith(prefix) && hasWord(value.slice(prefix.length)))) return true;
  return hasWord(path) && (urls.length === 0 || hasUrl(host, evidence));
}

function isPartOfLongNumber({ claim, reply, unit, evidence }: RuleContext): boolean {
  const from = Math.max(0, claim.start - 60);
  const matches = reply.original.slice(from, claim.end + 60).matchAll(LONG_NUMBER);
  const match = matches.find(({ 0: text, index }) => index + text.length > claim.start - from);
  return (
    match !== undefined && match.index < claim.end - from && unit?.kind !== "money" && hasDigits(match[0], evidence)
  );
}

export const IDENTIFIER_RULES: Rule[] = [
  ...defineRules(["email", "phone", "url"], "supported", {
    "same-contact": ({ claim: { kind, value }, evidence }) =>
      evidence.listContacts(kind).includes(value) || (kind === "phone" ? hasPhone : hasUrl)(value, evidence),
  }),
  ...defineRules(["url"], "derived", { "assembled-link": isAssembledUrl }),
  ...defineRules(["code"], "supported", {
    "same-code": ({ claim, evidence }) => {
      const parts = claim.quote.toLowerCase().match(/\d+|[a-z]+|\+/g) ?? [];
      return evidence.hasText(`(?<!\\d)${parts.map(RegExp.escape).join("[ -]?")}(?!\\d)`);
    },
  }),
  ...defineRules(["quantity", "phone", "code"], "supported", {
    "long-number": isPartOfLongNumber,
    // "Your card ending in 4417".
    "last-digits": (context) =>
      (hasCue(context, "label", 2, 0) ? /^\d{3,4}$/ : /^\d{4}$/).test(context.claim.quote) &&
      context.evidence.hasText(`\\d{3}[ -]?${context.claim.quote}(?![.,]?\\d)`),
  }),
];
