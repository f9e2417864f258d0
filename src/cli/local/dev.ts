import { dirname, join } from "node:path";
import { throwIfErrors } from "../../core/config/source.ts";
import { getErrorMessage } from "../../core/errors.ts";
import { listSecretNames } from "../../core/secrets/secrets.ts";
import { formatCount } from "../../core/text.ts";
import { readVariables, requireSecrets } from "../project/env.ts";
import { loadDeployable } from "../project/examples.ts";
import { stripControlCharacters } from "../terminal.ts";
import { collectWorkerSecrets, findTokenProblems } from "../worker/secrets.ts";
import { startCron } from "./cron.ts";
import type { LocalProject } from "./project-server.ts";
import { createReloader } from "./reloader.ts";
import { buildLoginLink, generateToken } from "./token.ts";
import { startWorker } from "./workerd.ts";

export interface DevOptions {
  config: string;
  port: number;
  data?: string;
  cron: boolean;
}

/** An invocation checks for edits too, so this interval only sets how soon an idle `dev` reports one. */
const POLL_INTERVAL_MS = 500;

const printError = (text: string): void => console.error(text.split("\n").map(stripControlCharacters).join("\n"));

async function loadLocalProject(configFile: string, fallbackToken: string): Promise<LocalProject> {
  const project = await loadDeployable(configFile);
  const localVariables = readVariables(configFile);
  requireSecrets([project.config.targets, project.config.judge], localVariables);
  const variables = collectWorkerSecrets(project.config, localVariables);
  throwIfErrors(findTokenProblems(project.config, variables));
  // A missing notifier secret is only a warning: runs and alerts still appear on the dashboard.
  const unset = listSecretNames(project.config).filter((name) => !variables[name]);
  if (unset.length > 0) console.error(`Not set: ${unset.join(", ")}. Messages and logins that need it will fail.`);
  return { project, variables: { MIHENK_TOKEN: fallbackToken, ...variables } };
}

function describeProject({ project: { suites } }: LocalProject): string {
  const caseCount = suites.reduce((sum, { cases }) => sum + cases.length, 0);
  return `${formatCount(suites.length, "suite")} and ${formatCount(caseCount, "case")}`;
}

export async function executeDevCommand(options: DevOptions, signal: AbortSignal): Promise<void> {
  const fallbackToken = generateToken();
  let workerUrl: string | undefined;
  function printLogin({ variables }: LocalProject): void {
    if (!workerUrl) return;
    if (variables.MIHENK_TOKEN === fallbackToken) {
      console.log(`  Token  ${fallbackToken} (made for this start; set MIHENK_TOKEN to keep one)`);
      console.log(`  Login  ${buildLoginLink(workerUrl, fallbackToken)}`);
    } else console.log("  Login  with MIHENK_TOKEN, from .dev.vars or the environment");
  }
  const getProject = await createReloader(options.config, () => loadLocalProject(options.config, fallbackToken), {
    onReload(local, previous) {
      console.log(`Reloaded ${describeProject(local)}.`);
      if (local.variables.MIHENK_TOKEN !== previous.variables.MIHENK_TOKEN) printLogin(local);
    },
    onError: (error) =>
      printError(`${getErrorMessage(error)}\nNot reloaded: the last good config and suites stay in use.`),
  });
  const data = options.data ?? join(dirname(options.config), ".mihenk", "data");

  const { url, ended } = await startWorker(getProject, { port: options.port, data, onLog: printError, signal });
  const local = await getProject();
  workerUrl = url;
  console.log(
    `Mihenk is running at ${url} with ${formatCount(local.project.suites.length, "suite")}. Ctrl-C stops it.`,
  );
  console.log(`  Data   ${data}`);
  console.log(`  Cron   ${options.cron ? "ticks every minute" : "off; POST /api/tick does its work"}`);
  console.log("  Edits  to the config, suites and .dev.vars take effect when saved");
  printLogin(local);
  const timer = setInterval(getProject, POLL_INTERVAL_MS);
  await Promise.all([ended, options.cron && startCron(url, signal)]).finally(() => clearInterval(timer));
}
