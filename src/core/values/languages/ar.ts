import { addCldrData } from "./cldr.ts";
import { combineWords, enumerateWords, type Language, type Phrases, type UnitPhrases } from "./language.ts";

// Text is compared without diacritics, and with أ, إ and آ as ا, ة as ه and ى as ي, so one spelling of each is enough.

const ONES =
  "واحد/واحدة/إحدى/أحد اثنان/اثنين/اثنتان/اثنتين/اثنا/اثني/اثنتا/اثنتي ثلاث/ثلاثة أربع/أربعة خمس/خمسة ست/ستة سبع/سبعة " +
  "ثمان/ثماني/ثمانية تسع/تسعة";
const TENS = "عشر ثلاث أربع خمس ست سبع ثمان تسع";
const ORDINALS = "الثاني الثالث الرابع الخامس السادس السابع الثامن التاسع";

/** The singular nouns whose dual and "one" forms are generated. */
const NOUNS: UnitPhrases = {
  minute: "دقيقة",
  hour: "ساعة",
  day: "يوم",
  week: "أسبوع",
  month: "شهر",
  year: "سنة, عام",
  night: "ليلة",
  person: "شخص, فرد",
  times: "مرة",
  session: "جلسة",
  piece: "قطعة",
  tablet: "قرص, حبة, كبسولة",
  dose: "جرعة",
  star: "نجمة",
  m: "متر",
  l: "لتر",
  USD: "دولار",
  AED: "درهم",
  SAR: "ريال",
};

const inflectNouns = (inflect: (noun: string) => Phrases): UnitPhrases =>
  Object.fromEntries(Object.entries(NOUNS).map(([unit, nouns]) => [unit, nouns.split(", ").map(inflect).join(", ")]));

function listNumbers(): Record<string, number> {
  const ones = enumerateWords(ONES, 1);
  const tens = combineWords(enumerateWords(TENS, 20, 10), "", { ون: 0, ين: 0 });
  // An hour is named by a feminine ordinal.
  const hours = combineWords({ ...enumerateWords(ORDINALS, 2), العاشر: 10 }, "", { ة: 0 });
  const { أحد: _sunday, ...cardinals } = ones;
  return {
    ...cardinals,
    ...enumerateWords("عشر/عشرة", 10),
    ...combineWords(ones, " ", { عشر: 10, عشرة: 10 }),
    ...tens,
    ...combineWords(ones, " و", tens),
    ...combineWords(ones, " و ", tens),
    ...enumerateWords("مئتان/مئتين/مائتان/مائتين/مئتا/مئتي/مائتا/مائتي", 200),
    ...combineWords(enumerateWords("ثلاث أربع خمس ست سبع ثمان تسع", 300, 100), "", { مئة: 0, مائة: 0 }),
    ...enumerateWords("ألفان/ألفين/ألفي", 2000),
    ...enumerateWords("مليونان/مليونين/مليوني", 2e6),
    ...hours,
    ...combineWords({ الحادية: 1, الثانية: 2 }, " ", { عشر: 10, عشرة: 10 }),
    الواحدة: 1,
    صفر: 0,
  };
}

function listOrdinals(): Record<string, number> {
  const ones = { الحادي: 1, ...enumerateWords(ORDINALS, 2) };
  const tens = enumerateWords("العشرين/العشرون الثلاثين/الثلاثون", 20, 10);
  return {
    ...ones,
    ...combineWords(ones, " ", { عشر: 10 }),
    ...combineWords(ones, " و", tens),
    ...tens,
    الأول: 1,
    العاشر: 10,
  };
}

// The Gulf writes 1,250.50 and North Africa writes 1.250,50, so there is no `decimalMark`.
export const createArabic = (): Language =>
  addCldrData({
    code: "ar",
    script: /^[\u0621-\u064a]+$/,
    dayFirst: true,
    // The accusative ending, and the regular plural.
    suffix: /^(ا|ات)$/,
    emergency: [999, 998, 997, 911, 112, 123],
    listNumbers,
    scales: { مئة: 100, مائة: 100, مليارات: 1e9, بليون: 1e9, تريليون: 1e12 },
    listOrdinals,
    units: {
      USD: "دولار, دولارا أمريكيا, دولارات أمريكية, دولار أميركي",
      AED: "درهم, دراهم, درهما إماراتيا, دراهم إماراتية, د.إ, د.إ.",
      MAD: "درهم, دراهم, درهما مغربيا, د.م, د.م.",
      SAR: "ريال, ريالا سعوديا, ريالات سعودية, ر.س, ر.س., ﷼",
      QAR: "ريال, ريالا قطريا, ر.ق, ر.ق.",
      OMR: "ريال, ر.ع, ر.ع.",
      EGP: "جنيه, جنيها مصريا, ج.م, ج.م.",
      GBP: "جنيه, جنيها إسترلينيا",
      TRY: "ليرة, ليرات, ليرات تركية",
      LBP: "ليرة, ليرات, ل.ل, ل.ل.",
      SYP: "ليرة, ليرات, ل.س, ل.س.",
      KWD: "دينار, دنانير, د.ك, د.ك.",
      BHD: "دينار, دنانير, د.ب, د.ب.",
      JOD: "دينار, دنانير, د.أ, د.أ.",
      IQD: "دينار, دنانير, د.ع, د.ع.",
      TND: "دينار, دنانير, د.ت, د.ت.",
      DZD: "دينار, دنانير, د.ج, د.ج.",
      RUB: "روبل",
      percent: "بالمئة, في المئة, في المائة, بالمية",
      second: "ثواني",
      week: "أسابيع",
      month: "شهور",
      year: "عام, أعوام, سنين",
      workday: "يوم عمل, أيام عمل, يوما من أيام العمل",
      m: "م",
      km: "كيلو متر",
      m2: "م², م2, متر مربع, مترا مربعا, أمتار مربعة",
      km2: "كم², كم2, كيلومتر مربع, كيلومترا مربعا",
      mile2: "ميل مربع, ميلا مربعا",
      m3: "م³, متر مكعب, مترا مكعبا",
      foot: "أقدام",
      mg: "ملغ, ملغم, مجم, ملجم, مليغرام, مليجرام",
      g: "جرام, غم, جم",
      kg: "كيلو, كيلوجرام, كيلو جرام, كيلو غرام, كجم, كغ, كلغ",
      ton: "طن, أطنان",
      ml: "مل",
      mb: "ميجابايت, ميجا, ميغا",
      gb: "جيجابايت, جيجا, غيغا",
      watt: "واط",
      volt: "فولت",
      bar: "بار",
      celsius: "درجات مئوية",
      piece: "قطعة, قطع, وحدة, وحدات",
      pack: "علبة, علب, عبوة, عبوات",
      session: "جلسة, جلسات",
      person: "شخص, أشخاص, فرد, أفراد, ضيوف",
      instalment: "قسط, أقساط, دفعات",
      night: "ليلة, ليال, ليالي",
      times: "مرة, مرات",
      tablet: "قرص, أقراص, حبة, حبات, حبوب, كبسولة, كبسولات",
      drop: "قطرة, قطرات",
      dose: "جرعة, جرعات",
      puff: "بخة, بخات",
      star: "نجمة, نجوم, نجمات",
    },
    amounts: {
      1: {
        ...inflectNouns((noun) => (noun.endsWith("ة") ? `${noun} واحدة` : `${noun} واحد, ${noun}ا واحدا`)),
        workday: "يوم عمل واحد",
      },
      2: {
        ...inflectNouns((noun) => ["ان", "ين"].map((ending) => noun.replace(/ة$/, "ت") + ending).join(", ")),
        workday: "يومي عمل, يوما عمل, يومين عمل",
      },
    },
    singulars: { minute: "دقيقة", hour: "ساعة", day: "يوم", week: "أسبوع", month: "شهر", year: "سنة, عام" },
    clockOffsets: {
      ...enumerateWords("والربع/وربع والثلث/وثلث", 15, 5),
      ...enumerateWords("والنصف/ونصف/ونص", 30),
      "و الربع": 15,
      "و الثلث": 20,
      "و النصف": 30,
      "إلا ربع": -15,
      "إلا الربع": -15,
      "إلا ثلث": -20,
      "إلا الثلث": -20,
    },
    rates: { week: "أسبوعيا", month: "شهريا, شهري, الشهري", year: "سنويا, سنوي, السنوي" },
    monthVariants: "يناير فبراير مارس إبريل مايو يونية يولية أغسطس سبتمبر أكتوبر نوفمبر ديسمبر".split(" "),
    // The weekend differs by country, so it has no entry.
    dayGroups: { 1234567: "يوميا, كل يوم, طوال أيام الأسبوع, طوال الأسبوع" },
    relativeDays: { غد: 1, الغد: 1, بكرة: 1, "بعد غد": 2, الليلة: 0, "الأسبوع المقبل": 7 },
    roles: {
      clitic: "و, ب, ل, ف",
      lookalike: "لست, وست, ستار",
      leads: "د.إ, د.إ., ر.س, ر.س., ر.ق, ر.ق., ج.م, ج.م., د.ك, د.ك., ﷼",
      era: "م",
      article: "كل, لكل",
      span: "خلال, غضون, مدة, تستغرق, يستغرق",
      later: "بعد",
      half: "نصف",
      quarter: "ربع",
      andHalf: "ونصف, و نصف, والنصف, و النصف, ونص",
      point: "فاصلة",
      minus: "سالب",
      phone: "هاتف, الهاتف, جوال, الجوال, اتصل, الاتصال, واتساب",
      vague: "بضعة, بضع, عدة, كل, لكل",
      to: "إلى, حتى, لغاية, وحتى",
      between: "بين",
      plus: "و",
      and: "و, أو",
      but: "لكن, بينما, أما",
      of: "من, من شهر",
      date: "تاريخ, التاريخ, الموافق",
      about: "حوالي, نحو, قرابة, تقريبا, ما يقارب, ما يقرب من, أكثر من, أقل من",
      above: "أكثر من",
      orSo: "تقريبا",
      reference: "الخطوة, خطوة, الخيار, المصدر, السؤال",
      label: "رقم, الرقم, غرفة, الغرفة, الطابق, صفحة, رمز, الرمز, مبنى, شارع",
      outOf: "من أصل",
      total: "المجموع, مجموع, الإجمالي, إجمالي, الإجمالية, الكلي, الكلية, معا, شامل, شاملا",
      difference: "الفرق, فرق, توفير, توفر, خصم, الخصم, المتبقي, استرداد, إضافية, إضافي, بدلا من, الضريبة, أرخص",
      share: "خصم, الخصم, تخفيض, ضريبة, الضريبة, عربون, فائدة, عمولة",
      left: "المتبقي, المتبقية, متبقي, تبقى, يتبقى, الباقي, متاح",
      each: "لكل, للشخص, للفرد, الواحد",
      early: "قبل, مبكرا, مسبقا",
      free: "مجانا, مجاني, مجانية, المجان",
      request: "أدخل, إدخال, اكتب, كتابة, تزويدي, تزويدنا, قيم",
      example: "مثلا, مثال, على سبيل المثال",
      not: "لا, ليس, لسنا, غير",
      at: "الساعة, تمام",
      pastHour: "و",
      toHour: "إلا",
      am: "صباح, صباحا, فجرا, في الصباح",
      pm: "مساء, مساءا, ظهرا, عصرا, في المساء",
      night: "ليلا",
      noon: "الظهر, منتصف النهار",
      midnight: "منتصف الليل",
      always: "مدار الساعة",
      sevenDays: "طوال أيام الأسبوع",
      open: "مفتوح, مفتوحة, يفتح, تفتح, نفتح, يغلق, تغلق, نغلق, الدوام, نعمل",
      closed: "مغلق, مغلقة, عطلة, إجازة",
      except: "عدا, ما عدا, باستثناء",
      pair: "ذهابا وإيابا, ذهاب وعودة, ذهاب وإياب, كلاهما",
      digitCount: "أرقام, خانات",
      emergency: "الطوارئ, طوارئ, الإسعاف, فورا, اتصل",
      stressed: "مجاني, آمن, متأكد",
      deadline: "حتى, قبل, آخر موعد, أقصاه",
      wait: "انتظر, الانتظار",
      nextDay: "اليوم التالي",
      priceKey: "السعر, سعر, التكلفة, المبلغ, الرسوم",
      unitKey: "العملة, الوحدة",
      opensKey: "الافتتاح, البداية",
      closesKey: "الإغلاق, النهاية",
    },
  });
