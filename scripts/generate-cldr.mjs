// Writes the words that Intl has for each language to cldr.json. Reading them at run time would cost 30 ms or more a
// language, and would give other results wherever the runtime has other ICU data, as workerd does.
import { writeFileSync } from "node:fs";
import { CURRENCIES } from "../src/core/values/units.ts";

/** Regional locales add their own names, such as the Levantine months. */
const LOCALES = {
  de: ["de", "de-AT"],
  fr: ["fr", "fr-CA"],
  es: ["es", "es-PE", "es-MX"],
  ru: ["ru"],
  ar: ["ar", "ar-SY", "ar-IQ", "ar-DZ", "ar-MA"],
};
/** Only the scale words of these are read. */
const OTHER_LOCALES =
  "az bg bn ca cs da el fa fi he hi hr hu id it ja ka kk ko lt lv ms nb nl pl pt pt-PT ro sk sl sr sv th uk ur uz vi zh zh-TW";
const NUMBERING_SYSTEMS = ["arab", "arabext", "beng", "deva", "fullwide", "thai"];

/** Maps our unit names to Intl's. */
const UNITS = {
  ...Object.fromEntries(
    "percent second minute hour day week month year inch foot yard mile hectare acre ounce gallon celsius fahrenheit"
      .split(" ")
      .map((name) => [name, name]),
  ),
  ms: "millisecond",
  mm: "millimeter",
  cm: "centimeter",
  m: "meter",
  km: "kilometer",
  g: "gram",
  kg: "kilogram",
  lb: "pound",
  ml: "milliliter",
  l: "liter",
  kph: "kilometer-per-hour",
  mph: "mile-per-hour",
  kb: "kilobyte",
  mb: "megabyte",
  gb: "gigabyte",
  tb: "terabyte",
  mbps: "megabit-per-second",
  gbps: "gigabit-per-second",
};
/** One count of each plural category. */
const COUNTS = [1, 2, 3, 5, 11, 100, 1.5];
const MONDAY = Date.UTC(2024, 0, 1);
const HOUR_MS = 3_600_000;

const normalizeWord = (word) =>
  word
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/\s/g, " ")
    .replace(/\.$/, "");
const joinPhrases = (words) => [...new Set(words.map(normalizeWord))].join(", ");
const findPart = (parts, type) => parts.find((part) => part.type === type)?.value ?? "";
const mapValues = (record, transform) =>
  Object.fromEntries(
    Object.entries(record)
      .map(([key, value]) => [key, transform(value)])
      .filter(([, value]) => value),
  );
/** A short abbreviation, such as "a" for "año", is too often another word. */
const isDistinctive = (word) => normalizeWord(word).length >= (/^[ -~]*$/.test(word) ? 3 : 2);

const formatDatePart = (locale, time, type, options) =>
  findPart(new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" }).formatToParts(time), type);

function listUnitForms(locale, unit) {
  return ["long", "short"].flatMap((unitDisplay) => {
    const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay });
    return COUNTS.map((count) => {
      const parts = format.formatToParts(count);
      // An Arabic dual is written without its number.
      const isDual = count === 2 && !findPart(parts, "integer");
      return { word: findPart(parts, "unit"), isDual, isShort: unitDisplay === "short" };
    }).filter(({ word, isShort }) => !isShort || (isDistinctive(word) && !/^[ -~]*\/|°/.test(word)));
  });
}

const listCurrencyNames = (locale, currency) =>
  COUNTS.map((count) => {
    const options = { style: "currency", currency, currencyDisplay: "name", minimumFractionDigits: 0 };
    return findPart(new Intl.NumberFormat(locale, options).formatToParts(count), "currency");
  }).filter((name) => name !== currency);

function listScales(locale) {
  return ["long", "short"].flatMap((compactDisplay) => {
    const format = new Intl.NumberFormat(locale, { notation: "compact", compactDisplay, numberingSystem: "latn" });
    return [1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e12].flatMap((power) =>
      [1, 1.5, 2, 2.5, 5].flatMap((count) => {
        const parts = format.formatToParts(count * power);
        const word = normalizeWord(findPart(parts, "compact"));
        const mantissa = Number(`${findPart(parts, "integer") || 1}.${findPart(parts, "fraction")}`);
        const scale = 10 ** Math.round(Math.log10((count * power) / mantissa));
        return /^[ -~]{0,2}$/.test(word) || word.includes(" ") ? [] : [[word, scale]];
      }),
    );
  });
}

function buildLanguageData(locales) {
  const [locale] = locales;
  // Arabic does not abbreviate months, so its regional names are all variants.
  const shortLocales = locale === "ar" ? [] : locales;
  const months = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [index + 1, Date.UTC(2024, index)]));
  const days = Object.fromEntries(Array.from({ length: 7 }, (_, index) => [index + 1, MONDAY + index * 24 * HOUR_MS]));
  const formatMonth = (monthLocale, time, month) =>
    formatDatePart(monthLocale, time, "month", { day: "numeric", month });
  const formatPeriods = (hours) =>
    joinPhrases(
      hours
        .flatMap((hour) =>
          [{ dayPeriod: "long" }, {}].map((options) =>
            formatDatePart(locale, hour * HOUR_MS, "dayPeriod", { hour: "numeric", hour12: true, ...options }),
          ),
        )
        .filter((word) => !/^[AP]M$/.test(word)),
    );
  const forms = mapValues(UNITS, (unit) => listUnitForms(locale, unit));
  const joinForms = (isDual) =>
    mapValues(forms, (list) => joinPhrases(list.filter((form) => form.isDual === isDual).map(({ word }) => word)));
  const relativeFormat = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  return {
    months: mapValues(months, (time) =>
      joinPhrases([
        formatMonth(locale, time, "long"),
        ...shortLocales.map((shortLocale) => formatMonth(shortLocale, time, "short")),
      ]),
    ),
    monthVariants: mapValues(months, (time) =>
      joinPhrases([
        formatDatePart(locale, time, "month", { month: "long" }),
        ...locales.map((regionalLocale) => formatMonth(regionalLocale, time, "long")),
      ]),
    ),
    weekdays: mapValues(days, (time) =>
      joinPhrases(["long", "short"].map((weekday) => formatDatePart(locale, time, "weekday", { weekday }))),
    ),
    relativeDays: Object.fromEntries([
      ...[-2, -1, 0, 1, 2].map((count) => [normalizeWord(relativeFormat.format(count, "day")), count]),
      [normalizeWord(relativeFormat.format(1, "week")), 7],
    ]),
    dayPeriods: { am: formatPeriods([8, 11]), pm: formatPeriods([15, 19]) },
    scales: Object.fromEntries(listScales(locale)),
    units: {
      ...joinForms(false),
      ...mapValues(Object.fromEntries(CURRENCIES.map((code) => [code, code])), (code) =>
        joinPhrases(listCurrencyNames(locale, code)),
      ),
    },
    duals: joinForms(true),
  };
}

/** Leaves out a word that has two values, such as "bilion". */
function buildOtherScales() {
  const byWord = Map.groupBy(OTHER_LOCALES.split(" ").flatMap(listScales), ([word]) => word);
  const isUnambiguous = (entries) => entries.every(([, scale]) => scale === entries[0][1]);
  return Object.fromEntries([...byWord.values()].filter(isUnambiguous).flat());
}

export const buildCldrData = () => ({
  cldrVersion: process.versions.cldr,
  zeroDigits: NUMBERING_SYSTEMS.map((numberingSystem) => (0).toLocaleString("en", { numberingSystem })).join(""),
  languages: mapValues(LOCALES, buildLanguageData),
  otherScales: buildOtherScales(),
});

if (import.meta.main)
  writeFileSync(
    new URL("../src/core/values/languages/cldr.json", import.meta.url),
    `${JSON.stringify(buildCldrData(), null, 2)}\n`,
  );
