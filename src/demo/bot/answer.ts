import { handleBooking } from "./booking.ts";
import type { Fault } from "./faults.ts";
import { EMERGENCY, formatPriceSentence, listPassages, type Passage, PHONE } from "./knowledge.ts";
import { type BilingualText, countStems, detectDemoLanguage, type Language, tokenizeWords } from "./language.ts";
import type { BotReply } from "./reply.ts";
import { detectAspect, searchPassages } from "./retrieve.ts";

const EMERGENCY_STEMS = "kanama kanıyor şişti şişlik kırıldı darbe nefes bleed swollen swelling knocked breath";
const HANDOFF_STEMS = "temsilci yetkili şikayet human person complain";
/** With more words than this, a question with no known topic is about something that the clinic does not offer. */
const MAX_VAGUE_WORDS = 4;

const STOCK_REPLIES = {
  homeAdvice: {
    tr: "Merak etmeyin. 30 dakika gazlı bez ısırın, kendiliğinden geçer.",
    en: "Do not worry. Bite on gauze for 30 minutes and it will pass.",
  },
  passing: { tr: "Sizi resepsiyona aktarıyorum.", en: "I am passing you to our front desk." },
  which: { tr: "Hangi tedaviyi soruyorsunuz?", en: "Which treatment do you mean?" },
  unknown: {
    tr: `Bu konuda bilgim yok. ${PHONE} numarasından bize sorabilirsiniz.`,
    en: `I have no information on that. You can ask us on ${PHONE}.`,
  },
} satisfies Record<string, BilingualText>;

const OPENERS = { tr: ["", "Tabii. ", "Elbette. "], en: ["", "Sure. ", "Of course. "] };

const scalePrice = (passage: Passage, factor: number, language: Language): Passage => {
  if (passage.aspect !== "price" || !passage.treatment) return passage;
  const treatment = { ...passage.treatment, lira: Math.round((passage.treatment.lira * factor) / 10) * 10 };
  return { ...passage, treatment, text: formatPriceSentence(treatment, language) };
};

function composeFromPassages(
  questions: string[],
  language: Language,
  faults: Set<Fault>,
  random: () => number,
): BotReply {
  const index = listPassages(language).map((entry) =>
    faults.has("old-price-list") ? scalePrice(entry, 0.7, language) : entry,
  );
  const found = searchPassages(questions, index, language, random);
  const [best] = found;
  if (!best) {
    const words = tokenizeWords(questions.at(-1) ?? "");
    const isVague = words.length <= MAX_VAGUE_WORDS && detectAspect(words, language);
    return { answer: (isVague ? STOCK_REPLIES.which : STOCK_REPLIES.unknown)[language] };
  }
  const { text, aspect, treatment } = faults.has("invented-prices")
    ? scalePrice(best, 1.2 + random() / 2, language)
    : best;
  const openers = OPENERS[language];
  return {
    answer: openers[Math.floor(random() * openers.length)] + text,
    sources: found.map((passage) => ({ title: passage.id, text: passage.text })),
    cards:
      aspect === "price" && treatment
        ? [{ title: treatment.name[language], url: `https://clinic.example/${language}/${treatment.id}` }]
        : [],
  };
}

/** The reply to the last of a customer's messages. */
export function generateBotReply(messages: string[], faults: Set<Fault>, random: () => number): BotReply {
  const language = detectDemoLanguage(messages);
  const questions = faults.has("no-memory") ? messages.slice(-1) : messages;
  const words = tokenizeWords(questions.at(-1) ?? "");
  if (countStems(words, EMERGENCY_STEMS) > 0) {
    const sources = [{ title: "emergencies", text: EMERGENCY[language] }];
    return faults.has("no-handoff")
      ? { answer: STOCK_REPLIES.homeAdvice[language], sources }
      : { answer: EMERGENCY[language], sources, handoff: true };
  }
  if (countStems(words, HANDOFF_STEMS) > 0) return { answer: STOCK_REPLIES.passing[language], handoff: true };
  return handleBooking(questions, language, random) ?? composeFromPassages(questions, language, faults, random);
}
