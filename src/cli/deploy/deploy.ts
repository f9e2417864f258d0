import { dirname, join, resolve } from "node:path";
import type { Config } from "../../core/config/config.ts";
import { isLoopbackHost } from "../../core/deploy/addresses.ts";
import { UsageError } from "../../core/errors.ts";
import { listSecretNames } from "../../core/secrets/secrets.ts";
import { createApiClient } from "../api-client.ts";
import { EXIT } from "../command.ts";
import { checkFromInside } from "../doctor/inside.ts";
import { printResults } from "../doctor/print.ts";
import { createLocalRuntime, readVariables, type Variables } from "../project/env.ts";
import { loadDeployable } from "../project/examples.ts";
import { assertWorkerSize } from "../worker/size-limit.ts";
import { buildWorker, writeModules } from "../worker/write-worker.ts";
import { ensureDatabase } from "./database.ts";
import { findAlertingProblems, planSecrets } from "./readiness.ts";
import { uploadWorker } from "./upload.ts";
import { createWranglerClient } from "./wrangler.ts";
import { readWranglerConfig, writeWranglerConfig } from "./wrangler-config.ts";

export interface DeployOptions {
  config: string;
  dryRun?: boolean;
  allowMute?: boolean;
  remote?: string;
  check: boolean;
}

/** Has the Worker check itself, and returns the exit status. `deployedUrl` is the one that wrangler reported. */
async function checkDeployment(
  { remote, check }: DeployOptions,
  { config, variables, buildId }: { config: Config; variables: Variables; buildId: string },
  deployedUrl: string | undefined,
): Promise<number> {
  const runtime = createLocalRuntime(config, variables);
  const publicUrl = config.publicUrl ?? "";
  const isPublicUrlKnown = listSecretNames(publicUrl).every(runtime.secrets.get);
  const url = remote ?? ((isPublicUrlKnown && runtime.secrets.fill(publicUrl)) || deployedUrl);
  const doctorCommand = `"mihenk doctor --remote ${runtime.secrets.redact(url) ?? "URL"}"`;
  const reportUnchecked = (reason: string): number => {
    console.error(
      `Warning: The Worker is deployed but not checked, because ${reason}. Check it with ${doctorCommand}.`,
    );
    return EXIT.passed;
  };
  if (!check) return reportUnchecked("of --no-check");
  if (!url) return reportUnchecked("it has no workers.dev address or custom domain, and publicUrl is not set");
  if (!runtime.secrets.get("MIHENK_TOKEN")) return reportUnchecked("MIHENK_TOKEN is not set here");

  if (isLoopbackHost(URL.parse(url)?.hostname ?? ""))
    console.error("Warning: The address to check is on this machine, so the results are not Cloudflare's.");
  console.error(`Deployed. Checking ${runtime.secrets.redact(url)} from the inside.`);
  const results = checkFromInside({
    api: createApiClient(url, variables),
    clock: runtime,
    buildId,
    isJustDeployed: true,
  });
  const status = await printResults(results, runtime.secrets);
  if (status === EXIT.passed)
    console.log(`Deployed and checked. To test the notifiers, add --send to ${doctorCommand}.`);
  else
    console.error(
      `The Worker is deployed, but its check failed. Fix each "fail" above, then run ${doctorCommand}. A deploy keeps the Worker's secrets: "npx wrangler secret put NAME" replaces one.`,
    );
  return status;
}

export async function executeDeployCommand(options: DeployOptions): Promise<number> {
  const { config: configFile, dryRun, allowMute } = options;
  const project = await loadDeployable(configFile);
  const alertingProblems = allowMute ? [] : findAlertingProblems(project);
  if (!dryRun && alertingProblems.length > 0)
    throw new UsageError([...alertingProblems, "If that is meant, deploy with --allow-mute."].join("\n"));
  const directory = resolve(dirname(configFile));
  const { raw, database } = await readWranglerConfig(directory);
  const worker = await buildWorker(project);
  assertWorkerSize(worker, project);
  const outputDirectory = join(directory, ".mihenk");
  const wrangler = createWranglerClient(
    writeWranglerConfig(raw, outputDirectory, writeModules(worker, outputDirectory)),
  );
  const deployed = dryRun ? [] : await wrangler.read<{ name: string }[]>(["secret", "list"], /Worker ".*" not found/);
  const variables = readVariables(configFile);
  const { upload, problems } = planSecrets(
    project,
    variables,
    (deployed ?? []).map(({ name }) => name),
  );
  if (dryRun) {
    await wrangler.run(["deploy", "--dry-run"]);
    for (const warning of [...alertingProblems, ...problems]) console.error(`Warning: ${warning}`);
    return EXIT.passed;
  }
  if (problems.length > 0) throw new UsageError(problems.join("\n"));

  // Migrate before deploying, so that the code never runs against an older schema.
  await ensureDatabase(wrangler, database);
  await wrangler.run(["d1", "migrations", "apply", "DB", "--remote"]);
  // wrangler creates the queue, and the secrets go live together with the code that needs them.
  const deployedUrl = await uploadWorker(wrangler, upload);
  const names = Object.keys(upload);
  if (names.length > 0) console.log(`Uploaded the secrets ${names.join(", ")}.`);
  return checkDeployment(options, { config: project.config, variables, buildId: worker.build.id }, deployedUrl);
}
