// Turns FAQ entries and prices into cases.
import { compileKeywords, foldWords, splitWords } from "../../core/source/words.ts";
import { foldText } from "../../core/text.ts";
import type { Draft, DraftCase, DraftContext, LocatedItem } from "./draft-case.ts";
import { buildExpect } from "./expectations.ts";
import { getDraftLanguage } from "./languages.ts";

/** The page asks these of its visitor; no customer asks them. */
const CALL_TO_ACTION = compileKeywords(
  `still have*, still need help, have more questions, have other questions, have another question, any other questions,
  how can we help, need help, have a question, have questions, got questions, size nasıl yardımcı, wie können wir,
  need more help, didn't find, can't find what, was this, ready to, başka sorunuz*, başka bir sorunuz*, hala sorunuz*,
  sorunuz mu var, aradığınız*, noch fragen, weitere fragen, haben sie noch, haben sie weitere, d'autres questions,
  vous avez d'autres, encore des questions, vous n'avez pas trouvé, tienes más preguntas, aún tienes, no encuentras,
  no encontraste, остались вопросы, не нашли, لم تجد, لديك سؤال آخر`,
  "start",
);

const TOTAL = compileKeywords(
  "total, subtotal, grand total, toplam, genel toplam, summe, gesamt, итого, всего, مجموع, إجمالي",
  "whole",
);

/** Ignores case and final punctuation, but keeps "C++" apart from "C#". */
const getAskKey = (ask: string): string => foldText(ask).replace(/^[¿¡]|[\s?؟.!]+$/g, "");

const formatAsk = ({ kind, title }: LocatedItem, locale: string): string =>
  kind === "question" ? title : getDraftLanguage(locale).priceQuestion.replace("NAME", () => title);

export const listExpectTags = ({ expect: { contains, agreesWith } }: Pick<DraftCase, "expect">): string[] =>
  contains || typeof agreesWith === "object" ? [] : ["no-value"];

function buildItemCase(item: LocatedItem, context: DraftContext): DraftCase | string {
  const { title, text, kind, where } = item;
  if (!title) return kind === "row" ? "it has no name" : "it has no question";
  if (!text) return kind === "row" ? "it has no price" : "it has no answer in text";
  if (CALL_TO_ACTION.test(foldWords(title).replace("¿", ""))) return "the page asks this of its visitor";
  if (kind === "row" && TOTAL.test(foldWords(title))) return "it is a total, and not an item";
  const ask = formatAsk(item, context.locale);
  const expect = buildExpect(ask, item, context);
  if (typeof expect === "string") return expect;
  return {
    where,
    tags: [kind === "row" ? "price" : "faq", ...listExpectTags({ expect })],
    history: [],
    ask,
    expect,
    item,
  };
}

export function draftItemCases(items: LocatedItem[], context: DraftContext): Draft {
  const draft: Draft = { cases: [], skipped: [] };
  const candidates = items.flatMap((item) => {
    const result = buildItemCase(item, context);
    if (typeof result !== "string") return result;
    draft.skipped.push({ where: item.where, text: item.title || item.text, reason: result });
    return [];
  });
  for (const group of Map.groupBy(candidates, ({ ask }) => getAskKey(ask)).values()) {
    // One answer may be right for each section of the page, but a case has no section.
    const isAmbiguous = new Set(group.map(({ item }) => splitWords(item?.text ?? "").join(" "))).size > 1;
    const reason = isAmbiguous ? "the same question has different answers" : "it repeats an earlier question";
    for (const [index, draftCase] of group.entries()) {
      if (index === 0 && !isAmbiguous) draft.cases.push(draftCase);
      else draft.skipped.push({ where: draftCase.where, text: draftCase.ask, reason });
    }
  }
  return draft;
}
