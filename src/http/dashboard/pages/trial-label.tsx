import type { Queries } from "../../../app/queries/index.ts";
import type { Label } from "../../../core/review/label.ts";
import type { Trial } from "../../../core/run/records.ts";
import type { Html } from "../page.tsx";
import { Notice, RelativeTime } from "../parts/basics.tsx";
import { ActionForm } from "../parts/forms.tsx";

/** By "outcome:cause", in keyboard shortcut order. The first confirms the trial's outcome. */
const AFTER_FAIL = {
  "fail:bot": "Bot is wrong",
  "fail:content": "Content is wrong",
  "pass:judge": "Judge is wrong",
  "pass:case": "Case is wrong",
};
const AFTER_PASS = { pass: "Good reply", "fail:bot": "Bad reply", "fail:content": "Content is wrong" };

export const LABEL_BAR_ID = "label";

/** Cursors before and after all of the review queue. */
export const QUEUE_CURSORS = { start: "~", end: "0" };

export const canLabel = ({ outcome, turns }: Trial): boolean => outcome !== null && turns.some(({ reply }) => reply);

/** The label that `?labelled=ID` names, while it is in effect. */
export const findConfirmedLabel = async (queries: Queries, id: string | undefined): Promise<Label | undefined> =>
  id ? (await queries.listLabels({ ids: [id], isLatest: true, limit: 1 })).items[0] : undefined;

/** With `?queue=CURSOR`, `queue` is the cursor of the items after this trial. The parameter serves once it has left the queue. */
export async function loadQueueState(
  queries: Queries,
  trialId: string,
  query: Record<string, string | undefined>,
): Promise<{ queue: string | undefined; previousLabel: Label | undefined }> {
  const [cursor, previousLabel] = await Promise.all([
    query.queue ? queries.findReviewCursor(trialId) : undefined,
    findConfirmedLabel(queries, query.labelled),
  ]);
  return { queue: cursor ?? query.queue, previousLabel };
}

const UndoLabel = ({ label, queue, hasShortcut }: { label: Label; queue?: string; hasShortcut?: boolean }): Html => (
  <ActionForm to={`/trials/${label.trial}/label/undo`}>
    <input type="hidden" name="label" value={label.id} />
    {queue && <input type="hidden" name="queue" value={queue} />}
    <button type="submit" aria-keyshortcuts={hasShortcut ? "u" : undefined}>
      {hasShortcut && <kbd>U</kbd>}Undo
    </button>
  </ActionForm>
);

const SuggestedEdit = ({ label: { suggestion } }: { label: Label }): Html | null =>
  suggestion ? (
    <>
      <br />
      <b>Suggested edit:</b> {suggestion}
    </>
  ) : null;

/** Confirms the label of the queue's previous trial. */
export const LabelConfirmation = ({ label }: { label: Label }): Html => (
  <Notice tone="quiet" action={<UndoLabel label={label} queue={QUEUE_CURSORS.start} hasShortcut />}>
    <span role="status">
      Labelled <a href={`/trials/${label.trial}`}>{label.case}</a> as a {label.outcome}.
      {label.cause && ` The fault lies with the ${label.cause}.`}
    </span>
    <SuggestedEdit label={label} />
  </Notice>
);

export const LabelNotice = ({ label, queue }: { label: Label; queue: string | undefined }): Html => (
  <Notice tone="quiet" action={<UndoLabel label={label} queue={queue} />}>
    <b>{`Labelled ${label.outcome}`}</b> by {label.author}, <RelativeTime at={label.createdAt} />.
    {label.outcome !== label.original && ` This overrules the ${label.original}.`}
    {label.cause && ` The fault lies with the ${label.cause}.`} {label.note}
    <SuggestedEdit label={label} />
  </Notice>
);

/** With `queue`, a label moves on to the queue's next trial. */
export function LabelBar({ trial, queue }: { trial: Trial; queue: string | undefined }): Html | null {
  if (!canLabel(trial)) return null;
  const answered = trial.turns.filter((turn) => turn.reply);
  const failed = trial.outcome === "fail";
  const hasFailedCheck = trial.turns.some(({ checks }) => checks.some((check) => check.outcome === "fail"));
  const choices = failed ? { ...AFTER_FAIL, ...(hasFailedCheck && { "pass:judge": "Check is wrong" }) } : AFTER_PASS;
  return (
    <ActionForm to={`/trials/${trial.id}/label`} class="card row labelling" id={LABEL_BAR_ID}>
      {/* Enter in a text field activates the first submit button; this one prevents an accidental label. */}
      <button type="submit" disabled hidden />
      {queue && <input type="hidden" name="queue" value={queue} />}
      {Object.entries(choices).map(([value, text], index) => (
        <button type="submit" name="label" value={value} aria-keyshortcuts={String(index + 1)}>
          <kbd>{index + 1}</kbd>
          {text}
        </button>
      ))}
      {!failed && answered.length > 1 && (
        <select name="turn" aria-label="The turn that is wrong">
          {answered.map((_, index) => (
            <option value={index + 1} selected={index === answered.length - 1}>{`in turn ${index + 1}`}</option>
          ))}
        </select>
      )}
      <label>
        <kbd>N</kbd>
        <input name="note" placeholder="Note" aria-label="Note" aria-keyshortcuts="n" maxlength={2000} />
      </label>
      <input name="author" placeholder="Your name" aria-label="Your name" maxlength={200} size={10} data-name />
      {queue && (
        <a class="button" href={`/review/next?${new URLSearchParams({ cursor: queue })}`} aria-keyshortcuts="s">
          <kbd>S</kbd>Skip
        </a>
      )}
    </ActionForm>
  );
}
