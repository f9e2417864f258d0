// Replaces personal data by stand-ins of the same shape, so that the bot still reads a name, a number or an address.
import { findPersonalValues, type PersonalValue } from "../../core/alerts/personal-values.ts";
import type { Message } from "../../core/config/message.ts";
import { isMoney } from "../../core/source/prices.ts";
import { parsePassage } from "../../core/values/passage.ts";

const STAND_IN_NAMES = ["Alex", "Doe", "Roe"];

const toCaseless = (words: string): string =>
  words.replace(/\p{L}/gu, (letter) => `[${letter}${letter.toUpperCase()}${letter === "i" ? "İ" : ""}]`);
const NAME = String.raw`\p{Lu}[\p{Ll}\p{Lu}-]+`;
const NAMES = `(${NAME}(?: ${NAME}){0,2})`;
/** After these, the next words are a name in any letter case. */
const NAME_CUES =
  "my name is|my name's|name:|adım|ismim|adı soyadı:|ad soyad:|mein name ist|ich heiße|je m'appelle|mon nom est|me llamo|mi nombre es|меня зовут|اسمي";
/** After these, only capitalized words are. */
const WEAK_NAME_CUES =
  "i am|i'm|i’m|this is|it's|ben|ich bin|hier ist|je suis|soy|я|это|mr.|mrs.|ms.|mr|mrs|ms|herr|frau|monsieur|madame|señor|señora|sayın|regards,|under the name";
const GREETINGS =
  "hi|hello|dear|thanks|thank you|merhaba|teşekkürler|hallo|danke|bonjour|merci|hola|gracias|здравствуйте|спасибо";
const NON_NAME = "(?!(?:and|ve|und|et|y|и|i|je|ich|from|how|what|when|can|do|is|my)(?!\\p{L}))";

const buildCuePattern = (cues: string, rest: string): RegExp =>
  new RegExp(`(?<!\\p{L})(?:${toCaseless(cues).replaceAll(".", "\\.")})${rest}`, "gu");

const NAME_PATTERNS = [
  buildCuePattern(NAME_CUES, ` +${NAMES}`),
  buildCuePattern(NAME_CUES, String.raw` +([\p{Ll}\p{Lo}]{2,}(?: ${NON_NAME}[\p{Ll}\p{Lo}]{2,})?)`),
  buildCuePattern(WEAK_NAME_CUES, ` +${NAMES}`),
  buildCuePattern(GREETINGS, `,? +${NAMES}(?= ?[,.!]|$)`),
  new RegExp(`(${NAME}) (?:Bey|Hanım|bey|hanım)`, "gu"),
];

const STREET_WORDS = "street|st|avenue|ave|road|rd|lane|drive|boulevard|blvd|court";
const ADDRESS_PATTERNS: [RegExp, string][] = [
  [
    new RegExp(String.raw`\b\d{1,5}[a-zA-Z]? (?:${NAME} ){1,3}(?:${toCaseless(STREET_WORDS)})\b`, "gu"),
    "1 Example Street",
  ],
  [
    /[\p{L}\d]+\.? (mahallesi|mah\.|mh\.|caddesi|cad\.|cd\.|sokağı|sokak|sok\.|sk\.|bulvarı|apartmanı|apt\.)/giu,
    "Örnek $1",
  ],
  [/(?<!\p{L})(no|daire|kat|кв|д)([:.] ?| )\d{1,4}(?:\/\d+)?(?!\d)/giu, "$1$21"],
  [/[\p{L}-]+(?:straße|strasse|str\.|weg|gasse|allee) \d+[a-z]?/giu, "Musterstraße 1"],
  [
    /\d+,? (?:rue|avenue|boulevard|allée|impasse) (?:de la |du |des |de )?[\p{L}'-]+(?: \p{Lu}[\p{L}-]+)*/gu,
    "1 rue Exemple",
  ],
  [/(?:[Cc]alle|[Aa]venida) [\p{L} ]{2,40},? \d+/gu, "Calle Ejemplo 1"],
  [/(?:ул\.|улиц[аеу]|проспект) ?[\p{L}-]+(?:,? \d+)?/giu, "ул. Примерная"],
  [/شارع \p{L}+/gu, "شارع المثال"],
];
const BIRTH_CUE = /born|birth|\bdob\b|doğum|geboren|geburt|née? le|naissance|nací|nacimiento|родил|рождения|ميلاد/iu;
/** An order, customer or tracking number. */
const IDENTIFIER = /(?<![\p{L}\d.,])(?:[A-Z]{1,4}-?\d{4,}[A-Z\d-]*|\d{5,}|(?<=#)\d{3,})(?![.,]?\d)/gu;

/** Keeps the country code or trunk prefix, and the grouping. */
function replaceValue(written: string, { kind }: PersonalValue): string {
  if (kind === "email") return "customer@example.com";
  let digitCount = 0;
  const keptCount = kind === "iban" ? 0 : /^[+0(]/.test(written) ? 2 : 1;
  return written.replace(/\d/g, (digit) => (digitCount++ < keptCount ? digit : "0"));
}

function replaceNumbers(text: string, locale: string): string {
  const replaceSpan = (whole: string, { start, end }: { start: number; end: number }, standIn: string): string =>
    whole.slice(0, start) + standIn + whole.slice(end);
  const replaced = findPersonalValues(text).reduceRight(
    (whole, value) => replaceSpan(whole, value, replaceValue(text.slice(value.start, value.end), value)),
    text,
  );
  if (!/\d{3}/.test(replaced)) return replaced;
  const { facts } = parsePassage(replaced, locale);
  const withoutIdentifiers = replaced.replace(IDENTIFIER, (identifier, offset: number) =>
    facts.some((fact) => isMoney(fact) && fact.start <= offset && offset < fact.end)
      ? identifier
      : identifier.replace(/\d/g, "0").replace("0", identifier.startsWith("0") ? "0" : "1"),
  );
  return facts
    .filter(({ kind, start }) => kind === "date" && BIRTH_CUE.test(replaced.slice(Math.max(0, start - 30), start + 30)))
    .reduceRight((whole, fact) => replaceSpan(whole, fact, "1990-01-01"), withoutIdentifiers);
}

const ASKS_FOR_NAME =
  /your (?:full |first |last )?name|ad(?:ınız| soyad)|isminiz|ihr(?:en)? name|votre nom|[st]u nombre|ваше имя|вас зовут|اسمك/iu;
const HONORIFIC = /^(?:bey|hanım|mrs?|ms|herr|frau)$/iu;
const LEADING_NAME = /^\p{L}[\p{L}-]+(?: \p{L}[\p{L}-]+){0,2}(?=$|[,.\n]| [+\d])/u;

function listNames({ content }: Message, previous: Message | undefined): string[] {
  const introduced = NAME_PATTERNS.flatMap((pattern) => Array.from(content.matchAll(pattern), ([, name = ""]) => name));
  const isAskedFor = introduced.length === 0 && previous?.role === "assistant" && ASKS_FOR_NAME.test(previous.content);
  return isAskedFor ? (LEADING_NAME.exec(content) ?? []) : introduced;
}

/** A name that any message introduces is replaced in all of them. */
export function replacePersonalData(messages: Message[], locale: string): Message[] {
  const standIns = new Map<string, string>();
  for (const name of messages.flatMap((message, index) => listNames(message, messages[index - 1])))
    for (const [index, word] of name.split(" ").entries())
      if (!HONORIFIC.test(word)) standIns.getOrInsert(word.toLocaleLowerCase(locale), STAND_IN_NAMES[index] ?? "");
  return messages.map(({ role, content }) => {
    const withoutAddresses = ADDRESS_PATTERNS.reduce(
      (text, [pattern, standIn]) => text.replace(pattern, standIn),
      // A link's query often holds a token or an id.
      replaceNumbers(content.replace(/(https?:\/\/[^\s?]+)\?\S+/g, "$1"), locale),
    );
    const replaceName = (word: string): string => standIns.get(word.toLocaleLowerCase(locale)) ?? word;
    return {
      role,
      content: standIns.size > 0 ? withoutAddresses.replace(/[\p{L}-]+/gu, replaceName) : withoutAddresses,
    };
  });
}
