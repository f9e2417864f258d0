import { diffArrays } from "diff";
import type { Reply } from "../../../core/checks/reply.ts";
import { type ChangedItem, diffEvidence, hasDifference } from "../../../core/diagnosis/evidence-diff.ts";
import { type EvidenceItem, getItemLabel } from "../../../core/diagnosis/evidence-item.ts";
import { formatCount, truncateText } from "../../../core/text.ts";
import type { Html } from "../page.tsx";
import { Tag } from "./basics.tsx";

const MAX_SHOWN_ITEMS = 10;
const MAX_SHOWN_CHARS = 600;
/** Unchanged characters that are kept on each side of a change. */
const CONTEXT_CHARS = 120;
/** Bounds the time of one difference. Beyond it, or beyond half of its words, a passage is shown as replaced. */
const MAX_EDITED_WORDS = 200;

const Removed = ({ text }: { text: string }): Html => <del>{truncateText(text, MAX_SHOWN_CHARS)}</del>;
const Added = ({ text }: { text: string }): Html => <ins>{truncateText(text, MAX_SHOWN_CHARS)}</ins>;

const shortenContext = (text: string): string =>
  text.length > 3 * CONTEXT_CHARS
    ? `${text.slice(0, CONTEXT_CHARS)} … ${text.slice(-CONTEXT_CHARS)}`.toWellFormed()
    : text;

/** Splits at spaces only, so that "4,500" is replaced as a whole. A word keeps the space after it. */
const splitWords = (text: string): string[] => text.split(/(?<=\s)(?=\S)/);

function ChangedText({ before, after }: ChangedItem): Html {
  const [beforeWords, afterWords] = [splitWords(before.text), splitWords(after.text)];
  const parts = diffArrays(beforeWords, afterWords, {
    maxEditLength: Math.min(MAX_EDITED_WORDS, Math.ceil((beforeWords.length + afterWords.length) / 2)),
    comparator: (left, right) => left.trimEnd() === right.trimEnd(),
  });
  if (!parts)
    return (
      <>
        <Removed text={before.text} /> <Added text={after.text} />
      </>
    );
  return (
    <>
      {parts.map(({ value, added, removed }) => {
        const text = value.join("");
        return added ? <Added text={text} /> : removed ? <Removed text={text} /> : shortenContext(text);
      })}
    </>
  );
}

const DiffEntry = ({ status, item, text }: { status: string; item: EvidenceItem; text: Html }): Html => (
  <div class="passage">
    <p>
      <Tag>{status}</Tag> <b>{getItemLabel(item)}</b>
    </p>
    <div class="words">{text}</div>
  </div>
);

/** The passages that were changed, removed or added between two replies to the same question. */
export function EvidenceChanges({ before, after }: { before: Reply; after: Reply }): Html | null {
  if (before.evidence.length + after.evidence.length === 0) return null;
  const diff = diffEvidence(before.evidence, after.evidence);
  const entries = [
    ...diff.changed.map((pair) => <DiffEntry status="changed" item={pair.after} text={<ChangedText {...pair} />} />),
    ...diff.removed.map((item) => <DiffEntry status="removed" item={item} text={<Removed text={item.text} />} />),
    ...diff.added.map((item) => <DiffEntry status="added" item={item} text={<Added text={item.text} />} />),
  ];
  const counts = Object.entries(diff).flatMap(([status, { length }]) => (length > 0 ? `${length} ${status}` : []));
  return (
    <div class="stack changes">
      <h3>Since the last passing trial</h3>
      <p class="soft small">{hasDifference(diff) ? `Passages: ${counts.join(", ")}.` : "The evidence is the same."}</p>
      {entries.slice(0, MAX_SHOWN_ITEMS)}
      {entries.length > MAX_SHOWN_ITEMS && (
        <p class="soft small">{`and ${formatCount(entries.length - MAX_SHOWN_ITEMS, "more passage")}`}</p>
      )}
    </div>
  );
}
