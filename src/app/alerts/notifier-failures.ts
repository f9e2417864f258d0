// Raises and ends `notifier-failed`.
import type { LostMessage, TrackedAlert } from "../../core/alerts/alert.ts";
import { createCondition, decideAlerts, dropCauses } from "../../core/alerts/decide.ts";
import { addLostMessage, describeLostMessages, getLostMessages } from "../../core/alerts/lost-messages.ts";
import { type AlertMessage, isPageMessage } from "../../core/alerts/message.ts";
import type { App } from "../app.ts";
import { updateAlerts } from "./update-alerts.ts";

export const isNotifierFailure = ({ kind, state }: TrackedAlert): boolean =>
  kind === "notifier-failed" && state === "firing";

export function reportLostMessage(
  app: App,
  attempt: Pick<LostMessage, "notifier" | "error" | "isRetrying">,
  message: AlertMessage,
): Promise<void> {
  return updateAlerts(app, null, (alerts, alertContext) => {
    const firing = alerts.find(isNotifierFailure);
    const lostMessages = addLostMessage(firing ? getLostMessages(firing) : [], attempt, message);
    const symptom = {
      kind: "notifier-failed" as const,
      causes: [createCondition(attempt.notifier)],
      onCall: isPageMessage(message) || (firing?.onCall ?? false),
      summary: app.secrets.redact(describeLostMessages(lostMessages)),
    };
    return decideAlerts(alerts, [symptom], alertContext).map((alert) =>
      isNotifierFailure(alert) ? { ...alert, told: { ...alert.told, lostMessages } } : alert,
    );
  });
}

export function endNotifierFailures(app: App, notifiers: string[]): Promise<void> {
  const resolution = `${notifiers.join(", ")} accepted a message again.`;
  return updateAlerts(app, null, (alerts, { now }) =>
    alerts.map((alert) => {
      if (!isNotifierFailure(alert)) return alert;
      const remaining = dropCauses(alert, ({ id }) => notifiers.includes(id), resolution, now);
      const summary = app.secrets.redact(describeLostMessages(getLostMessages(remaining)));
      return { ...remaining, summary: summary || remaining.summary };
    }),
  );
}
