import type { ReviewItem } from "../../../core/review/label.ts";
import { formatCount, truncateText } from "../../../core/text.ts";
import type { BadgeSpec } from "../badges.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { Badge, EmptyState, NextPageLink, Section, Tag, Title } from "../parts/basics.tsx";
import { ActionForm } from "../parts/forms.tsx";
import { Calibrations } from "./calibration.tsx";

const DISPLAY_LIMITS = { queue: 8, calibrations: 10 };
/** Cursors before and after all of the queue. */
const QUEUE_CURSORS = { start: "~", end: "0" };

const REASON_BADGES: Record<ReviewItem["why"], BadgeSpec> = {
  "judge-only": ["bad", "Judge said no"],
  "failed-check": ["bad", "Check failed"],
  "sampled-pass": ["quiet", "Sampled pass"],
};

const QueueRow = ({ item }: { item: ReviewItem }): Html => (
  <div class="stack tight">
    <div class="row">
      <a href={`/trials/${item.trial}?queue=${QUEUE_CURSORS.start}`}>
        <b>{item.case}</b>
      </a>
      <Badge tone={REASON_BADGES[item.why][0]}>{REASON_BADGES[item.why][1]}</Badge>
      {item.critical && <Tag>critical</Tag>}
      {item.stale && <Tag>may be stale</Tag>}
      <span class="soft small">{`${item.suite} · ${formatCount(item.runs, "run")}`}</span>
    </div>
    <p class="soft small">{truncateText(item.reason ?? item.reply, 200)}</p>
  </div>
);

export async function renderReviewPage(c: PageContext): Promise<Response> {
  const { queries } = c.var;
  const [queue, calibrations] = await Promise.all([
    queries.listReviewQueue({ cursor: c.req.query("cursor"), limit: DISPLAY_LIMITS.queue }),
    queries.listCalibrations({ limit: DISPLAY_LIMITS.calibrations }),
  ]);
  const settings = queries.getMonitorSettings();
  return renderPage(
    c,
    { title: "Review", section: "Review" },
    <>
      <Title
        title="Review"
        about="Read a reply and say who is wrong. Each label becomes an example that the judge is measured by."
      >
        {queue.items.length > 0 && (
          <a class="button primary" href="/review/next" aria-keyshortcuts="r">
            <kbd>R</kbd>Start reviewing
          </a>
        )}
        {settings?.hasJudge && (
          <ActionForm to="/calibrations">
            <button type="submit">Calibrate now</button>
          </ActionForm>
        )}
      </Title>
      <Section title="Queue" aside="Critical cases first · one for each kind of failure">
        {queue.items.length > 0 ? (
          <div class="card flush list">
            {queue.items.map((item) => (
              <QueueRow item={item} />
            ))}
          </div>
        ) : (
          <EmptyState title="Nothing to review">
            Each run adds its new failures here, and a few of its passes.
          </EmptyState>
        )}
        <NextPageLink cursor={queue.next}>More of the queue</NextPageLink>
      </Section>
      {settings && (
        <Section title="Calibrations" aside={calibrations.next && <a href="/calibrations">All calibrations</a>}>
          <Calibrations calibrations={calibrations.items} hasJudge={settings.hasJudge} />
        </Section>
      )}
    </>,
  );
}

/** Opens the queue's next trial after the cursor, or the queue itself at its end. */
export async function redirectToNextReview(c: PageContext): Promise<Response> {
  const { queries } = c.var;
  let queue = await queries.listReviewQueue({ cursor: c.req.query("cursor"), limit: 1 });
  if (queue.items[0]?.trial === c.req.query("skip")) {
    queue = await queries.listReviewQueue({ cursor: queue.next ?? QUEUE_CURSORS.end, limit: 1 });
  }
  const [item] = queue.items;
  return c.redirect(item ? `/trials/${item.trial}?queue=${queue.next ?? QUEUE_CURSORS.end}` : "/review", 303);
}
