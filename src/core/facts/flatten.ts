import { isRecord, parseJson } from "../json.ts";
import type { Quantity, Quoted } from "../values/fact.ts";
import type { Role } from "../values/languages/language.ts";
import { memoizeByKey } from "../values/memoize.ts";
import { tokenizeKey } from "../values/tokens.ts";
import { getUnitByName, isRateUnit, type Unit } from "../values/units.ts";
import { stripMarkup } from "./markup.ts";

/** An element of a JSON collection with the objects nested in it, or a sentence of prose. */
export interface EvidenceRecord {
  /** The strings by which a reply can name it. */
  names: string[];
  facts: SourceFact[];
  parent?: EvidenceRecord;
}

/** A fact of the sources. Only one in structured evidence has a `key`. */
export type SourceFact<FactType = Quoted> = FactType & { record?: EvidenceRecord; key?: string };

export interface FlattenedEvidence {
  /** One line for each string. */
  text: string;
  /** The lines of `text` that are fields of a record, by their offsets. */
  fields: { start: number; end: number; key: string; record: EvidenceRecord }[];
  /** The numbers, which take their unit from the keys around them. */
  numbers: SourceFact<Quoted<Quantity>>[];
  /** The sizes of its collections. */
  lengths: Set<number>;
}

/** What a value inherits from the objects that enclose it. `group` is the key of an object of only numbers. */
type Scope = { record: EvidenceRecord; units?: Unit[]; isPrice?: boolean; group?: string };
/** The roles and the last unit of a key's words. */
type KeyMeaning = { roles: Role[]; units?: Unit[]; isWeekday: boolean };

export const MAX_DEPTH = 64;
/** A longer string is prose, and neither names its record nor is a field of it. A longer key is truncated. */
const MAX_FIELD_LENGTH = 80;
/** A number in this range, in seconds or milliseconds, is also indexed as a Unix timestamp. */
const EPOCH_MS = { from: Date.UTC(2020, 0), to: Date.UTC(2040, 0) };
/** Under a key such as "perNight" or "installment", a larger number is more likely a price than a count. */
const MAX_COUNT = 36;
/** "14.30" is left to the parser, as it may be a time. */
const PLAIN_NUMBER = /^(?!\d\d\.[03]0$)-?(0|[1-9]\d{0,14})(\.\d\d?)?$/;
const MAX_CACHED_KEYS = 2000;

const parseKey = memoizeByKey((key: string): KeyMeaning => {
  // The "min" of "minOrder" is no minute.
  const words = tokenizeKey(key.replace(/^min(?=[A-Z_ -])/, "")).tokens.map(({ word }) => word);
  const units = words.findLast((word) => word?.units.length)?.units;
  const isWeekday = words[0]?.weekdayMask !== undefined && !/\d/.test(key);
  return { roles: words.flatMap((word) => word?.roles ?? []), units, isWeekday };
}, MAX_CACHED_KEYS);

const hasKeyRole = (key: string, role: Role): boolean => parseKey(key).roles.includes(role);
const isField = (value: unknown): value is string => typeof value === "string" && value.length <= MAX_FIELD_LENGTH;
const isWeekday = (value: unknown): boolean => isField(value) && parseKey(value).isWeekday;

/** Opening hours also come as "0930" and as 9, under a key such as "open". */
function parseClockValue([key, value]: [string, unknown]): string | undefined {
  if (isField(value) && /^\d\d?[:.]\d\d?(:\d\d)?( ?[ap]m)?$/i.test(value)) return value;
  const mayBeBare = typeof value !== "object" && hasKeyRole(key, "open");
  const [, hour, minute = "00"] = (mayBeBare && /^([01]?\d|2[0-4])([0-5]\d)?$/.exec(`${value}`)) || [];
  return hour && `${hour.padStart(2, "0")}:${minute}`;
}

function parseNumber(digits: string, name: string, scope: Scope): FlattenedEvidence["numbers"][number] {
  const [value, { roles, units: namedUnits }] = [Number(digits), parseKey(name)];
  // "totalNights" is no price, but "pricePerNight" is.
  const isMeasure =
    namedUnits?.[0]?.name === "percent" || (namedUnits && roles.includes("total") && !roles.includes("each"));
  const [isPrice, isLabel] = [(scope.isPrice || roles.includes("priceKey")) && !isMeasure, roles.includes("label")];
  const keyUnits = namedUnits?.filter(({ kind }) => !isPrice || kind === "money") ?? [];
  const units = keyUnits.length > 0 || isLabel ? keyUnits : (scope.units ?? []);
  const mayBeRate = keyUnits.some(isRateUnit) && (value > MAX_COUNT || !Number.isInteger(value));
  // A currency beside it need not be this number's unit: {price, currency, stock}.
  const hasKnownUnit = keyUnits.length > 0 || isLabel || (isPrice && units[0]?.kind === "money");
  const unitlessKind = mayBeRate ? "money" : hasKnownUnit ? undefined : isPrice ? "money" : "any";
  const interpretations: Quantity["interpretations"] =
    units.length > 0 ? units.map((unit) => ({ value, unit })) : [{ value, unit: undefined }];
  // Payment APIs give amounts in minor units.
  if (units[0]?.kind === "money" && Number.isInteger(value) && /amount$/i.test(name))
    interpretations.push({ value: value / 100, unit: units[0] });
  if (unitlessKind === "any" && value > 0 && value < 1)
    interpretations.push({ value: value * 100, unit: getUnitByName("percent") });
  const quote = `${name}${name && ": "}${value}${!keyUnits.length && units[0] && isPrice ? ` ${units[0].name}` : ""}`;
  // In `{ seats: { economy }, prices: { economy } }` these are two fields.
  const key = `${scope.group ?? ""} ${name}`.trim();
  return {
    kind: "quantity",
    start: 0,
    end: 0,
    interpretations,
    precision: 1,
    unitlessKind,
    quote,
    digits,
    key,
    record: scope.record,
  };
}

export function flattenEvidence(item: unknown): FlattenedEvidence {
  const output: FlattenedEvidence = { text: "", fields: [], numbers: [], lengths: new Set() };

  function addLine(line: string, key = "", record?: EvidenceRecord): void {
    const start = output.text.length;
    output.text += `${start ? "\n" : ""}${line.normalize()}`;
    if (record && key) output.fields.push({ start, end: output.text.length, key, record });
  }

  function addObject(object: Record<string, unknown>, name: string, outer: Scope, depth: number): void {
    let entries = Object.entries(object);
    const unit = entries.find(([key, value]) => isField(value) && hasKeyRole(key, "unitKey"))?.[1] ?? "";
    // The unit of all numbers in `minutes: { total, left }`.
    const nameUnits = /^\p{L}\p{Ll}*$/u.test(name)
      ? parseKey(name).units?.filter((unit) => !isRateUnit(unit))
      : undefined;
    const [units, isPrice] = [parseKey(`${unit}`).units ?? outer.units ?? nameUnits, hasKeyRole(name, "priceKey")];
    const findClock = (role: Role) => entries.find((entry) => hasKeyRole(entry[0], role) && parseClockValue(entry));
    const opens = findClock("opensKey");
    const closes = opens && findClock("closesKey");
    if (opens && closes) {
      const days = entries.flatMap(([, value]) => value).filter(isWeekday);
      addLine(`${days.join(", ") || name}: ${parseClockValue(opens)}-${parseClockValue(closes)}`);
      entries = entries.filter((entry) => entry !== opens && entry !== closes && ![entry[1]].flat().some(isWeekday));
    }
    const isDictionary = entries.every(([, value]) => isRecord(value));
    const group = entries.every(([, value]) => typeof value === "number") ? name : undefined;
    if (isDictionary) output.lengths.add(entries.length);
    for (const [key, value] of entries) {
      const record = isDictionary ? { names: [key], facts: [], parent: outer.record } : outer.record;
      addValue(value, key.slice(0, MAX_FIELD_LENGTH), { record, units, isPrice, group }, depth + 1);
    }
  }

  function addValue(value: unknown, key: string, scope: Scope, depth: number): void {
    if (depth > MAX_DEPTH) return;
    // Tools often return JSON as text.
    const inner = typeof value === "string" && /^\s*[[{]/.test(value) ? parseJson(value) : undefined;
    if (/^\d{6,15}$/.test(key)) output.numbers.push(parseNumber(key, "id", scope));
    else if (/\d/.test(key) && typeof value !== "string" && !Array.isArray(value)) addLine(key);
    if (key && !inner && (isField(value) || (typeof value === "number" && hasKeyRole(key, "label"))))
      scope.record.names.push(`${value}`);
    if (inner) addValue(inner, key, scope, depth + 1);
    else if (typeof value === "number" || (isField(value) && PLAIN_NUMBER.test(value))) {
      const ms = [Number(value) * 1000, Number(value)].find((time) => time > EPOCH_MS.from && time < EPOCH_MS.to);
      if (ms) addLine(new Date(ms).toISOString());
      output.numbers.push(parseNumber(`${value}`, key, scope));
    } else if (typeof value === "string")
      addLine(
        `${key.replaceAll("_", " ")}${key && ": "}${stripMarkup(value)}`,
        isField(value) ? key : "",
        scope.record,
      );
    else if (isRecord(value)) addObject(value, key, scope, depth);
    else if (Array.isArray(value)) {
      output.lengths.add(value.length);
      for (const element of value) {
        const record = isRecord(element) ? { names: [], facts: [], parent: scope.record } : scope.record;
        addValue(element, key, { ...scope, record }, depth + 1);
      }
    }
  }

  addValue(item, "", { record: { names: [], facts: [] } }, 0);
  return output;
}
