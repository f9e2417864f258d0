import type { Child, PropsWithChildren } from "hono/jsx";
import type { Outcome } from "../../../core/checks/reply.ts";
import { formatInteger, formatRelativeTime, type ListSlice } from "../format.ts";
import { type Html, useLink, useView } from "../page.tsx";

/** `quiet` is for what is neither known to be good nor known to be bad. */
export type Tone = "good" | "bad" | "warn" | "quiet";

const RING = "M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13";
const ICONS: Record<Tone, string> = {
  good: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  bad: `${RING}M5.8 5.8l4.4 4.4m0-4.4-4.4 4.4`,
  warn: "M8 2 14.6 13.6H1.4ZM8 6.6v2.8m0 2v.1",
  quiet: `${RING}M5.5 8h5`,
};

export const Icon = ({ tone }: { tone: Tone }): Html => (
  <svg class={`icon ${tone}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={ICONS[tone]} />
  </svg>
);

type ToneProps = PropsWithChildren<{ tone: Tone }>;

export const Badge = ({ tone, children }: ToneProps): Html => (
  <span class={`badge ${tone}`}>
    <Icon tone={tone} />
    {children}
  </span>
);

export const Notice = ({ tone, action, children }: ToneProps & { action?: Child }): Html => (
  <div class={`notice lined ${tone}`}>
    <Icon tone={tone} />
    {action ? (
      <div class="row spread">
        <p class="grow">{children}</p>
        {action}
      </div>
    ) : (
      <p>{children}</p>
    )}
  </div>
);

export const OUTCOME_TONES: Record<Outcome, Tone> = { pass: "good", fail: "bad", error: "warn" };
const OUTCOME_LABELS: Record<Outcome, string> = { pass: "Pass", fail: "Fail", error: "Error" };

export const OutcomeBadge = ({ outcome }: { outcome: Outcome | null }): Html => (
  <Badge tone={outcome ? OUTCOME_TONES[outcome] : "quiet"}>{outcome ? OUTCOME_LABELS[outcome] : "Waiting"}</Badge>
);

export const Tag = ({ children }: PropsWithChildren): Html => <span class="tag">{children}</span>;

export function RelativeTime({ at }: { at: number | string }): Html {
  const date = new Date(at);
  return (
    <time datetime={date.toISOString()} title={date.toUTCString()}>
      {formatRelativeTime(date.getTime(), useView().now)}
    </time>
  );
}

export const EmptyState = ({ title, children }: PropsWithChildren<{ title: string }>): Html => (
  <div class="empty stack tight">
    <b>{title}</b>
    <p class="soft">{children}</p>
  </div>
);

interface TitleProps {
  title: Child;
  crumbs?: [text: string, href: string][];
  badges?: Child;
  about?: Child;
}

/** The page header; its children are the page's actions. */
export const Title = ({ title, crumbs, badges, about, children }: PropsWithChildren<TitleProps>): Html => (
  <div class="row spread">
    <div class="stack tight">
      {crumbs && (
        <nav class="crumbs" aria-label="Path">
          {crumbs.map(([text, href]) => (
            <a href={href}>{text}</a>
          ))}
        </nav>
      )}
      <div class="row">
        <h1>{title}</h1>
        {badges}
      </div>
      {about && <p class="soft small">{about}</p>}
    </div>
    {children && <div class="row actions">{children}</div>}
  </div>
);

type SectionProps = PropsWithChildren<{ title: string; aside?: Child; card?: boolean; id?: string }>;

export const Section = ({ title, aside, card, id, children }: SectionProps): Html => (
  <section class={card ? "card stack" : "stack"} id={id}>
    <div class="row spread">
      <h2>{title}</h2>
      {aside && <div class="soft small">{aside}</div>}
    </div>
    {children}
  </section>
);

export const Figure = ({ name, value, children }: PropsWithChildren<{ name: string; value: Child }>): Html => (
  <div>
    <dt>{name}</dt>
    <dd class="value">{value}</dd>
    {children && <dd class="soft small">{children}</dd>}
  </div>
);

/** Each entry of `heads` is "text" or "text|CSS classes". */
export const Table = ({ heads, children }: PropsWithChildren<{ heads: string[] }>): Html => (
  <div class="card flush scroll">
    <table>
      <thead>
        <tr>
          {heads.map((head) => (
            <th scope="col" class={head.split("|")[1]}>
              {head.split("|")[0]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);

export function Pager({
  listSlice: { from, size, total },
  noun,
}: {
  listSlice: ListSlice<unknown>;
  noun: string;
}): Html | null {
  const [previousHref, nextHref] = [useLink({ from: Math.max(0, from - size) }), useLink({ from: from + size })];
  if (total <= size) return null;
  return (
    <div class="row small">
      <span class="soft">{`${formatInteger(from + 1)}–${formatInteger(Math.min(total, from + size))} of ${formatInteger(total)} ${noun}`}</span>
      {from > 0 && <LinkButton href={previousHref}>Previous</LinkButton>}
      {from + size < total && <LinkButton href={nextHref}>Next</LinkButton>}
    </div>
  );
}

export const LinkButton = ({ href, children }: PropsWithChildren<{ href: string }>): Html => (
  <a class="button" href={href}>
    {children}
  </a>
);

/** For a list that is read from D1 a page at a time. */
export function NextPageLink({ cursor, children }: PropsWithChildren<{ cursor: string | null }>): Html | null {
  const href = useLink({ cursor: cursor ?? undefined });
  return cursor === null ? null : (
    <div>
      <LinkButton href={href}>{children}</LinkButton>
    </div>
  );
}

export const SearchForm = ({ keep = {} }: { keep?: Record<string, string> }): Html => (
  <form method="get" class="search">
    {Object.entries(keep).map(([name, value]) => (
      <input type="hidden" name={name} value={value} />
    ))}
    <input
      type="search"
      name="q"
      value={useView().url.searchParams.get("q") ?? ""}
      placeholder="Find a case"
      aria-label="Find a case"
    />
  </form>
);
