// The client of POST /api/doctor, with which a Worker checks itself.
import pLimit from "p-limit";
import { collectResults, type DoctorReport, type DoctorResult } from "../../core/deploy/doctor-result.ts";
import { getErrorMessage } from "../../core/errors.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { ApiClient } from "../api-client.ts";

export const MAX_CONCURRENT_CHECKS = 8;
/** A new build takes some seconds to replace the previous one everywhere. */
const PROPAGATION_TIMEOUT_MS = 60_000;
const RETRY_DELAY_MS = 2000;

export interface InsideCheckOptions {
  api: ApiClient;
  clock: Pick<Runtime, "now" | "sleep">;
  /** The id of the local project's build. */
  buildId: string;
  /** If true, waits for the Worker to serve `buildId`, and fails if it does not. */
  isJustDeployed: boolean;
}

const isUnauthorized = (error: unknown): boolean => /HTTP 401/.test(getErrorMessage(error));

function describeRequestError(error: unknown, isJustDeployed: boolean): string {
  const message = getErrorMessage(error);
  if (isUnauthorized(error)) return `${message} Set MIHENK_TOKEN here to the Worker's token.`;
  if (isJustDeployed)
    return `${message} A new address can take some minutes to work. If it is the wrong one, correct publicUrl or pass --remote URL.`;
  return /HTTP 404: There is no such route/.test(message)
    ? 'It runs an older version of Mihenk. Run "mihenk deploy".'
    : message;
}

/** Returns a function that requests one subject. After a deploy it repeats a request that the new build did not serve. */
function createReportRequester({
  api,
  clock,
  buildId,
  isJustDeployed,
}: InsideCheckOptions): (subject?: string) => Promise<DoctorReport> {
  const deadline = clock.now() + (isJustDeployed ? PROPAGATION_TIMEOUT_MS : 0);
  return async (subject) => {
    for (; ; await clock.sleep(RETRY_DELAY_MS)) {
      const isLastAttempt = clock.now() >= deadline;
      const report = await api.post<DoctorReport>("/api/doctor", { subject }).catch((error) => {
        // Another error on a subject may have come after a paid call, so it is not retried.
        const isRetryable = subject === undefined ? !isUnauthorized(error) : /HTTP 404/.test(getErrorMessage(error));
        if (isLastAttempt || !isRetryable) throw new Error(describeRequestError(error, isJustDeployed));
      });
      if (!report) continue;
      if (!Array.isArray(report.subjects)) throw new Error("It does not answer as Mihenk does: is this its address?");
      if (!isJustDeployed || report.build === buildId) return report;
      if (isLastAttempt)
        throw new Error(
          `After ${PROPAGATION_TIMEOUT_MS / 1000} s it serves build ${report.build}, and not ${buildId}, which was just deployed. Check that publicUrl or --remote is this Worker's address, and "npx wrangler deployments list".`,
        );
    }
  };
}

/** Yields the results in the order of the Worker's subjects. Returns false if the Worker could not be asked. */
export async function* checkFromInside(options: InsideCheckOptions): AsyncGenerator<DoctorResult, boolean> {
  const requestReport = createReportRequester(options);
  let subjects: string[] = [];
  yield* await collectResults("Worker", async (report) => {
    const header = await requestReport();
    subjects = header.subjects;
    if (header.build === options.buildId) report("ok", "takes the token, and runs this project's build");
    else if (header.build === null)
      report("ok", 'takes the token. It has no build id to compare, as under "mihenk dev"');
    else report("warn", 'Its config, suites or version of Mihenk differ from this project\'s. Run "mihenk deploy".');
  });
  const limit = pLimit(MAX_CONCURRENT_CHECKS);
  const checkSubject = (subject: string): Promise<DoctorResult[]> =>
    collectResults(`Worker, ${subject}`, async (report) => {
      for (const { state, message } of (await requestReport(subject)).results) report(state, message);
    });
  for (const pendingResults of subjects.map((subject) => limit(checkSubject, subject))) yield* await pendingResults;
  return subjects.length > 0;
}
