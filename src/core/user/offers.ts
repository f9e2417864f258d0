// The days, times and options that a reply offers.
import type { Reply } from "../checks/reply.ts";
import { isRecord, listStrings } from "../json.ts";
import { foldText } from "../text.ts";
import type { Quoted } from "../values/fact.ts";
import { parsePassage } from "../values/passage.ts";
import type { UserPhrases } from "./phrases.ts";

/** A longer range is opening hours, not a slot. */
const MAX_SLOT_MINUTES = 120;
const LABEL_KEYS = ["title", "label", "text", "name", "value"];
const LIST_ITEM = /^\s*(?:[-*•]|\d{1,2}[.)])\s+(.+)$/m;
const CLAUSE_END = /\n|(?<=\D[.!?;])\s|(?<=\d\d[.!?;])\s(?=\p{Lu})|\s(?:but|however|ancak|ama|fakat)\b/iu;

/** `text` without the clauses that give the business's own contacts and hours, or slots that are taken. */
export const omitAsides = (text: string, { aside }: UserPhrases): string =>
  text
    .split(CLAUSE_END)
    .filter((clause) => !aside.test(foldText(clause)))
    .join("\n");

/** A card's own label, or those of its buttons. */
function listCardLabels(card: unknown): string[] {
  if (Array.isArray(card)) return card.flatMap(listCardLabels);
  if (!isRecord(card)) return typeof card === "string" ? [card] : [];
  const options = Object.values(card).filter(Array.isArray).flatMap(listCardLabels);
  const label = LABEL_KEYS.map((key) => card[key]).find((value) => typeof value === "string");
  return options.length > 0 ? options : label ? [label] : listStrings(card).slice(0, 1);
}

export interface Offers {
  date: Quoted[];
  time: Quoted[];
  /** The first card, or else the first list item. */
  firstOption: string | undefined;
  /** The reply's text and all text on its cards. */
  text: string;
}

export function findOffers(reply: Reply, phrases: UserPhrases, locale: string): Offers {
  const labels = listCardLabels(reply.cards);
  const text = [...labels, ...listStrings(reply.cards), omitAsides(reply.text, phrases)].join("\n|\n");
  const { facts } = parsePassage(text.normalize(), locale);
  const times = facts.filter((fact) => fact.kind === "time");
  const rangeEnds = new Set(times.map(({ rangeEnd }) => rangeEnd?.start));
  return {
    date: facts.filter((fact) => fact.kind === "date" && fact.interpretations[0]?.day !== undefined),
    time: times.filter(
      ({ start, minutes: [from = 0], rangeEnd }) =>
        !rangeEnds.has(start) && (rangeEnd?.minutes[0] ?? from) - from <= MAX_SLOT_MINUTES,
    ),
    firstOption: labels[0] ?? LIST_ITEM.exec(reply.text)?.[1],
    text,
  };
}
