import type { Span } from "./tokens.ts";
import type { Unit } from "./units.ts";

/** One interpretation of a quantity. "5 pounds" has two, and so has "1.250" where the language is undetected. */
export interface QuantityInterpretation {
  value: number;
  unit?: Unit;
}

export interface Quantity extends Span {
  kind: "quantity";
  interpretations: QuantityInterpretation[];
  /** The literal digits. A verbatim copy of them is supported however its separators are interpreted. */
  digits?: string;
  /** The value of its last written digit: 100,000 for "2.4 million". */
  precision: number;
  /** True after a hedge such as "about", and for a value in millions or more. */
  isApproximate?: boolean;
  /** What a number with no known unit may stand for: anything, as in a table's cell; a price; or a count of things. */
  unitlessKind?: "any" | "money" | "things";
  /** True if it can support a claim but is not checked as one: "a day", "three reviews". */
  isSupportOnly?: boolean;
}

export interface Time extends Span {
  kind: "time";
  /** Minutes from midnight. "2:30" has two. */
  minutes: number[];
  /** The time that ends the range which this one starts. */
  rangeEnd?: Time;
  isSupportOnly?: boolean;
}

export interface CalendarDate {
  year?: number;
  month: number;
  day?: number;
}

export interface DateFact extends Span {
  kind: "date";
  interpretations: CalendarDate[];
  /** The adjacent weekday as a bit mask, with Monday as bit 0. */
  weekday?: number;
  /** Days from today, where a word beside it such as "tomorrow" says so. */
  daysFromToday?: number;
}

export interface Contact extends Span {
  kind: "phone" | "email" | "url";
  /** Normalized: without spaces, "https://www." and the like. */
  value: string;
}

export type Fact = Quantity | Time | DateFact | Contact;

/** A fact with its source text, for messages. */
export type Quoted<FactType = Fact> = FactType & { quote: string };

/** The facts at a token, and the index of the token after them. */
export type ParseResult<FactType = Fact> = { facts: FactType[]; next: number };
