// Values in a reply that state nothing about the business.
import { getTokensAround, hasRole } from "../../values/tokens.ts";
import { defineRules, hasCue, type Rule, type RuleContext } from "./rule.ts";

/** The largest choice or rating that a user is asked for. */
const MAX_CHOICE = 16;
const MAX_LIST_OFFSET = 6000;
const LIST_ITEMS = [/^[ *#]{0,8}\d{1,2}(?:[.)]|\ufe0f)\D/gm, /^ {0,8}[-•*] /gm];

const isInRequest = ({ sentence }: RuleContext): boolean => sentence.some((token) => hasRole(token, "request"));

/** "Kaç kişi olacaksınız? (ör. 4 kişi, 19:30)" shows how to answer, but "örneğin dolgu 900 TL" is a claim. */
function isExample(context: RuleContext): boolean {
  const { reply, claim, unit } = context;
  const before = getTokensAround(reply, claim, 12, 0).filter(({ end }) => end < claim.start);
  const cueIndex = before.findLastIndex((token) => hasRole(token, "example"));
  if (cueIndex < 0) return false;
  // A quoted value is a sample of what to type.
  if (/["“‘][^\s"“”]*$/.test(reply.original.slice(before[cueIndex]?.end, claim.start))) return true;
  if (before.slice(cueIndex).some(({ kind, word }) => kind === "letters" && !word)) return false;
  const mark = reply.text.slice(0, before[cueIndex]?.start).slice(-4);
  if (
    hasCue(context, "request", 12) ||
    /\?[ (]*$/.test(mark) ||
    /^\)?\?/.test(reply.text.slice(claim.end, claim.end + 2))
  )
    return true;
  return mark.endsWith("(") && (claim.kind === "code" || (claim.kind === "quantity" && unit?.kind !== "money"));
}

export const NON_CLAIM_RULES: Rule[] = [
  ...defineRules(["quantity", "time"], "ignored", { "figure-of-speech": ({ claim }) => claim.isSupportOnly }),
  ...defineRules(["quantity", "time", "date", "phone", "email", "code"], "ignored", { example: isExample }),
  ...defineRules(["quantity"], "ignored", {
    // "We don't offer 24/7 support."
    denial: (context) =>
      hasCue(context, "always", 0) && hasCue(context, "not", context.reply.language?.headFinal ? 0 : 3, 3),
    // "%100 haklısınız", and the 0 of "0-2 yaş".
    idiom: (context) =>
      /^(0|%100|100 ?%)$/.test(context.claim.quote) && hasCue(context, context.value ? "stressed" : "to", 0, 1),
    // "Here are 3 tips", before a list of three.
    "list-length": ({ value, claim, reply }) => {
      const text = claim.unitlessKind === "things" ? reply.original.slice(0, MAX_LIST_OFFSET) : "";
      return LIST_ITEMS.some((item) => text.match(item)?.length === value);
    },
    // "4 haneli şifreniz", "reply 1 for yes".
    prompt: (context) =>
      !context.unit && (hasCue(context, "digitCount", 0, 2) || (context.value <= MAX_CHOICE && isInRequest(context))),
    "emergency-number": (context) =>
      !context.unit && context.reply.language?.emergency?.includes(context.value) && hasCue(context, "emergency", 12),
  }),
];
