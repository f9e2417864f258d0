import { findTarget } from "../../core/config/project.ts";
import { getTargetTraits } from "../../core/config/target.ts";
import { UsageError } from "../../core/errors.ts";
import { EXIT } from "../command.ts";
import { createLocalRuntime, readVariables, requireSecrets } from "../project/env.ts";
import { loadConfig } from "../project/load.ts";
import { probeTarget } from "./probe.ts";
import { formatCall, formatMappedReply, formatSection } from "./show.ts";

/** A lone argument is a question for the only target. */
function parseArguments(first: string, rest: string[], names: string[]): [name: string, questions: string[]] {
  if (rest.length > 0) return [first, rest];
  const [firstName, ...others] = names;
  if (names.includes(first)) throw new UsageError(`Add a question: mihenk ask ${first} "When are you open?"`);
  if (firstName && others.length === 0) return [firstName, [first]];
  throw new UsageError(`Name the target before the question. Use one of: ${names.join(", ")}.`);
}

/** Prints one conversation with a target, and returns the exit status. */
export async function executeAskCommand(first: string, rest: string[], configFile: string): Promise<number> {
  const config = await loadConfig(configFile);
  const [name, questions] = parseArguments(first, rest, Object.keys(config.targets));
  const target = findTarget(config, name);
  // Each word of a question without quotes would go to the live bot as a turn of its own.
  if (questions.length > 2 && questions.every((question) => !/\s/.test(question))) {
    throw new UsageError(`Put the question in quotes: mihenk ask ${name} "${questions.join(" ")}"`);
  }
  const variables = readVariables(configFile);
  requireSecrets(target, variables);
  const runtime = createLocalRuntime(config, variables);
  const { calls, replies, error, warning, advice } = await probeTarget(runtime, target, questions);
  const sections = calls.flatMap((call) => {
    const reply = call.step === "question" && replies.shift();
    return [
      ...formatCall(call, runtime.secrets),
      ...(reply ? [formatMappedReply(reply, getTargetTraits(target))] : []),
    ];
  });
  if (warning) sections.push(formatSection("Warning", [warning]));
  if (error) sections.push(formatSection("Error", [error.message]));
  if (advice.length > 0) sections.push(formatSection("Suggestions", advice));
  process.stdout.write(sections.join("\n"));
  return error ? (error.kind === "config" ? EXIT.usage : EXIT.errors) : EXIT.passed;
}
