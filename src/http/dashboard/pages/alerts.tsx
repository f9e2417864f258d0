import { sortByUrgency } from "../../../app/health.ts";
import type { Delivery } from "../../../core/alerts/message.ts";
import type { Silence } from "../../../core/alerts/silence.ts";
import { formatCount } from "../../../core/text.ts";
import { sliceList } from "../format.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { AlertList } from "../parts/alerts.tsx";
import { Badge, EmptyState, NextPageLink, Notice, Pager, RelativeTime, Section, Title } from "../parts/basics.tsx";
import { ActionForm, SilenceMenu } from "../parts/forms.tsx";

const DISPLAY_LIMITS = { alerts: 25, silences: 100, deliveries: 10 };

const SilenceRow = ({ silence }: { silence: Silence }): Html => (
  <div class="row spread">
    <div class="stack tight grow">
      <b>{[silence.suite ?? "Every suite", silence.case, silence.kind ?? "every alert"].filter(Boolean).join(" · ")}</b>
      <p class="soft small">
        Ends <RelativeTime at={silence.expiresAt} />. {silence.author}: {silence.reason}
      </p>
    </div>
    <ActionForm to={`/silences/${silence.id}/end`}>
      <button type="submit">End now</button>
    </ActionForm>
  </div>
);

const DeliveryRow = ({ delivery }: { delivery: Delivery }): Html => (
  <div class="stack tight">
    <div class="row">
      {delivery.state === "failed" ? <Badge tone="bad">Not delivered</Badge> : <Badge tone="warn">Retrying</Badge>}
      <b>{delivery.notifier}</b>
      <span class="soft small">
        {[delivery.suite, delivery.about, formatCount(delivery.attempts, "attempt")].filter(Boolean).join(" · ")} ·{" "}
        <RelativeTime at={delivery.createdAt} />
      </span>
    </div>
    <p class="soft small words">{delivery.error}</p>
  </div>
);

export async function renderAlertsPage(c: PageContext): Promise<Response> {
  const { now } = c.env.app;
  const { queries } = c.var;
  const [firing, resolved, silences, pending, failed] = await Promise.all([
    queries.getFiringAlerts(),
    queries.listAlerts({ state: "resolved", cursor: c.req.query("cursor"), limit: DISPLAY_LIMITS.alerts }),
    queries.listSilences({ activeAt: now(), limit: DISPLAY_LIMITS.silences }),
    queries.listDeliveries({ state: "pending", limit: DISPLAY_LIMITS.silences }),
    queries.listDeliveries({ state: "failed", limit: DISPLAY_LIMITS.deliveries }),
  ]);
  const listSlice = sliceList(sortByUrgency(firing), c.req.query("from"), DISPLAY_LIMITS.alerts);
  const undelivered = [
    ...pending.items.filter((delivery) => delivery.error).slice(0, DISPLAY_LIMITS.deliveries),
    ...failed.items,
  ];
  return renderPage(
    c,
    { title: "Alerts", section: "Alerts", refreshSeconds: 30 },
    <>
      <Title title="Alerts">
        <SilenceMenu suites={queries.listSuites().map((suite) => suite.name)} />
      </Title>
      {queries.getMonitorSettings()?.hasNotifier === false && (
        <Notice tone="warn">
          Alerts reach nobody. Add <code>notify</code> to mihenk.yaml.
        </Notice>
      )}
      <Section title="Firing">
        {firing.length > 0 ? (
          <AlertList alerts={listSlice.items} />
        ) : (
          <EmptyState title="No alert is firing">
            The <a href="/">overview</a> shows whether each suite is being checked.
          </EmptyState>
        )}
        <Pager listSlice={listSlice} noun="alerts" />
      </Section>
      {undelivered.length > 0 && (
        <Section title="Failed deliveries" aside={failed.next && `The latest ${DISPLAY_LIMITS.deliveries}`}>
          <div class="card flush list">
            {undelivered.map((delivery) => (
              <DeliveryRow delivery={delivery} />
            ))}
          </div>
        </Section>
      )}
      <Section title="Silences" id="silences" aside={silences.next && `The latest ${DISPLAY_LIMITS.silences}`}>
        <div class="card flush list">
          {silences.items.length === 0 && (
            <p class="soft small">Nothing is muted. Silence mutes an alert for a while; the runs go on.</p>
          )}
          {silences.items.map((silence) => (
            <SilenceRow silence={silence} />
          ))}
        </div>
      </Section>
      {resolved.items.length > 0 && (
        <Section title="Resolved">
          <AlertList alerts={resolved.items} />
          <NextPageLink cursor={resolved.next}>Older alerts</NextPageLink>
        </Section>
      )}
    </>,
  );
}
