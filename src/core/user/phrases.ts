// What the user says besides its values, and the words by which it reads a summary or an offer.
import type { UserField } from "../config/user.ts";
import type { Intent } from "./intent.ts";

export interface UserPhrases {
  yes: string;
  no: string;
  acknowledgement: string;
  nothingElse: string;
  earliest: string;
  /** Tells several values in one message apart; `#` stands for the value. */
  labelled: Partial<Record<UserField, string>>;
  /** Folded. Marks a sentence whose values are the business's own, or not on offer. */
  aside: RegExp;
  /** Folded. Words that say nothing about what a question asks for. */
  stopWords: string;
}

export const USER_PHRASES: Record<Intent["language"], UserPhrases> = {
  en: {
    yes: "Yes, that is right.",
    no: "No,",
    acknowledgement: "OK.",
    nothingElse: "No, please go ahead.",
    earliest: "The earliest, please.",
    labelled: { partySize: "# people", nights: "# nights" },
    aside:
      /\b(?:(?:call|contact|e-?mail|reach) us|our (?:number|phone|e-?mail|hours)|to (?:cancel|reschedule)|unavailable|not available|isn't available|fully booked|is (?:taken|full)|closed)\b/,
    stopWords:
      "a an the and also please could can may would will do does did you your i me we us have has is are what which " +
      "tell give share provide know need like to for of with kindly let get any finally great thanks thank",
  },
  tr: {
    yes: "Evet, onaylıyorum.",
    no: "Hayır,",
    acknowledgement: "Tamam.",
    nothingElse: "Hayır, lütfen işlemi tamamlayın.",
    earliest: "En erken olanı lütfen.",
    labelled: { partySize: "# kişi", nights: "# gece" },
    aside:
      /(?<!\p{L})(?:bizi ara|bize ulaş|hattimiz|numaramiz|çalişma saat|iptal için|dolu|müsait değil|uygun değil|kapali)/u,
    stopWords:
      "lütfen ve ile bir de da peki ayrica son olarak nedir ne hangi mi mu mü misiniz musunuz müsünüz miyim muyum " +
      "alabilir öğrenebilir paylaşir yazar söyler rica edebilir var acaba sizin size teşekkürler",
  },
};
