import { appendFileSync, existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { url as address } from "../../core/config/fields.ts";
import { TARGET_TYPES } from "../../core/config/target-keys.ts";
import { UsageError } from "../../core/errors.ts";
import { suggestName } from "../../core/suggest.ts";
import { generateToken } from "../local/token.ts";
import { type Answers, GITIGNORE_RULES, listRequiredSecrets, renderProjectFiles, STARTERS } from "./templates.ts";

export interface InitOptions {
  config: string;
  yes?: boolean;
  type?: string;
  url?: string;
}

function getDefaultAnswers(directory: string, { type: requestedType = "http", url }: InitOptions): Answers {
  const type = TARGET_TYPES.find((candidate) => candidate === requestedType);
  if (!type) throw new UsageError(`There is no type "${requestedType}". ${suggestName(requestedType, TARGET_TYPES)}`);
  const problem = url && address.safeParse(url).error?.issues[0]?.message;
  if (problem) throw new UsageError(`--url ${problem}.`);
  const slug = basename(directory)
    .toLowerCase()
    .replace(/mihenk|[^a-z0-9]+/g, " ")
    .slice(0, 40)
    .trim()
    .replace(/ +/g, "-");
  return {
    // Two projects in one Cloudflare account must not share a database.
    name: slug ? `mihenk-${slug}` : "mihenk",
    type,
    url: url ?? STARTERS[type].url,
    needsKey: type === "dify",
    language: "en",
    timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
    judge: "none",
  };
}

/** Adds the rules that are missing, and changes no line that is there. */
function updateGitignore(file: string): string {
  const before = existsSync(file) ? readFileSync(file, "utf8") : undefined;
  const lines = before?.split(/\r?\n/) ?? [];
  const missing = GITIGNORE_RULES.filter((rule) => !lines.includes(rule));
  if (missing.length === 0) return "kept";
  appendFileSync(file, `${lines.at(-1) ? "\n" : ""}${missing.join("\n")}\n`);
  return before === undefined ? "wrote" : "added to";
}

function formatNextSteps(answers: Answers, config: string, hasSuites: boolean): string {
  const keys = listRequiredSecrets(answers);
  const formatCommand = (command: string): string =>
    `npx mihenk ${command}${resolve(config) === resolve("mihenk.yaml") ? "" : ` --config ${config}`}`;
  const steps = [
    ...(keys.length > 0 ? [`Fill in ${keys.join(" and ")} in .dev.vars`] : []),
    `Describe your bot in ${basename(config)}, and try it:  ${formatCommand('ask bot "hello"')}`,
    ...(hasSuites
      ? []
      : [`Edit cases/main.yaml, or replace it with cases from your FAQ:  ${formatCommand("draft URL_OR_FILE")}`]),
    `Run the cases:  ${formatCommand("run")}`,
    `Put SLACK_WEBHOOK_URL in .dev.vars, and watch the monitor work:  ${formatCommand("dev")}`,
    `Go live:  ${formatCommand("deploy")}`,
  ];
  return `\nNext:\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n")}`;
}

export async function executeInitCommand(options: InitOptions): Promise<void> {
  const { config, yes } = options;
  const directory = resolve(dirname(config));
  const defaults = getDefaultAnswers(directory, options);
  const answers = yes ? defaults : await (await import("./questions.ts")).askQuestions(defaults, options.url);
  const printAction = (action: string, name: string): void => console.log(`  ${action.padEnd(8)} ${name}`);
  // "mihenk draft" may have written a suite before there was a config.
  const hasSuites = existsSync(config)
    ? existsSync(join(directory, "cases"))
    : globSync("cases/*.{yaml,yml}", { cwd: directory }).length > 0;
  mkdirSync(join(directory, "cases"), { recursive: true });
  printAction(updateGitignore(join(directory, ".gitignore")), ".gitignore");
  for (const [name, content] of Object.entries(renderProjectFiles(answers, basename(config), generateToken()))) {
    // Skip the example suite if the project already has suites.
    if (hasSuites && name.startsWith("cases/")) continue;
    const isNew = !existsSync(join(directory, name));
    if (isNew)
      writeFileSync(join(directory, name), content, { flag: "wx", mode: name === ".dev.vars" ? 0o600 : undefined });
    printAction(isNew ? "wrote" : "kept", name);
  }
  console.log(formatNextSteps(answers, config, hasSuites));
}
