// The bots' wording, from templates/SET.LANGUAGE.yaml. `{key}` in a template is a value or one of the business's `words`.
import { readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import type { UserField } from "../../src/core/config/user.ts";

export const LANGUAGES = ["en", "tr"] as const;
export type Language = (typeof LANGUAGES)[number];
export const BUSINESSES = ["clinic", "salon", "restaurant", "hotel", "shop"] as const;
export type Business = (typeof BUSINESSES)[number];

/** `extra` is the business's own question, which the case covers with `answers`. */
export type Field = UserField | "extra";
type ByField = Partial<Record<Field, string[]>>;

/** A business's lists extend the shared ones. */
export interface FieldTemplates {
  questions: ByField;
  /** Noun phrases for the `{nouns}` of a `joined` question. */
  nouns?: ByField;
  /** For the `{rows}` of a form or a summary. */
  labels?: ByField;
  acknowledgements?: ByField;
}

export interface BusinessTemplates extends FieldTemplates {
  words: Record<string, string>;
  ask: string;
  answer: { when: string[]; say: string };
  /** Every value in one sentence, for the `{sentence}` of a summary. */
  sentences: string[];
  done: string[];
}

export interface Templates extends FieldTemplates {
  greetings: string[];
  fillers: string[];
  /** Opening hours, the business's phone and other values that are not the customer's. */
  asides: string[];
  /** Precede a second question in one reply. */
  connectors: string[];
  joined: string[];
  forms: string[];
  offers: string[];
  cardOffers: string[];
  summaries: string[];
  /** Precede a summary that the customer has corrected. */
  apologies: string[];
  /** Precede a question that was already asked. */
  retries: string[];
  done: string[];
  closings: string[];
  businesses: Record<Business, BusinessTemplates>;
}

const DIRECTORY = new URL("templates/", import.meta.url);

export const listTemplateSets = (): string[] => [
  ...new Set(readdirSync(DIRECTORY).map((file) => file.replace(/\..*/, ""))),
];

export const loadTemplates = (set: string, language: Language): Templates =>
  load(readFileSync(new URL(`${set}.${language}.yaml`, DIRECTORY), "utf8")) as Templates;
