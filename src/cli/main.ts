import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { getErrorMessage, UsageError } from "../core/errors.ts";
import { EXIT } from "./command.ts";
import { registerAuthoringCommands } from "./commands/authoring.ts";
import { registerLocalCommands } from "./commands/local.ts";
import { registerReportCommand } from "./commands/report.ts";
import { registerReviewCommands } from "./commands/review.ts";
import { registerRunCommand } from "./commands/run.ts";
import { registerSetupCommands } from "./commands/setup.ts";

const program = new Command("mihenk")
  .description("Keeps testing a production chatbot and tells on-call when it really got worse.")
  .version(version)
  .option("--config <file>", "the config file", "./mihenk.yaml")
  .configureHelp({ showGlobalOptions: true })
  // `--config` may precede or follow the command, so copy it to the command's options.
  .hook("preAction", (root, action) => {
    action.setOptionValueWithSource("config", root.getOptionValue("config"), root.getOptionValueSource("config"));
  })
  .exitOverride();

for (const register of [
  registerRunCommand,
  registerLocalCommands,
  registerAuthoringCommands,
  registerReviewCommands,
  registerReportCommand,
  registerSetupCommands,
]) {
  register((name, description) => program.command(name).description(description));
}

// EPIPE from a closed pipe, as with `head`, must not change the exit status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.passed : EXIT.usage;
  } else {
    console.error(getErrorMessage(error));
    // Never 1, which a pipeline would read as a failed case.
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.errors;
  }
}
