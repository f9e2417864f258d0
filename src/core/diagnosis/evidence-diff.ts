import { type EvidenceItem, LABEL_TYPES, parseEvidenceItem } from "./evidence-item.ts";

export interface ChangedItem {
  before: EvidenceItem;
  after: EvidenceItem;
}

/** Each passage of both replies is in exactly one list. `unchanged` holds the earlier reply's items. */
export interface EvidenceDiff {
  unchanged: EvidenceItem[];
  changed: ChangedItem[];
  removed: EvidenceItem[];
  added: EvidenceItem[];
}

/** Bounds the pairwise comparison. Further passages with a different text count as removed and added. */
const MAX_PAIRED_ITEMS = 50;
/** The share of words that two passages need in common, by how many of their labels are equal. */
const MIN_SIMILARITY = { allLabels: 0, someLabels: 0.5, noLabel: 0.75 };

function measureSimilarity({ before, after }: ChangedItem): number {
  const sharedCount = before.words.intersection(after.words).size;
  return sharedCount / (before.words.size + after.words.size - sharedCount || 1);
}

/** Above 0 if both may be the same passage. A match by label scores above any match by text alone. */
function scoreMatch(pair: ChangedItem): number {
  const [before, after] = [pair.before.labels, pair.after.labels];
  const sharedTypes = LABEL_TYPES.filter((type) => before[type] && after[type]);
  const equalCount = sharedTypes.filter((type) => before[type] === after[type]).length;
  // Reindexing may replace every id, but a different title or URL is a different source.
  if (equalCount === 0 && sharedTypes.some((type) => type !== "id")) return 0;
  const agreement = equalCount === 0 ? "noLabel" : equalCount < sharedTypes.length ? "someLabels" : "allLabels";
  const similarity = measureSimilarity(pair);
  return similarity >= MIN_SIMILARITY[agreement] ? equalCount + similarity : 0;
}

const normalizeSpace = ({ text }: EvidenceItem): string => text.replace(/\s+/g, " ").trim();

/** Compares two replies' passages, whatever their order and ranking fields. */
export function diffEvidence(earlier: readonly unknown[], later: readonly unknown[]): EvidenceDiff {
  const parseUnique = (values: readonly unknown[]): Map<string, EvidenceItem> =>
    new Map(values.map(parseEvidenceItem).map((item) => [normalizeSpace(item), item]));
  const [earlierByText, laterByText] = [parseUnique(earlier), parseUnique(later)];
  const unchanged = [...earlierByText].flatMap(([text, item]) => (laterByText.has(text) ? [item] : []));
  const removed = new Set([...earlierByText].flatMap(([text, item]) => (laterByText.has(text) ? [] : [item])));
  const added = new Set([...laterByText].flatMap(([text, item]) => (earlierByText.has(text) ? [] : [item])));
  const candidates = [...removed]
    .slice(0, MAX_PAIRED_ITEMS)
    .flatMap((before) => [...added].slice(0, MAX_PAIRED_ITEMS).map((after) => ({ before, after })))
    .map((pair) => ({ pair, score: scoreMatch(pair) }))
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score);
  const changed: ChangedItem[] = [];
  for (const { pair } of candidates) {
    if (!removed.has(pair.before) || !added.has(pair.after)) continue;
    removed.delete(pair.before);
    added.delete(pair.after);
    changed.push(pair);
  }
  return { unchanged, changed, removed: [...removed], added: [...added] };
}

export const hasDifference = ({ changed, removed, added }: EvidenceDiff): boolean =>
  changed.length + removed.length + added.length > 0;
