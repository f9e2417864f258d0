import { getSilence, insertSilenceOnce, putSilence } from "../../adapters/d1/silences.ts";
import { toIsoTimestamp } from "../../core/alerts/alert.ts";
import { MAX_SILENCE_MS, type Silence, type SilenceRequest } from "../../core/alerts/silence.ts";
import { findSuite } from "../../core/config/project.ts";
import { NotFoundError, UsageError } from "../../core/errors.ts";
import { createSortableId } from "../../core/run/plan.ts";
import { suggestName } from "../../core/suggest.ts";
import type { App } from "../app.ts";
import { enqueueDelivery, reconcileAlerts, updateAlerts } from "./update-alerts.ts";

function getExpiryTime({ duration, expiresAt }: SilenceRequest, now: number): number {
  if ((duration === undefined) === (expiresAt === undefined))
    throw new UsageError('A silence must expire: give either "duration", such as 4h, or "expiresAt".');
  const end = expiresAt === undefined ? now + (duration ?? 0) : Date.parse(expiresAt);
  if (end <= now || end > now + MAX_SILENCE_MS) throw new UsageError("expiresAt must be within the next 90 days.");
  return end;
}

/** Rejects an unknown suite or case, because a silence with a mistyped name would have no effect. */
function checkNames(app: App, { suite, case: caseId }: SilenceRequest): void {
  const ids = suite === undefined ? undefined : findSuite(app.project, suite).cases.map((testCase) => testCase.id);
  if (caseId === undefined) return;
  if (!ids) throw new UsageError('A silence for a case needs its "suite" too.');
  if (!ids.includes(caseId)) throw new NotFoundError(`The suite has no case "${caseId}". ${suggestName(caseId, ids)}`);
}

/** An active silence with the same fields is a duplicate if its expiry differs by less than this. */
const DUPLICATE_WINDOW_MS = 60_000;

async function applySilence(app: App, silence: Silence): Promise<Silence> {
  await (silence.suite === null ? reconcileAlerts(app) : updateAlerts(app, silence.suite));
  await enqueueDelivery(app);
  return silence;
}

export async function createSilence(app: App, request: SilenceRequest): Promise<Silence> {
  checkNames(app, request);
  const now = app.now();
  const silence: Silence = {
    id: createSortableId(now, app.uuid()),
    suite: request.suite ?? null,
    kind: request.kind ?? null,
    case: request.case ?? null,
    author: app.secrets.redact(request.author),
    reason: app.secrets.redact(request.reason),
    createdAt: toIsoTimestamp(now),
    expiresAt: toIsoTimestamp(getExpiryTime(request, now)),
  };
  return applySilence(app, await insertSilenceOnce(app.db, silence, DUPLICATE_WINDOW_MS));
}

/** Expires the silence now, which keeps its record. Suppressed alerts that still fire are sent at once. */
export async function endSilence(app: App, id: string): Promise<Silence> {
  const silence = await getSilence(app.db, id);
  if (!silence) throw new NotFoundError(`There is no silence "${id}".`);
  const expiresAt = toIsoTimestamp(app.now());
  if (silence.expiresAt <= expiresAt) return silence;
  const ended = { ...silence, expiresAt };
  await app.db.batch([putSilence(ended)]);
  return applySilence(app, ended);
}
