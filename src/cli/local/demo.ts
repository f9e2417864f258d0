import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, relative, resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { formatCount, formatUsd } from "../../core/text.ts";
import { createBotRoutes } from "../../demo/bot/routes.ts";
import { createInboxRoutes, type Inbox } from "../../demo/inbox/routes.tsx";
import { createApiClient } from "../api-client.ts";
import { readVariables } from "../project/env.ts";
import { applyStyle } from "../terminal.ts";
import { findPackageRoot } from "../worker/package-root.ts";
import { startCron } from "./cron.ts";
import { type DemoProject, loadDemoProject } from "./demo-project.ts";
import { printDemoHeading, runDemoScenario, startDemoRuns } from "./demo-scenario.ts";
import { buildLoginLink, generateToken } from "./token.ts";
import { startWorker } from "./workerd.ts";

export interface DemoOptions {
  /** Unset for the clinic that comes with Mihenk. */
  config?: string;
  port: number;
  once?: boolean;
  /** Enables a paid judge. An API key in the environment alone does not. */
  judge?: boolean;
}

async function startHttpServer(routes: Hono, signal: AbortSignal): Promise<string> {
  const server = createServer(getRequestListener(routes.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  signal.addEventListener("abort", () => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function printIntroduction({ project: { config, suites }, secrets, skippedCaseIds: leftOut }: DemoProject): void {
  const cases = formatCount(suites.flatMap((suite) => suite.cases).length, "case");
  console.log(
    `${applyStyle("bold", "Mihenk demo")}: the real Worker monitors a dental clinic's bot with ${cases}, on this machine.`,
  );
  const judge = config.judge
    ? [
        `The judge is ${config.judge.model}, paid for with your ${Object.keys(secrets)}: at most ${formatUsd(config.budget.day ?? 0)} a day.`,
        `To spend little, only ${suites[0]?.name} runs, with a smaller sample. It takes a few minutes.`,
      ]
    : [
        "The judge is off: --judge turns it on, paid for with GEMINI_API_KEY or OPENAI_API_KEY.",
        `Left out, as only a judge can decide them: ${leftOut.join(", ") || "none"}.`,
      ];
  console.log(applyStyle("dim", judge.join("\n")));
}

/** Formats `path` for a shell: relative if it is inside the working directory, and quoted if necessary. */
function formatShellPath(path: string): string {
  const relativePath = relative(".", path);
  const shortestPath = relativePath.startsWith("..") ? resolve(path) : relativePath;
  return /^[\w./:\\-]+$/.test(shortestPath) ? shortestPath : `'${shortestPath.replaceAll("'", "'\\''")}'`;
}

/** Where there is no browser, the printed link is enough. */
function openBrowser(url: string): void {
  const opener = { darwin: "open", win32: "explorer" }[process.platform as string] ?? "xdg-open";
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

export async function executeDemoCommand(options: DemoOptions, signal: AbortSignal): Promise<void> {
  const file = options.config ?? join(findPackageRoot(), "mihenk.yaml");
  const prepared = await loadDemoProject(
    file,
    options.judge ? readVariables(options.config ?? "mihenk.yaml") : undefined,
  );
  printIntroduction(prepared);
  const { project, secrets } = prepared;
  const inbox: Inbox = { messages: [], faults: new Set() };
  const botUrl = `${await startHttpServer(createBotRoutes(inbox.faults), signal)}/chat`;
  const inboxUrl = await startHttpServer(createInboxRoutes(inbox), signal);
  const token = generateToken();
  const variables = { ...secrets, MIHENK_TOKEN: token, CLINIC_BOT_URL: botUrl, SLACK_WEBHOOK_URL: `${inboxUrl}/slack` };
  const localProject = { project, variables };
  const { url, ended } = await startWorker(async () => localProject, {
    port: options.port,
    // The scenario prints its own progress; `mihenk dev` shows the logs.
    onLog: () => {},
    signal,
  });
  const context = {
    api: createApiClient(url, { MIHENK_TOKEN: token }),
    suites: project.suites.map(({ name }) => name),
    inbox,
  };
  inbox.monitor = { url, runNow: () => startDemoRuns(context, 0) };
  await Promise.race([runDemoScenario(context), ended]);
  if (options.once) return;

  // Started after the scenario, so that no scheduled run overlaps one of its steps.
  await startCron(url, signal);
  const login = buildLoginLink(url, token);
  // This Node and this copy of Mihenk, since neither need be on the PATH.
  const run = `${formatShellPath(process.execPath)} ${formatShellPath(String(process.argv[1]))} run --config ${formatShellPath(file)}`;
  await printDemoHeading(4, "Your turn. Mihenk keeps running until Ctrl-C; then its data is deleted.");
  console.log(`   Dashboard  ${applyStyle("cyan", login)}`);
  console.log(`   Inbox      ${applyStyle("cyan", inboxUrl)}  (the Slack messages, and switches that break the bot)`);
  console.log(`   Terminal   CLINIC_BOT_URL=${botUrl} ${run} --tag prices`);
  if (process.stdout.isTTY) openBrowser(login);
  await ended;
}
