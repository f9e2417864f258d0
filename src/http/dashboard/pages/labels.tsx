import type { Label } from "../../../core/review/label.ts";
import { truncateText } from "../../../core/text.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { EmptyState, NextPageLink, OutcomeBadge, RelativeTime, Tag, Title } from "../parts/basics.tsx";

const LABELS_PER_PAGE = 50;

const LabelRow = ({ label }: { label: Label }): Html => (
  <div class="stack tight">
    <div class="row">
      <a href={`/trials/${label.trial}`}>
        <b>{label.case}</b>
      </a>
      <OutcomeBadge outcome={label.outcome} />
      {label.outcome !== label.original && <Tag>{`overrules the ${label.original}`}</Tag>}
      {label.cause && <Tag>{`fault: ${label.cause}`}</Tag>}
    </div>
    <p class="soft small">
      {`${label.suite} · ${label.author} · `}
      <RelativeTime at={label.createdAt} />
      {label.note && ` · ${truncateText(label.note, 300)}`}
    </p>
  </div>
);

export const LabelList = ({ labels }: { labels: Label[] }): Html => (
  <div class="card flush list">
    {labels.map((label) => (
      <LabelRow label={label} />
    ))}
  </div>
);

export async function renderLabelsPage(c: PageContext): Promise<Response> {
  const query = { isLatest: true, cursor: c.req.query("cursor"), limit: LABELS_PER_PAGE };
  const { items, next } = await c.var.queries.listLabels(query);
  return renderPage(
    c,
    { title: "Labels", section: "Review" },
    <>
      <Title
        title="Labels"
        crumbs={[["Review", "/review"]]}
        about="The label in effect for each trial, newest first. Open a trial to change or undo its label."
      />
      {items.length > 0 ? (
        <LabelList labels={items} />
      ) : (
        <EmptyState title="No label yet">
          Open a trial from the <a href="/review">review queue</a>, and say who is wrong.
        </EmptyState>
      )}
      <NextPageLink cursor={next}>Older labels</NextPageLink>
    </>,
  );
}
