// Reads a sentence together with its list, which is a form, a summary or a set of offers.
import type { BotRequest } from "./intent.ts";
import { isLeadIn, parsePhrase, parseSentence } from "./intent-clauses.ts";
import { mergeItems, type RequestedItems } from "./intent-items.ts";
import { hasRole, maskValues, normalizeText } from "./intent-lexicon.ts";
import { type Sentence, splitSentences } from "./intent-sentences.ts";
import type { Language } from "./languages/language.ts";

/** "Label: value" as its two parts. The colon of a time or a URL does not split. */
function splitLabel(text: string): [label: string, value?: string] {
  const match = /:(?!\d\d|\/)| [-–—] /.exec(text);
  return match ? [text.slice(0, match.index), text.slice(match.index + match[0].length).trim()] : [text];
}

const isBlank = (language: Language, value: string): boolean =>
  !/[\p{L}\d✓✔✅]/u.test(value) || /^[[(]/.test(value) || hasRole(language, "blank", normalizeText(value), "whole");

/** Whether a form's item already has its value, rather than a blank, a hint or a description. */
function isFilled(language: Language, item: string): boolean {
  const [, value = ""] = splitLabel(item);
  const masked = maskValues(language, value);
  if (/[✓✔✅]/u.test(item)) return true;
  if (isBlank(language, value) || hasRole(language, "example", masked)) return false;
  return /[A-Z]/.test(masked) || value.split(" ").every((word) => /^\p{Lu}/u.test(word));
}

/** The item's own questions. A summary's "When: Friday" is none. */
function parseItemRequests(language: Language, item: string): BotRequest[] {
  const label = normalizeText(splitLabel(item)[0]);
  if (label.split(" ").length <= 2 && hasRole(language, "interrogative", label) && isFilled(language, item)) return [];
  return splitSentences(item).flatMap((text) => parseSentence(language, text).map((request) => ({ ...request, text })));
}

function parseFormItem(language: Language, item: string): RequestedItems {
  const asked = mergeItems(parseItemRequests(language, item));
  if (asked.fields.length > 0 || isFilled(language, item)) return asked;
  return parsePhrase(language, splitSentences(splitLabel(item)[0])[0] ?? "");
}

/** `isBeforeLeadIn`: the next sentence refers to this list, as in "…bilgilerini paylaşır mısınız?". */
export function parseSentenceWithList(language: Language, sentence: Sentence, isBeforeLeadIn: boolean): BotRequest[] {
  const text = [sentence.text, ...sentence.items].join("\n").trim();
  const [head, tail] = splitLabel(sentence.text);
  const isInlineForm = tail && parseSentence(language, head).some(isLeadIn);
  const items = isInlineForm ? [tail, ...sentence.items] : sentence.items;
  const requests = parseSentence(language, isInlineForm ? head : sentence.text);
  const form = mergeItems(items.map((item) => parseFormItem(language, item)));
  const hasPlaceholder = hasRole(language, "placeholder", normalizeText(head));
  const isSummary = items.some((item) => isFilled(language, item));
  const isIntroduced =
    requests.some(({ type }) => type === "information") || (!isSummary && (isBeforeLeadIn || hasPlaceholder));
  if (form.fields.length > 0 ? isIntroduced : form.hasUnknown && requests.some(isLeadIn))
    return [{ type: "information", text, ...mergeItems([...(hasPlaceholder ? [] : requests), form]) }];
  const blanks = mergeItems(
    items.filter((item) => isBlank(language, splitLabel(item)[1] ?? item)).map((item) => parseFormItem(language, item)),
  );
  if (blanks.fields.length > 0 && requests.length === 0 && !isSummary)
    return [{ type: "information", text, ...blanks }];
  const itemRequests = items.flatMap((item) => parseItemRequests(language, item));
  return [...requests.map((request) => ({ ...request, text })), ...itemRequests];
}
