import type { Reply } from "../../../core/checks/reply.ts";
import type { Html } from "../page.tsx";

const stringifyValue = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value, null, 1));

export function Passage({ value }: { value: unknown }): Html {
  if (typeof value !== "object" || value === null) return <div class="passage words">{stringifyValue(value)}</div>;
  return (
    <dl class="passage pairs">
      {Object.entries(value).map(([name, field]) => (
        <>
          <dt>{name}</dt>
          <dd>{stringifyValue(field)}</dd>
        </>
      ))}
    </dl>
  );
}

const OPEN_PASSAGES = 8;

export function Passages({ title, items }: { title: string; items: readonly unknown[] }): Html | null {
  if (items.length === 0) return null;
  const passages = items.map((value) => <Passage value={value} />);
  return (
    <div class="stack">
      <h3>
        {title} <span class="soft small">{items.length}</span>
      </h3>
      {passages.slice(0, OPEN_PASSAGES)}
      {items.length > OPEN_PASSAGES && (
        <details>
          <summary class="small">{`${items.length - OPEN_PASSAGES} more`}</summary>
          <div class="stack">{passages.slice(OPEN_PASSAGES)}</div>
        </details>
      )}
    </div>
  );
}

/** A reply's evidence, tool calls and cards, unchanged. */
export const Evidence = ({ reply, mapped }: { reply: Reply; mapped: boolean }): Html => (
  <>
    {reply.evidence.length === 0 && (
      <p class="soft small">
        {mapped
          ? "The bot retrieved no evidence for this turn."
          : "Grounding not checked. Map reply.evidence on the target to see what the bot saw."}
      </p>
    )}
    <Passages title="Evidence" items={reply.evidence} />
    <Passages title="Tool calls" items={reply.tools} />
    <Passages title="Cards" items={reply.cards} />
  </>
);
