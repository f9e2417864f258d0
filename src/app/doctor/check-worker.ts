// The Worker's checks of itself, with its own secrets, bindings and network.
import { getLastPing, listAppliedMigrations, listTableNames } from "../../adapters/d1/doctor.ts";
import { createD1CallCounter } from "../../adapters/d1/target-calls.ts";
import { findUnreachableAddresses, isLoopbackHost } from "../../core/deploy/addresses.ts";
import {
  collectResults,
  type DoctorCheck,
  type DoctorReport,
  type DoctorReporter,
} from "../../core/deploy/doctor-result.ts";
import { NotFoundError } from "../../core/errors.ts";
import { listSecretNames } from "../../core/secrets/secrets.ts";
import { suggestName } from "../../core/suggest.ts";
import { formatCount } from "../../core/text.ts";
import type { App } from "../app.ts";
import { createLedger } from "../ledger.ts";
import { pollUntil } from "../poll.ts";
import { listServiceChecks } from "./services.ts";

/** Several, because just after a deploy a consumer of the previous build may take a ping and ignore it. */
const PING_COUNT = 4;
/** One time slice of a consumer that is busy with a run. */
const PING_TIMEOUT_MS = 15_000;

async function checkMigrations({ db, project }: App, report: DoctorReporter): Promise<void> {
  const tables = await listTableNames(db);
  if (!tables.includes("d1_migrations")) {
    return tables.includes("runs")
      ? report("warn", "Not checked: there is no table d1_migrations. Is migrations_table set in wrangler.toml?")
      : report("fail", 'The database has no tables. Run "mihenk deploy".');
  }
  const applied = await listAppliedMigrations(db);
  const missing = project.build?.migrations.filter((name) => !applied.includes(name)) ?? [];
  if (missing.length > 0) report("fail", `The database lacks ${missing.join(", ")}. Run "mihenk deploy".`);
  else report("ok", `${applied.length} applied`);
}

function checkSecrets({ project, secrets }: App, hostname: string, report: DoctorReporter): void {
  const names = listSecretNames(project.config);
  const problems = [
    ...names
      .filter((name) => secrets.get(name) === undefined)
      .map((name) => `${name} is not set. Run "npx wrangler secret put ${name}".`),
    // Under `mihenk dev` any address can be fetched.
    ...(isLoopbackHost(hostname) ? [] : findUnreachableAddresses(project, secrets.get)).map((problem) =>
      names.some((name) => problem.startsWith(`${name} `))
        ? `${problem} "npx wrangler secret put NAME" replaces a secret.`
        : problem,
    ),
  ];
  for (const problem of problems) report("fail", problem);
  if (problems.length === 0) report("ok", `has the config's ${formatCount(names.length, "secret")}`);
}

async function checkQueue(app: App, report: DoctorReporter): Promise<void> {
  const startedAt = app.now();
  // The time keeps it above any ping that is still queued from an earlier check.
  const sequence = Math.max(startedAt, (await getLastPing(app.db)) + 1);
  const isReceived = (lastPing: number): boolean => lastPing >= sequence;
  for (let pingCount = 0; pingCount < PING_COUNT; pingCount += 1) {
    await app.enqueue([{ job: "ping", sequence }]);
    if (isReceived(await pollUntil(app, PING_TIMEOUT_MS, () => getLastPing(app.db), isReceived)))
      return report("ok", `delivered a message in ${app.now() - startedAt} ms`);
  }
  report(
    "fail",
    `No message was delivered within ${(PING_COUNT * PING_TIMEOUT_MS) / 1000} s, so no run would progress. Check that wrangler.toml lists the queue of QUEUE under [[queues.consumers]], that its delivery is not paused, and that the logs have no enqueue.failed.`,
  );
}

/**
 * Checks one `subject`, so that a request stays within an invocation's limits however many targets there are.
 * `hostname` is the one at which the Worker was called.
 */
export async function checkWorker(app: App, subject: string | undefined, hostname: string): Promise<DoctorReport> {
  const checks = new Map<string, DoctorCheck>([
    ["migrations", (report) => checkMigrations(app, report)],
    ["secrets", (report) => checkSecrets(app, hostname, report)],
    ["queue", (report) => checkQueue(app, report)],
    ...listServiceChecks({
      runtime: app,
      project: app.project,
      bindings: app.bindings,
      createLedger: (runId) => createLedger(app, runId),
      createCallCounter: (name) => createD1CallCounter(app.db, name),
    }),
  ]);
  const header = { build: app.project.build?.id ?? null, subjects: [...checks.keys()] };
  if (subject === undefined) return { ...header, results: [] };
  const check = checks.get(subject);
  if (!check) throw new NotFoundError(`There is no subject "${subject}". ${suggestName(subject, header.subjects)}`);
  const results = await collectResults(subject, check);
  return { ...header, results: results.map((result) => ({ ...result, message: app.secrets.redact(result.message) })) };
}
