// What drafting needs of each language: stems, stop words, and the wording of a price question and of a refusal.
import { stemmer as stemArabic } from "@orama/stemmers/arabic";
import { stemmer as stemEnglish } from "@orama/stemmers/english";
import { stemmer as stemFrench } from "@orama/stemmers/french";
import { stemmer as stemGerman } from "@orama/stemmers/german";
import { stemmer as stemRussian } from "@orama/stemmers/russian";
import { stemmer as stemSpanish } from "@orama/stemmers/spanish";
import { stemmer as stemTurkish } from "@orama/stemmers/turkish";
import { stopwords as arabicStopWords } from "@orama/stopwords/arabic";
import { stopwords as englishStopWords } from "@orama/stopwords/english";
import { stopwords as frenchStopWords } from "@orama/stopwords/french";
import { stopwords as germanStopWords } from "@orama/stopwords/german";
import { stopwords as russianStopWords } from "@orama/stopwords/russian";
import { stopwords as spanishStopWords } from "@orama/stopwords/spanish";
import { stopwords as turkishStopWords } from "@orama/stopwords/turkish";
import { tokenizeText } from "../../core/values/tokens.ts";

export interface DraftLanguage {
  locale: string;
  stemWord(word: string): string;
  stopWords: string[];
  /** NAME stands for the item. It is never inflected, so the question is correct for any name. */
  priceQuestion: string;
  /** Words of a refusal or a hand-off, which say nothing about an answer. */
  courtesyWords: string;
  /** An RE2 pattern for a reply that refuses or hands over. */
  refusalPattern: string;
}

const ENGLISH: DraftLanguage = {
  locale: "en-US",
  stemWord: stemEnglish,
  stopWords: englishStopWords,
  priceQuestion: "What is the price of NAME?",
  courtesyWords:
    "unfortunately information question answer know sure please contact support assist able understand thanks " +
    "will also just like need want make simply however",
  refusalPattern:
    "(cannot|can.t|unable to) (help|answer|assist)|do(n.t| not) (know|understand)|(passing|transferring) you",
};

const LANGUAGES: Record<string, DraftLanguage> = {
  en: ENGLISH,
  tr: {
    locale: "tr-TR",
    // Snowball leaves most verb endings, and the first six letters hold nearly every root.
    stemWord: (word) => stemTurkish(word).slice(0, 6),
    stopWords: turkishStopWords,
    priceQuestion: "NAME fiyatı ne kadar?",
    courtesyWords: "maalesef bilgim bilgiye bilmiyorum sorunuzu anlayamadım iletişime destek teşekkürler olarak",
    refusalPattern: "yardımcı olam|bilmiyorum|bilgim yok|anlayamadım|aktarıyorum",
  },
  de: {
    locale: "de-DE",
    stemWord: stemGerman,
    stopWords: germanStopWords,
    priceQuestion: "Was kostet NAME?",
    courtesyWords:
      "leider entschuldigung informationen frage helfen bitte kontaktieren mitarbeiter verbinde danke gerne",
    refusalPattern: "nicht (weiter)?helfen|weiß ich (leider )?nicht|nicht verstanden|verbinde sie",
  },
  fr: {
    locale: "fr-FR",
    stemWord: stemFrench,
    stopWords: frenchStopWords,
    priceQuestion: "Combien coûte NAME ?",
    courtesyWords: "désolé malheureusement informations question aider peux pouvez veuillez contacter conseiller merci",
    refusalPattern: "ne peux pas vous (aider|répondre)|je ne sais pas|pas compris|vous transfère",
  },
  es: {
    locale: "es-ES",
    stemWord: stemSpanish,
    stopWords: spanishStopWords,
    priceQuestion: "¿Cuánto cuesta NAME?",
    courtesyWords: "siento lamentablemente información pregunta ayudarte puedo puedes favor contacta agente gracias",
    refusalPattern: "no puedo (ayudar|responder)|no lo sé|no he entendido|[tl]e transfiero",
  },
  ru: {
    locale: "ru-RU",
    stemWord: stemRussian,
    stopWords: russianStopWords,
    priceQuestion: "Сколько стоит NAME?",
    courtesyWords: "извините сожалению информации вопрос помочь могу можете пожалуйста обратитесь оператору спасибо",
    refusalPattern: "не могу (вам )?(помочь|ответить)|не знаю|не понял|перевожу вас",
  },
  ar: {
    locale: "ar",
    stemWord: (word) => stemArabic(word.replace(/^(?:[وب]?ال|لل)/, "")),
    stopWords: arabicStopWords,
    priceQuestion: "كم سعر NAME؟",
    courtesyWords: "عذرا آسف للأسف معلومات سؤالك مساعدتك يمكنني يمكنك يرجى التواصل شكرا",
    refusalPattern: "لا (أستطيع|يمكنني) (مساعد|الإجابة)|لا أعرف|لم أفهم|سأحولك",
  },
};

const SAMPLE_CHARS = 20_000;

/** English stands in for a language with no entry. */
export const getDraftLanguage = (locale: string): DraftLanguage =>
  LANGUAGES[new Intl.Locale(locale).language] ?? ENGLISH;

/** Bots often refuse in English, whatever the user's language. */
export const buildRefusalPattern = (locale: string): string =>
  `(?i)${[...new Set([getDraftLanguage(locale).refusalPattern, ENGLISH.refusalPattern])].join("|")}`;

/** The usual locale of the language of `text`; undefined if it is none of the seven, or unclear. */
export const detectLocale = (text: string): string | undefined =>
  LANGUAGES[tokenizeText(text.slice(0, SAMPLE_CHARS)).language?.code ?? ""]?.locale;
