import type { Command } from "commander";
import { type CommandRegistrar, createIntegerParser } from "../command.ts";
import type { DemoOptions } from "../local/demo.ts";
import type { DevOptions } from "../local/dev.ts";
import { runUntilSignal } from "../local/run-until-signal.ts";

const parsePort = createIntegerParser(0, 65_535);

export const registerLocalCommands: CommandRegistrar = (command) => {
  command("dev", "Run the real Worker on this machine, with persistent data and a cron trigger")
    .option("--port <number>", "the port on 127.0.0.1; 0 picks a free one", parsePort, 8787)
    .option("--data <directory>", "where the database is kept (default: .mihenk/data beside the config)")
    .option("--no-cron", "do not tick, so that runs start only on request")
    .action((options: DevOptions) =>
      runUntilSignal(async (signal) => (await import("../local/dev.ts")).executeDevCommand(options, signal)),
    );

  command("demo", "Watch Mihenk catch a broken demo bot; needs no account or key")
    .option("--port <number>", "the dashboard's port on 127.0.0.1; 0 picks a free one", parsePort, 0)
    .option("--once", "exit after the recovery")
    .option("--judge", "use a paid judge, with GEMINI_API_KEY or OPENAI_API_KEY; at most $3 a day")
    .action((options: DemoOptions, self: Command) => {
      // Ignore ./mihenk.yaml unless `--config` is explicit.
      const config = self.getOptionValueSource("config") === "default" ? undefined : options.config;
      return runUntilSignal(async (signal) =>
        (await import("../local/demo.ts")).executeDemoCommand({ ...options, config }, signal),
      );
    });
};
