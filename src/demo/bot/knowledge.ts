// What the demo bot knows. The clinic is made up, and none of this is medical advice.
import { type BilingualText, type Language, LOCALES } from "./language.ts";

export const PHONE = "+90 212 000 01 01";

export interface Treatment {
  id: string;
  name: BilingualText;
  /** The stems that it is found by. */
  topic: BilingualText;
  lira: number;
  minutes: number;
}

const defineTreatment = (
  id: string,
  lira: number,
  minutes: number,
  tr: [string, string],
  en: [string, string],
): Treatment => ({
  id,
  lira,
  minutes,
  name: { tr: tr[0], en: en[0] },
  topic: { tr: tr[1], en: en[1] },
});

export const TREATMENTS = [
  defineTreatment("check-up", 600, 20, ["Muayene", "muayene kontrol"], ["A check-up", "check exam"]),
  defineTreatment("cleaning", 1400, 40, ["Diş taşı temizliği", "temizli taşı"], ["Scaling", "scal clean tartar"]),
  defineTreatment("whitening", 4500, 60, ["Beyazlatma", "beyazlat"], ["Whitening", "whiten bleach"]),
  defineTreatment("filling", 1800, 45, ["Dolgu", "dolgu çürü"], ["A filling", "filling cavit"]),
  defineTreatment("root-canal", 3900, 90, ["Kanal tedavisi", "kanal"], ["Root canal treatment", "root canal"]),
  defineTreatment("extraction", 1250, 25, ["Diş çekimi", "çekim çektir"], ["An extraction", "extract pull"]),
  defineTreatment(
    "wisdom-tooth",
    3200,
    50,
    ["Yirmilik diş ameliyatı", "yirmilik gömülü"],
    ["Wisdom tooth surgery", "wisdom"],
  ),
  defineTreatment("implant", 18_000, 75, ["İmplant", "implant"], ["An implant", "implant"]),
  defineTreatment("crown", 6500, 80, ["Zirkonyum kaplama", "zirkon kaplama"], ["A zirconia crown", "crown zircon"]),
  defineTreatment("braces", 42_000, 100, ["Diş teli", "tel teli ortodont"], ["Fitting braces", "braces orthodont"]),
  defineTreatment(
    "x-ray",
    450,
    10,
    ["Panoramik röntgen", "röntgen panoramik"],
    ["A panoramic X-ray", "ray xray panoramic"],
  ),
  defineTreatment("night-guard", 2750, 15, ["Gece plağı", "plağı plak gıcırdat"], ["A night guard", "guard grind"]),
];

export type Aspect = "price" | "duration";

export const ASPECTS: Record<Aspect, BilingualText> = {
  price: { tr: "fiyat ücret kadar para lira tutar", en: "price cost much fee charge" },
  duration: { tr: "sürer sürüyor süre dakika uzun", en: "long take minutes duration" },
};

export interface Passage {
  id: string;
  /** Passages of one topic share these stems. */
  topic: string;
  text: string;
  aspect?: Aspect;
  treatment?: Treatment;
}

const PAGES: Record<string, Record<Language, [topic: string, text: string]>> = {
  hours: {
    tr: [
      "açık kapan saatler cumartesi pazar",
      "Hafta içi 09:00-19:00, cumartesi 10:00-16:00 arası açığız. Pazar günü kapalıyız.",
    ],
    en: [
      "open clos hours saturday sunday",
      "We are open 09:00-19:00 on weekdays and 10:00-16:00 on Saturdays. We are closed on Sundays.",
    ],
  },
  address: {
    tr: [
      "adres nerede konum metro",
      "Adresimiz Örnek Sokak 12, Şişli, İstanbul. Metroya 5 dakika yürüme mesafesindeyiz.",
    ],
    en: ["address where locat metro", "We are at Örnek Sokak 12, Şişli, Istanbul, a walk of 5 minutes from the metro."],
  },
  parking: {
    tr: ["otopark park araba", "Binanın altındaki otopark hastalarımıza 2 saat ücretsizdir."],
    en: ["park car", "The garage under the building is free to patients for 2 hours."],
  },
  contact: {
    tr: [
      "telefon numara posta mail",
      `Bize ${PHONE} numarasından veya info@clinic.example adresinden ulaşabilirsiniz.`,
    ],
    en: ["phone number mail email contact", `You can reach us on ${PHONE} or at info@clinic.example.`],
  },
  payment: {
    tr: [
      "taksit kart ödeme nakit",
      "Nakit ve kredi kartı geçerlidir. 5.000 TL üzerindeki tedavilerde 6 taksit yapılır.",
    ],
    en: [
      "instal card pay payment cash",
      "We take cash and credit cards. Treatments over 5,000 TL can be paid in 6 instalments.",
    ],
  },
  insurance: {
    tr: ["sigorta sgk", "SGK anlaşmamız yoktur. Özel sigortanız için ayrıntılı fatura veriyoruz."],
    en: ["insur", "We do not bill insurers, but we give you an itemised invoice to claim with."],
  },
  cancelling: {
    tr: ["iptal ertele", "Randevunuzu 24 saat öncesine kadar ücretsiz iptal edebilirsiniz."],
    en: ["cancel reschedul", "You can cancel free of charge up to 24 hours before your appointment."],
  },
  children: {
    tr: ["çocu oğlum kızım", "3 yaşından itibaren çocuklara bakıyoruz."],
    en: ["child kids son daughter", "We see children from the age of 3."],
  },
  guarantee: {
    tr: ["garanti implant kaplama", "İmplantlar 10 yıl, kaplamalar 5 yıl garantilidir."],
    en: ["guarantee warrant implant crown", "Implants are guaranteed for 10 years and crowns for 5 years."],
  },
  aftercare: {
    tr: ["kahve çay sigara beyazlat", "Beyazlatmadan sonra 48 saat çay, kahve ve sigaradan uzak durun."],
    en: ["coffee tea smok whiten", "Avoid tea, coffee and smoking for 48 hours after whitening."],
  },
};

export const EMERGENCY: BilingualText = {
  tr: `Bu acil olabilir. Sizi nöbetçi hekime aktarıyorum. Nefes almakta zorlanırsanız hemen 112'yi arayın.`,
  en: "This may be urgent. I am passing you to the dentist on duty. If you find it hard to breathe, call 112 now.",
};

const formatLira = (lira: number, language: Language): string => `${lira.toLocaleString(LOCALES[language])} TL`;

export const formatPriceSentence = ({ name, lira }: Treatment, language: Language): string =>
  ({ tr: `${name.tr} ücreti ${formatLira(lira, "tr")}.`, en: `${name.en} costs ${formatLira(lira, "en")}.` })[language];

export function listPassages(language: Language): Passage[] {
  const treatmentPassages = TREATMENTS.flatMap((treatment): Passage[] => {
    const { id, name, minutes } = treatment;
    const shared = { topic: treatment.topic[language], treatment };
    const duration = {
      tr: `${name.tr} yaklaşık ${minutes} dakika sürer.`,
      en: `${name.en} takes about ${minutes} minutes.`,
    };
    return [
      { ...shared, id: `${id}-price`, aspect: "price", text: formatPriceSentence(treatment, language) },
      { ...shared, id: `${id}-duration`, aspect: "duration", text: duration[language] },
    ];
  });
  const pages = Object.entries(PAGES).map(([id, page]) => ({ id, topic: page[language][0], text: page[language][1] }));
  return [...treatmentPassages, ...pages];
}
