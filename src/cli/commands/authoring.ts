import { type CommandRegistrar, createFormatOption } from "../command.ts";
import type { ImportOptions } from "../import/import.ts";
import type { LintOptions } from "../lint/lint.ts";
import type { UpdateOptions } from "../update/update.ts";

export const registerAuthoringCommands: CommandRegistrar = (command) => {
  command("ask <target> [question...]", "Ask a target, and show the request, the response and what was mapped")
    .addHelpText(
      "after",
      '\nSeveral questions, each in quotes, are one conversation: mihenk ask shop "Hi" "Any lamps?"\nWith one target, a question alone will do: mihenk ask "Any lamps?"',
    )
    .action(async (target: string, questions: string[], options: { config: string }) => {
      process.exitCode = await (await import("../ask/ask.ts")).executeAskCommand(target, questions, options.config);
    });

  command("lint [suites...]", "Test the tests, with no network, and show when they run and what they may cost")
    .option("--strict", "fail on advice too")
    .addOption(createFormatOption())
    .action(async (suites: string[], options: LintOptions) => {
      process.exitCode = await (await import("../lint/lint.ts")).executeLintCommand(suites, options);
    });

  command("update [suites...]", "Ask the bot, and show the edits that stale cases need, such as 749 TL → 799 TL")
    .option("--write", "apply the edits to the case files")
    .option("--remote <url>", "ask through a deployed Worker, with MIHENK_TOKEN")
    .action(async (suites: string[], options: UpdateOptions) => {
      process.exitCode = await (await import("../update/update.ts")).executeUpdateCommand(suites, options);
    });

  command("import <file>", "Convert a promptfoo config or CSV into a suite; overwrites nothing")
    .option("--name <name>", "the suite's name; by default the file's")
    .option("--target <name>", "the target in your config that the cases ask")
    .option("--prompt <template>", 'what to ask, such as "{{question}}"; by default the file\'s prompts')
    .action(async (file: string, options: ImportOptions) =>
      (await import("../import/import.ts")).executeImportCommand(file, options),
    );
};
