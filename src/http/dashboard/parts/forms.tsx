import type { PropsWithChildren } from "hono/jsx";
import { ALERT_KINDS, type Alert } from "../../../core/alerts/alert.ts";
import { RUNBOOK } from "../../../core/alerts/runbook.ts";
import { buildSuitePath } from "../format.ts";
import { type Html, useView } from "../page.tsx";

/** A form that changes something. A read-only login does not see it. */
export function ActionForm(props: PropsWithChildren<{ to: string; class?: string; id?: string }>): Html | null {
  return useView().canWrite ? (
    <form method="post" action={props.to} class={props.class} id={props.id}>
      {props.children}
    </form>
  ) : null;
}

/** `required` alone accepts spaces. */
const NOT_BLANK = { pattern: ".*\\S.*", title: "Must not be blank" };

/** A drop-down form that requires `author` and `reason`. */
function Menu({
  name,
  to,
  confirm,
  isOpen,
  children,
}: PropsWithChildren<{ name: string; to: string; confirm: string; isOpen?: boolean }>): Html | null {
  return useView().canWrite ? (
    <details class="menu" name="menu" open={isOpen}>
      <summary class="button">{name}</summary>
      <ActionForm to={to} class="card stack">
        {children}
        <label>
          Reason
          <input name="reason" required {...NOT_BLANK} maxlength={1000} />
        </label>
        <label>
          Your name
          <input name="author" required {...NOT_BLANK} maxlength={200} data-name />
        </label>
        <button type="submit" class="primary">
          {confirm}
        </button>
      </ActionForm>
    </details>
  ) : null;
}

type Choice = [value: string, text: string];

export const Options = ({ choices, chosen }: { choices: Choice[]; chosen?: string }): Html => (
  <>
    {choices.map(([value, text]) => (
      <option value={value} selected={value === chosen}>
        {text}
      </option>
    ))}
  </>
);

/** With no `chosen`, the browser refuses the form until the user picks a choice, which may have an empty value. */
const Select = (props: { label: string; name: string; choices: Choice[]; chosen: string | undefined }): Html => (
  <label>
    {props.label}
    <select name={props.name} required={props.chosen === undefined}>
      {props.chosen === undefined && <option value="">Choose…</option>}
      <Options {...props} />
    </select>
  </label>
);

const DURATIONS = { "1h": "1 hour", "4h": "4 hours", "12h": "12 hours", "1d": "1 day", "7d": "7 days" };

interface SilenceMenuProps {
  /** Adds a suite selector. */
  suites?: string[];
  /** Most urgent first. The form is filled in for the alert that `?silence=ID` names, or else the first unmuted one. */
  firing?: Alert[];
  suite?: string;
  case?: string;
}

export function SilenceMenu({ suites, firing = [], ...fixed }: SilenceMenuProps): Html {
  const requestedId = useView().url.searchParams.get("silence");
  const alert = firing.find(({ id, silencedUntil }) => (requestedId ? id === requestedId : !silencedUntil));
  const suiteChoices = suites?.map((name): Choice => [name, name]);
  const kindChoices = ALERT_KINDS.map((kind): Choice => [kind, RUNBOOK[kind].title]);
  // A removed suite's alert must not select "Every suite".
  const chosenSuite = alert?.suite === null ? "" : suites?.find((name) => name === alert?.suite);
  return (
    <Menu name="Silence" to="/silences" confirm="Start the silence" isOpen={requestedId !== null}>
      {Object.entries(fixed).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      {suiteChoices && (
        <Select label="Suite" name="suite" choices={[...suiteChoices, ["", "Every suite"]]} chosen={chosenSuite} />
      )}
      {!fixed.case && (
        <Select label="Alert" name="kind" choices={[...kindChoices, ["", "Every alert"]]} chosen={alert?.kind} />
      )}
      <Select label="For" name="duration" choices={Object.entries(DURATIONS)} chosen="4h" />
    </Menu>
  );
}

export const AcceptMenu = ({ suite }: { suite: string }): Html => (
  <Menu
    name="Accept baseline"
    to={`${buildSuitePath(suite)}/accept`}
    confirm="Accept as normal"
    isOpen={useView().url.searchParams.has("accept")}
  >
    <p class="small soft">
      Takes what the bot does now as normal, and resolves the alerts about a drop, a stricter test, and regressed,
      failing or stale cases. Critical cases must still pass.
    </p>
  </Menu>
);
