import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { getErrorMessage, UsageError } from "../../core/errors.ts";
import { buildLocalWranglerConfig } from "../worker/local-config.ts";
import { findPackageRoot } from "../worker/package-root.ts";
import type { HostOptions, HostReport } from "./host.ts";
import { findFreePort } from "./port.ts";
import { type GetProject, startProjectServer, writeLocalWorker } from "./project-server.ts";

export interface WorkerOptions {
  port: number;
  /** Data directory. If undefined, the data is deleted on exit. */
  data?: string;
  onLog(line: string): void;
  /** Stops the Worker. */
  signal: AbortSignal;
}

export interface LocalWorker {
  url: string;
  /** Resolves after a requested stop, and rejects after an unexpected exit. */
  ended: Promise<void>;
}

const WRANGLER_SETTINGS = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  // Logs and traces on disk could hold a secret URL, and the explorer serves the database without the token.
  WRANGLER_WRITE_LOGS: "false",
  X_LOCAL_OBSERVABILITY: "false",
  X_LOCAL_EXPLORER: "false",
};

function createDataDirectory(directory: string): void {
  try {
    mkdirSync(directory, { recursive: true });
  } catch (error) {
    throw new UsageError(
      `${directory} cannot hold the data (${getErrorMessage(error)}). Choose another directory with --data.`,
    );
  }
}

/**
 * Runs the project's Worker in workerd on loopback. Wrangler runs in a child with its own process group, so that if
 * either process is killed, the other stops workerd, which would otherwise keep the port and the data lock.
 */
export async function startWorker(getProject: GetProject, options: WorkerOptions): Promise<LocalWorker> {
  const port = await findFreePort(options.port);
  const url = `http://127.0.0.1:${port}`;
  if (options.data) createDataDirectory(options.data);
  const tempDirectory = mkdtempSync(join(tmpdir(), "mihenk-"));
  const config = join(tempDirectory, "wrangler.json");
  const data = resolve(options.data ?? tempDirectory);
  writeFileSync(config, JSON.stringify(buildLocalWranglerConfig(writeLocalWorker(join(tempDirectory, "worker")))));
  // The port opens before the migrations are applied, so an invocation gets no project until then.
  const ready = Promise.withResolvers<void>();
  const projectServer = await startProjectServer(() => ready.promise.then(getProject));

  const host = fork(join(findPackageRoot(), "dist", "host.js"), {
    cwd: tempDirectory,
    execArgv: ["--disable-warning=ExperimentalWarning"],
    env: { ...process.env, ...WRANGLER_SETTINGS, MIHENK_SCRATCH: tempDirectory },
    detached: process.platform !== "win32",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const stopHost = (): void => void (host.connected && host.disconnect());
  options.signal.addEventListener("abort", stopHost);
  // Over the pipe, so that no secret is written to disk or shown in the list of processes.
  host.send({
    config,
    data,
    port,
    variables: { MIHENK_PROJECT_URL: projectServer.url, MIHENK_URL: url },
  } satisfies HostOptions);
  if (options.signal.aborted) stopHost();

  let failure = new Error("The local Worker's process ended unexpectedly.");
  const ended = once(host, "exit").then(() => {
    try {
      process.kill(-Number(host.pid), "SIGKILL");
    } catch {
      // The process group has already exited.
    }
    projectServer.close();
    rmSync(tempDirectory, { recursive: true, force: true, maxRetries: 3 });
    if (!options.signal.aborted) throw failure;
  });
  host.on("message", (report: HostReport) => {
    if (report.type === "ready") ready.resolve();
    else if (report.type === "log") options.onLog(report.line);
    else {
      failure = report.isUsage
        ? new UsageError(report.message)
        : new Error(`The local Worker failed: ${report.message}`);
      stopHost();
    }
  });
  await Promise.race([ready.promise, ended]);
  options.signal.throwIfAborted();
  return { url, ended };
}
