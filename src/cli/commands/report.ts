import { Option } from "commander";
import type { CommandRegistrar } from "../command.ts";
import type { ReportOptions } from "../report/report.ts";

export const registerReportCommand: CommandRegistrar = (command) => {
  command("report <suite>", "Write a suite's monthly report as one self-contained HTML file")
    .requiredOption("--remote <url>", "the Worker that monitors the suite, with MIHENK_TOKEN or MIHENK_READ_TOKEN")
    .option("--month <month>", "such as 2027-01, in the suite's time zone (default: the current month)")
    .addOption(
      new Option("--lang <language>", "the language (default: that of the suite's locale)").choices(["en", "tr"]),
    )
    .option("--out <file>", "the file to write, or - for standard output (default: SUITE-MONTH-LANG.html)")
    .action(async (suite: string, options: ReportOptions) => {
      await (await import("../report/report.ts")).executeReportCommand(suite, options);
    });
};
