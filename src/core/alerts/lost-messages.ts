// What `notifier-failed` says: which notifier did not take which message.
import type { LostMessage, TrackedAlert } from "./alert.ts";
import { type AlertMessage, isPageEvent } from "./message.ts";
import { joinTruncated } from "./wording.ts";

const MAX_NAMED_MESSAGES = 5;

/** Oldest first, for the notifiers that are still failing. With `suites`, only the messages about those. */
export const getLostMessages = ({ told, causes }: TrackedAlert, suites?: string[]): LostMessage[] =>
  (told.lostMessages ?? []).filter(
    ({ notifier, suite }) =>
      causes.some(({ id }) => id === notifier) && (!suites || (suite !== null && suites.includes(suite))),
  );

type Attempt = Pick<LostMessage, "notifier" | "error" | "isRetrying">;

function listContents(message: AlertMessage): Pick<LostMessage, "subject" | "suite" | "alertId" | "onCall">[] {
  if (message.type !== "alerts")
    return [{ subject: message.type, suite: message.type === "result" ? message.suite : null, onCall: false }];
  return message.events.map((event) => {
    const { kind, suite, id } = event.alert;
    return { subject: kind, suite, alertId: id, onCall: isPageEvent(event) };
  });
}

/** Keeps one entry per notifier, suite and subject, so that retries neither grow the list nor count as updates. */
export function addLostMessage(known: LostMessage[], attempt: Attempt, message: AlertMessage): LostMessage[] {
  let entries = known;
  for (const content of listContents(message)) {
    const previous = entries.find(
      ({ notifier, suite, subject }) =>
        notifier === attempt.notifier && suite === content.suite && subject === content.subject,
    );
    const isKnownPage = previous?.onCall === true && previous.alertId === content.alertId;
    const status = isKnownPage ? { onCall: true, isAnnounced: previous.isAnnounced } : { isAnnounced: !content.onCall };
    entries = [...entries.filter((entry) => entry !== previous), { ...attempt, ...content, ...status }];
  }
  return entries;
}

/** A response body may echo any message that was sent, so without `canQuoteErrors` only the HTTP status is given. */
export function describeLostMessages(entries: LostMessage[], canQuoteErrors = true): string {
  const byNotifier = Map.groupBy(entries.toReversed(), ({ notifier }) => notifier);
  const sentences = [...byNotifier].map(([notifier, newestFirst]) => {
    const { error = "", isRetrying } = newestFirst[0] ?? {};
    const names = newestFirst
      .toSorted((a, b) => Number(b.onCall) - Number(a.onCall))
      .map(({ subject, suite }) => (suite === null ? subject : `${subject} in ${suite}`));
    const cause = canQuoteErrors ? error : /^HTTP \d{3}/.exec(error)?.[0];
    const verb = isRetrying ? "is not taking" : "did not take";
    return `${notifier} ${verb} a message (${joinTruncated(names, MAX_NAMED_MESSAGES)})${cause ? `: ${cause}` : ""}`;
  });
  return sentences.join("; ");
}
