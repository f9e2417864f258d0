import { InvalidArgumentError } from "commander";
import type { CommandRegistrar } from "../command.ts";
import type { DeployOptions } from "../deploy/deploy.ts";
import type { DoctorOptions } from "../doctor/doctor.ts";
import type { InitOptions } from "../init/init.ts";
import type { RestoreOptions } from "../restore/restore.ts";

function parseUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("It must be a URL that starts with https://.");
}

export const registerSetupCommands: CommandRegistrar = (command) => {
  command("init", "Write a small project here; overwrites nothing")
    .option("-y, --yes", "take the defaults and ask nothing")
    .option("--type <type>", "what serves the bot: http (the default) or a preset, such as openai or dify")
    .option("--url <url>", "the bot's address")
    .action(async (options: InitOptions) => (await import("../init/init.ts")).executeInitCommand(options));

  command("build", "Validate the config, suites and examples, and write the Worker that wrangler deploys").action(
    async ({ config }: { config: string }) => (await import("../worker/build.ts")).executeBuildCommand(config),
  );

  command("deploy", "Validate, migrate the database, deploy the Worker to Cloudflare and check it")
    .option("--dry-run", "check and bundle, offline")
    .option("--allow-mute", "deploy although no suite has a schedule, or some pages have no notifier")
    .option(
      "--remote <url>",
      "where to check the deployed Worker; by default publicUrl, or else its own address",
      parseUrl,
    )
    .option("--no-check", "do not have the deployed Worker check itself")
    .action(async (options: DeployOptions) => {
      process.exitCode = await (await import("../deploy/deploy.ts")).executeDeployCommand(options);
    });

  command("restore <file>", 'Load a backup from "wrangler d1 export" into an empty database on Cloudflare')
    .option("--data <directory>", 'restore into this directory instead, for "mihenk dev --data"')
    .action(async (file: string, options: RestoreOptions) =>
      (await import("../restore/restore.ts")).executeRestoreCommand(file, options),
    );

  command("doctor", "Try each target, agreesWith page and notifier, the judge and a deployed Worker")
    .option("--remote <url>", "have this deployed Worker make the calls, instead of this machine")
    .option("--send", "send each notifier a test message; with --remote, from the Worker")
    .action(async (options: DoctorOptions) => {
      process.exitCode = await (await import("../doctor/doctor.ts")).executeDoctorCommand(options);
    });
};
