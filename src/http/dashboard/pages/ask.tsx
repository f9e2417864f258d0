// The form that asks a suite's target inline cases.
import { startInlineRun } from "../../../app/start-inline-run.ts";
import { MAX_INLINE_CASES, readInlineText } from "../../../core/cases/inline.ts";
import { UsageError } from "../../../core/errors.ts";
import { hashContent } from "../../../core/hash.ts";
import { buildSuitePath } from "../format.ts";
import { type Html, type PageContext, renderPage, useView } from "../page.tsx";
import { Title } from "../parts/basics.tsx";
import { ActionForm } from "../parts/forms.tsx";

const PLACEHOLDER = "When are you open?\nHow much is delivery?";
const MAX_ROWS = 20;

interface AskFormProps {
  suite: string;
  /** Identifies one rendering of the form, so that submitting it twice starts one run. */
  formId: string;
  text?: string;
  error?: string;
}

const AskForm = ({ suite, formId, text = "", error }: AskFormProps): Html => (
  <ActionForm to={`${buildSuitePath(suite)}/ask`} class="stack">
    {error && (
      <pre id="ask-error" role="alert">
        {error}
      </pre>
    )}
    <label>
      {`One question a line, or cases as YAML (up to ${MAX_INLINE_CASES})`}
      <textarea
        name="cases"
        class="code"
        rows={Math.min(MAX_ROWS, text.split("\n").length + 4)}
        placeholder={PLACEHOLDER}
        spellcheck={false}
        required
        autofocus={error !== undefined}
        aria-invalid={error ? "true" : undefined}
        aria-describedby={error ? "ask-error" : undefined}
      >
        {/* HTML drops a textarea's first line break, which would shift the line numbers in `error`. */}
        {text && `\n${text}`}
      </textarea>
    </label>
    <input type="hidden" name="form" value={formId} />
    <div class="row">
      <button type="submit">Ask</button>
      <span class="small soft">Asks the live bot. It raises no alert and changes no case's history.</span>
    </div>
  </ActionForm>
);

/** A `details` element, because the page does not refresh while one is open, so typed text is not lost. */
export function AskBox({ suite }: { suite: string }): Html | null {
  const { canWrite, now } = useView();
  return canWrite ? (
    <details class="card">
      <summary>Ask the bot a question</summary>
      <AskForm suite={suite} formId={String(now)} />
    </details>
  ) : null;
}

/** Redirects to the new run, or shows the form again with its text and the errors. */
export async function submitAskForm(c: PageContext, name: string): Promise<Response> {
  const { app } = c.env;
  const suite = c.var.queries.findSuite(name).name;
  const { cases, form }: Record<string, unknown> = await c.req.parseBody().catch(() => ({}));
  const text = typeof cases === "string" ? cases : "";
  try {
    const key = typeof form === "string" ? `ask:${await hashContent([suite, form, text])}` : undefined;
    return c.redirect(`/runs/${await startInlineRun(app, { suite }, readInlineText(text), { key })}`, 303);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const title = "Nothing was asked";
    return renderPage(
      c,
      { title, status: 400 },
      <>
        <Title
          title={title}
          crumbs={[
            ["Overview", "/"],
            [suite, buildSuitePath(suite)],
          ]}
        />
        <div class="card">
          <AskForm suite={suite} formId={String(app.now())} {...app.secrets.redact({ text, error: error.message })} />
        </div>
      </>,
    );
  }
}
