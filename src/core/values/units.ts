import { memoizeByKey } from "./memoize.ts";

/** Each dimension's units, as multiples of its base unit. A value is only ever compared within its dimension. */
const DIMENSIONS = {
  percent: { percent: 1, permille: 0.1 },
  duration: { ms: 0.001, second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800, fortnight: 1_209_600 },
  months: { month: 1, year: 12, decade: 120 },
  workdays: { workday: 1 },
  length: { mm: 0.001, cm: 0.01, m: 1, km: 1000, inch: 0.0254, foot: 0.3048, yard: 0.9144, mile: 1609.344 },
  area: { m2: 1, km2: 1e6, decare: 1000, hectare: 1e4, ft2: 0.09290304, acre: 4046.8564224, mile2: 2_589_988.110336 },
  mass: { mcg: 1e-6, mg: 0.001, g: 1, kg: 1000, ton: 1e6, ounce: 28.349523125, lb: 453.59237 },
  volume: { ml: 1, cl: 10, l: 1000, m3: 1e6, gallon: 3785.411784, cup: 240, tablespoon: 15, teaspoon: 5 },
  speed: { kph: 1, mph: 1.609344 },
  data: { kb: 1, mb: 1e3, gb: 1e6, tb: 1e9 },
  bandwidth: { mbps: 1, gbps: 1000 },
  power: { watt: 1, kw: 1000, hp: 745.7 },
  energy: { wh: 1, kwh: 1000, kcal: 1.162 },
  pressure: { mbar: 0.001, kpa: 0.01, bar: 1, mmhg: 0.00133322, psi: 0.0689476 },
  frequency: { hz: 1, khz: 1e3, mhz: 1e6, ghz: 1e9 },
  charge: { mah: 1 },
  current: { milliampere: 0.001, ampere: 1 },
  loudness: { db: 1 },
  voltage: { volt: 1 },
  celsius: { celsius: 1 },
  fahrenheit: { fahrenheit: 1 },
} as const;

export const DAY_SECONDS = DIMENSIONS.duration.day;

const CURRENCY_CODES =
  "TRY USD EUR GBP JPY CNY CHF CAD AUD NZD HKD INR BTC RUB UAH KZT PLN MXN ARS CLP COP PEN BRL SAR AED QAR OMR KWD BHD JOD EGP MAD DZD TND IQD LBP SYP";
type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;
export const CURRENCIES = CURRENCY_CODES.split(" ") as Words<typeof CURRENCY_CODES>[];
const MINOR_CURRENCY_UNITS = {
  kurus: "TRY",
  cent: "USD",
  eurocent: "EUR",
  penny: "GBP",
  kopek: "RUB",
  centimo: "PEN",
} as const;

/** Things that are counted. Each is a dimension of its own: 3 sessions do not support 3 people. */
type CountName = Words<"piece pack session person instalment night times star age tablet drop dose puff sachet iu">;

export type UnitName =
  | { [Name in keyof typeof DIMENSIONS]: keyof (typeof DIMENSIONS)[Name] }[keyof typeof DIMENSIONS]
  | Words<typeof CURRENCY_CODES>
  | keyof typeof MINOR_CURRENCY_UNITS
  | CountName;

export interface Unit {
  name: UnitName;
  kind: "money" | "measure" | "count";
  dimension: string;
  factor: number;
}

export const isCurrency = (name: string): boolean => CURRENCY_CODES.includes(name);

export const getUnitByName = memoizeByKey((name: UnitName): Unit => {
  for (const [dimension, units] of Object.entries<Partial<Record<UnitName, number>>>(DIMENSIONS)) {
    const factor = units[name];
    if (factor) return { name, kind: "measure", dimension, factor };
  }
  const currency = (MINOR_CURRENCY_UNITS as Partial<Record<UnitName, string>>)[name];
  if (currency) return { name, kind: "money", dimension: currency, factor: 0.01 };
  return { name, kind: isCurrency(name) ? "money" : "count", dimension: name, factor: 1 };
});

/** Whether a unit is one whose conversion to metric units is nearly always rounded. */
export const isImperial = ({ name }: Unit): boolean =>
  /^(inch|foot|yard|mile2?|ft2|acre|ounce|lb|gallon|cup|mph|fahrenheit|psi|hp)$/.test(name);

/** Whether prices are often given by this unit. */
export const isRateUnit = ({ kind, name }: Unit): boolean =>
  kind === "count" || /^(hour|day|week|month|year)$/.test(name);

/** Whether a unit is a currency whose amounts have at most two decimals. The dinars have three. */
export const hasTwoDecimals = ({ kind, name }: Unit): boolean => kind === "money" && !/KWD|BHD|JOD|TND|OMR/.test(name);
