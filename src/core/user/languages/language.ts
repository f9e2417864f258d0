// The shape of a language's request vocabulary.
import type { UserField } from "../../config/user.ts";

/**
 * Alternative regular expressions, matched as whole words against lower-case text. Diacritics are ignored. `~` is any
 * run of letters, and `…` a gap of up to 80 characters. Values in the text are masked as DATE, TIME and NUMBER.
 */
export type Patterns = readonly string[];

export type Role =
  /** Frequent words that identify the language. */
  | "marker"
  | "dateValue"
  | "timeValue"
  /** Starts an example or a format hint, which lasts to the end of the sentence. */
  | "example"
  | "conjunction"
  /** Separates clauses like a comma. */
  | "but"
  /** Thanks, greetings and fillers that make up a whole segment. */
  | "courtesy"
  /** The verb phrase that asks for its object: "may I have", "alabilir miyim". */
  | "requestVerb"
  /** Word order or a particle that makes a question without a question mark. */
  | "question"
  /** Marks a segment as a clause that asks nothing. */
  | "statement"
  /** Resembles a request, but expects no answer now. */
  | "nonRequest"
  | "conditional"
  /** Says that a value was not accepted. */
  | "rejection"
  /** Says that a booking is not possible as requested. */
  | "unavailable"
  /** After `unavailable`, invites other values without a question: "we could try another day". */
  | "retry"
  | "closing"
  | "opening"
  | "confirmation"
  /** Asks for a confirmation even as a statement: "reply YES". */
  | "confirmationPrompt"
  /** The words of a question that only puts a day or a time forward. */
  | "proposal"
  /** An extra, which makes a proposal a new question: "shall I book parking too?". */
  | "addOn"
  | "choice"
  /** Days or times to choose between. */
  | "alternatives"
  | "interrogative"
  /** Asks for a date or a time that is not the booking's. */
  | "foreignQuestion"
  | "when"
  /** Makes `when` ask for a date only. */
  | "travel"
  /** Makes `when` ask for a time only. */
  | "timeOfDay"
  /** Ends the noun phrase. What lies beyond it is only mentioned. */
  | "modifier"
  /** A `modifier` that also ends the enumeration. */
  | "purpose"
  /** An enumeration item even in a doubtful position. */
  | "ownItem"
  /** Before or after a field's noun, makes it another entity's attribute. */
  | "foreignPrefix"
  | "foreignSuffix"
  /** A detail that is no field, but is often requested with them: "zip code". */
  | "otherDetail"
  /** Stands for items that are listed elsewhere: "a few details". */
  | "placeholder"
  | "filler"
  /** A label's value that is not filled in. */
  | "blank"
  | "completion"
  /** Makes a `completion` future, conditional, negated, or a report of an earlier state. */
  | "completionGuard"
  /** Heads a list whose "Name:" is not the customer's. */
  | "foreignHeading"
  /** Ends in a professional's title and name. */
  | "title"
  | "nameLabel"
  | "surnameLabel"
  | "beforeName"
  | "afterName"
  /** A capitalized word that is no part of a customer's name. */
  | "nonName";

export interface Language {
  /** Whether a verb follows its object. */
  isVerbFinal: boolean;
  /** Frequent typos and chat abbreviations, by the word that replaces them. */
  misspellings: Record<string, Patterns>;
  roles: Record<Role, Patterns>;
  /** Phrases that ask for the field wherever they occur in a request. */
  fieldQuestions: Partial<Record<UserField, Patterns>>;
  /** Nouns that ask for the field as the object of a request. */
  fieldNouns: Record<UserField, Patterns>;
}
