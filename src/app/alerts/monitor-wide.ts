// Monitor-wide alerts. Runs do not resolve them, so the caller of `raiseCondition` must also call `endCondition`.
import type { AlertKind } from "../../core/alerts/alert.ts";
import { createCondition, decideAlerts, dropCauses } from "../../core/alerts/decide.ts";
import type { App } from "../app.ts";
import { enqueueDelivery, updateAlerts } from "./update-alerts.ts";

export function raiseCondition(app: App, kind: AlertKind, id: string, summary: string, onCall = false): Promise<void> {
  const symptom = { kind, causes: [createCondition(id)], onCall, summary: app.secrets.redact(summary) };
  return updateAlerts(app, null, (alerts, alertContext) => decideAlerts(alerts, [symptom], alertContext));
}

export const endCondition = (app: App, kind: AlertKind, id: string, resolution: string): Promise<void> =>
  updateAlerts(app, null, (alerts, { now }) =>
    alerts.map((alert) =>
      alert.kind === kind ? dropCauses(alert, (cause) => cause.id === id, resolution, now) : alert,
    ),
  );

/** A non-null `summary` raises `judge-drift` (idempotent); null resolves it with `resolution`. */
export async function setJudgeDrift(
  app: App,
  summary: string | null,
  resolution = "Calibration is good again.",
): Promise<void> {
  if (summary === null) await endCondition(app, "judge-drift", "drift", resolution);
  else await raiseCondition(app, "judge-drift", "drift", summary);
  await enqueueDelivery(app);
}
