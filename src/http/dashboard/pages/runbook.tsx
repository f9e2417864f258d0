import { ALERT_KINDS } from "../../../core/alerts/alert.ts";
import { RUNBOOK } from "../../../core/alerts/runbook.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { Section, Title } from "../parts/basics.tsx";

const Prose = ({ text }: { text: string }): Html => (
  <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
);

export const renderRunbookPage = (c: PageContext): Response | Promise<Response> =>
  renderPage(
    c,
    { title: "Runbook", section: "Runbook" },
    <div class="stack prose">
      <Title title="Runbook" about="What each alert means, and what to do about it." />
      <nav class="row small links" aria-label="Alerts">
        {ALERT_KINDS.map((kind) => (
          <a href={`#${kind}`}>{kind}</a>
        ))}
      </nav>
      {ALERT_KINDS.map((kind) => {
        const { title, meaning, steps, resolves } = RUNBOOK[kind];
        return (
          <Section card id={kind} title={title} aside={<code>{kind}</code>}>
            <p>
              <Prose text={meaning} />
            </p>
            <ol>
              {steps.map((step) => (
                <li>
                  <Prose text={step} />
                </li>
              ))}
            </ol>
            <p class="soft small ruled">
              <b>Resolves.</b> <Prose text={resolves} />
            </p>
          </Section>
        );
      })}
    </div>,
  );
