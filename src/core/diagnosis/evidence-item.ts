// Splits a passage of any shape into the labels that identify it and the text that the bot's model read.
import { isRecord, parseJson } from "../json.ts";
import { foldText } from "../text.ts";

export const LABEL_TYPES = ["id", "url", "title"] as const;
type LabelType = (typeof LABEL_TYPES)[number];

export interface EvidenceItem {
  labels: Partial<Record<LabelType, string>>;
  /** Without labels and ranking fields. */
  text: string;
  words: ReadonlySet<string>;
}

/** These patterns match a key in snake case. */
const LABEL_KEYS: Record<LabelType, RegExp> = {
  id: /(^|_)(id|uuid|hash)$/,
  url: /(^|_)(url|uri|link|href|source|filepath|path)$/,
  title: /(^|_)(title|name|filename|heading)$/,
};
const RANKING_KEY =
  /(^|_)(scores?|rank|ranking|distance|similarity|relevance|certainty|position|index|hit_count|embedding|vector)$|^(retrieved|fetched)_at$/;
const TEXT_KEY = /(^|_)(text|content|body|snippet|chunk|passage)$|^$/;

/** A longer value is content, whatever its key. */
const MAX_LABEL_CHARS = 300;
const MAX_DEPTH = 16;
/** The prefix that identifies a word whatever its suffix. */
const STEM_LENGTH = 5;

/** The stems of the words in `text`. Numbers are excluded, so that a new price leaves a passage similar. */
export const listWords = (text: string): Set<string> =>
  new Set(
    foldText(text)
      .match(/\p{L}+/gu)
      ?.map((word) => word.slice(0, STEM_LENGTH)),
  );

function* listFields(value: unknown, key: string, depth: number): Generator<[key: string, value: string]> {
  if (value === null || value === undefined || depth > MAX_DEPTH || RANKING_KEY.test(key)) return;
  // Tools often return JSON as text.
  const decoded = (typeof value === "string" && /^\s*[[{]/.test(value) && parseJson(value)) || value;
  if (Array.isArray(decoded)) for (const element of decoded) yield* listFields(element, key, depth + 1);
  else if (isRecord(decoded))
    for (const name of Object.keys(decoded).sort())
      yield* listFields(decoded[name], name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase(), depth + 1);
  else yield [key, String(decoded)];
}

export function parseEvidenceItem(value: unknown): EvidenceItem {
  const labels: EvidenceItem["labels"] = {};
  const lines: string[] = [];
  for (const [key, field] of listFields(value, "", 0)) {
    const type = field.length <= MAX_LABEL_CHARS && LABEL_TYPES.find((candidate) => LABEL_KEYS[candidate].test(key));
    if (!type) lines.push(TEXT_KEY.test(key) ? field : `${key}: ${field}`);
    else if (field) labels[type] = labels[type] ? `${labels[type]}, ${field}` : field;
  }
  // A citation may have labels only.
  const text = lines.join("\n") || (labels.title ?? labels.url ?? labels.id ?? "");
  return { labels, text, words: listWords(text) };
}

/** The label that a reader would recognize, if it has any. */
export const getItemLabel = ({ labels }: EvidenceItem): string | undefined => labels.title ?? labels.url ?? labels.id;
