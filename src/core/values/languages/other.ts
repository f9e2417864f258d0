import { OTHER_SCALES } from "./cldr.ts";
import type { Language } from "./language.ts";

/** Scale words of one language that are frequent words or units in another. */
const EXCLUDED_SCALES = /^(min|ming|mill|bill?|tri|tis|bio|mia|mie|miler|м|мил|бил)$/;

/** Stands for every language with no lexicon. It has only what is needed to detect one, and scale words. */
export const createOtherLanguage = (): Language => ({
  code: "und",
  hasNoLexicon: true,
  script: /\p{L}/u,
  groupsBySpace: true,
  scales: Object.fromEntries(Object.entries(OTHER_SCALES).filter(([word]) => !EXCLUDED_SCALES.test(word))),
  units: {},
  roles: {
    common: [
      "è, di, che, sono, della, delle, degli, dei, nel, nella, gli, anche, più, questo, questa, può, tuo, suo, dalle",
      "giorno, giorni, settimana, settimane, mese, mesi, anno, anni, minuti, prezzo",
      "não, você, é, uma, seu, sua, ao, aos, também, preço, custa, pelo, pela, até, obrigado, prazo",
      "het, een, zijn, niet, voor, wordt, worden, uw, bij, naar, dagen, weken, uur, prijs, bedraagt",
      "się, nie, oraz, dla, wynosi, kosztuje, przez, czy, jsou, není, nebo, pentru, și, sunt, zile, costă",
      "och, är, att, inte, kostar, dagar, ikke, koster, dage, dager, maksaa, päivää, ovat, és, hogy, egy",
      "yang, untuk, dengan, adalah, harga, và, của, là, không, ngày",
      "що, це, та, як, або, ви, ми, буде, ще, са, това, във, който, струва, است, از, را, برای, این",
    ].join(", "),
    of: "di, de",
    homograph:
      "a, al, con, da, de, del, e, em, en, il, in, la, las, le, les, lo, los, no, o, para, per, por, que, se, si, su, un, una",
  },
});
