import { deleteLoginAttempt, LOGIN_LIMIT, reserveLoginAttempt } from "../adapters/d1/logins.ts";
import type { App } from "./app.ts";

export type LoginResult<Grant> =
  { outcome: "accepted"; grant: Grant } | { outcome: "rejected" } | { outcome: "throttled"; retryAfterMinutes: number };

/** Calls `verifyToken` only if `clientKey` is within its rate limit. An accepted attempt does not count towards it. */
export async function processLogin<Grant>(
  app: App,
  clientKey: string,
  verifyToken: () => Promise<Grant | undefined>,
): Promise<LoginResult<Grant>> {
  const attemptId = app.uuid();
  if (!(await reserveLoginAttempt(app.db, attemptId, clientKey, app.now())))
    return { outcome: "throttled", retryAfterMinutes: LOGIN_LIMIT.minutes };
  const grant = await verifyToken();
  if (grant === undefined) {
    app.log("login.refused");
    return { outcome: "rejected" };
  }
  await deleteLoginAttempt(app.db, attemptId);
  return { outcome: "accepted", grant };
}
